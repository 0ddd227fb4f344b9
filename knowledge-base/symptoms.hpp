// Querying and tending symptoms, each of which gathers the incidents of one cause.
#pragma once

#include "knowledge-base/incident.hpp"
#include "knowledge-base/knowledge_base.hpp"

namespace sanwise::kb {

/// An incident's time is when it began or, if its data have no dates, when it was recorded.
struct Symptom {
    Id id = 0;
    std::string cause;
    std::string fix;
    std::string status; // proposed or accepted
    std::size_t seen = 0;
    std::size_t timed = 0; // incidents whose length is known
    double seconds_lost = 0;
    std::string first_seen; // ISO 8601, in UTC
    std::string last_seen;
};

/// Which incidents count.
struct IncidentFilter {
    std::optional<double> since; // seconds since 1970
    std::optional<double> before;
    std::string component; // of a marker, or a victim; `*` and `?` are wildcards
};

struct Occurrence {
    Id id = 0;
    Id symptom = 0;
    std::string time;
    bool is_dated = false;
    std::optional<double> seconds;
    std::string recorded_at;
    std::string source;
    bool has_configuration = false;
    std::vector<Marker> markers;
    std::vector<std::string> victims;
};

/// Those with an incident that passes, in the order of their ids. Only such incidents are counted.
std::vector<Symptom> list_symptoms(KnowledgeBase& base, const IncidentFilter& filter = {});
/// An Error if there is none.
Symptom read_symptom(KnowledgeBase& base, Id symptom);
std::optional<Id> symptom_with_cause(KnowledgeBase& base, std::string_view cause);
/// The latest first.
std::vector<Occurrence> occurrences(KnowledgeBase& base, Id symptom,
                                    const IncidentFilter& filter = {});

/// The symptoms whose causes, fixes, markers or victims have all of the words, the best first.
/// Nothing in the words is query syntax.
std::vector<Id> search_symptoms(KnowledgeBase& base, std::string_view words);

struct SymptomEdit {
    std::optional<std::string> cause; // giving one accepts the symptom
    std::optional<std::string> fix;
    bool accept = false;
};

void edit_symptom(KnowledgeBase& base, Id symptom, const SymptomEdit& edit);
/// The other's cause leads to the kept symptom from now on, and its fix is added to that one's.
void merge_symptom(KnowledgeBase& base, Id kept, Id other);
void forget_symptom(KnowledgeBase& base, Id symptom);
/// A symptom goes with its last incident.
void forget_incident(KnowledgeBase& base, Id incident);

} // namespace sanwise::kb
