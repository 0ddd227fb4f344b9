// Has this happened before? Compares monitoring data with the stored symptoms and healthy states.
#pragma once

#include "engine/monitoring/history.hpp"

namespace sanwise::engine {

enum class Familiarity : std::uint8_t {
    healthy,    // nothing departs from health
    recurrence, // of the first match
    unseen,     // something is wrong or different, and no symptom fits
    unknown,    // it cannot be judged
};

/// One metric through an incident, at the rows that are kept of it.
struct Course {
    std::string metric;
    std::string unit;
    double healthy = missing_number; // medians
    double failed = missing_number;
    std::vector<double> seconds; // of each row, from the start of the failure
    std::vector<float> values;   // NaN in a gap
    std::vector<std::uint8_t> is_failed;
};

/// A metric now, and its counterpart in the nearest incident of a symptom.
struct Likeness {
    Course now;
    Course then;
};

struct SymptomMatch {
    std::int64_t symptom = 0;
    std::int64_t incident = 0; // the nearest
    std::string cause;
    std::string fix;
    bool proposed = false; // by `states --save`; nobody has named its cause yet
    std::size_t seen = 0;
    std::string first_seen; // ISO 8601
    std::string last_seen;

    double similarity = 0; // from 0 to 1
    bool recurs = false;   // it is near enough to be called the same
    double coverage = 0;   // the share of what moved then that is measured now
    /// If it is the same kind of fault on another component: where it was, and where it is.
    std::string component_then;
    std::string component_now;
    std::vector<Likeness> agree; // the weightiest first
    std::vector<Likeness> differ;
};

struct Recognition {
    Familiarity verdict = Familiarity::unknown;
    std::string reason;   // one sentence without its full stop, for any verdict
    std::string baseline; // the stored healthy state that was compared with, if one was
    std::string method;
    std::size_t symptoms = 0;          // how many are stored
    std::vector<Course> moved;         // what departs from health, the most first
    std::string component;             // the likeliest cause; empty if metrics name none
    std::vector<SymptomMatch> matches; // the nearest first, whatever the verdict

    [[nodiscard]] bool known() const { return verdict == Familiarity::recurrence; }
};

/// Which failure is meant, if the user marked none.
enum class Focus : std::uint8_t {
    whole,   // any in the history
    present, // only one that lasts to its end
};

struct RecallOptions {
    Method method;
    Focus focus = Focus::whole;
    std::size_t top = 5;
    std::vector<Dependency> dependencies; // between the history's components
};

/// `history` should keep its constant metrics. If no failure is marked in it, one is detected and
/// marked; if it has no healthy rows, the nearest stored healthy state becomes its healthy period.
/// Too little data or no knowledge base is a verdict, not an Error. Nothing is stored.
Recognition recognise(const Workspace& workspace, History& history,
                      const RecallOptions& options = {});

struct Recall {
    History history;
    Recognition recognition;
};

/// An Error if the user marks a failure that cannot be compared with health.
Recall recall(const Workspace& workspace, const HistoryOptions& options,
              const std::filesystem::path& graph, RecallOptions how);

} // namespace sanwise::engine
