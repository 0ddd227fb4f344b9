// The three questions about monitoring data: which states, when before, and why.
#pragma once

#include "engine/health/origin.hpp"
#include "engine/monitoring/recall.hpp"

namespace sanwise::engine {

/// Consecutive rows, with both ends.
struct Stretch {
    Row first = 0;
    Row last = 0;
};

/// A metric in some rows. The numbers are NaN if it has no value there.
struct Level {
    double median = missing_number;
    double low = missing_number; // a tenth of the values lie below it
    double high = missing_number;
    double least = missing_number;
    double most = missing_number;
    double coverage = 0; // the share of rows with a value
};

Level level_of(std::span<const float> column, const std::vector<Row>& rows);

template <class Test>
std::vector<Row> rows_where(std::size_t count, const Test& test) {
    std::vector<Row> rows;
    for (Row row = 0; row < count; ++row) {
        if (test(row)) {
            rows.push_back(row);
        }
    }
    return rows;
}

struct MetricChange {
    std::size_t metric = 0;
    Level from;
    Level to;

    /// How well it tells the two apart: 0 if their values mingle, and at most 20.
    [[nodiscard]] double clarity() const;
};

struct State {
    std::size_t rows = 0;
    std::size_t failed_rows = 0;
    std::vector<Stretch> stretches;
    std::vector<MetricChange>
        markers; // the clearest first, from the baseline or else all other states

    [[nodiscard]] bool is_failure() const { return 2 * failed_rows > rows; }
};

struct States {
    History history;
    std::string method;
    std::vector<State> states;           // the most frequent first
    std::vector<std::uint32_t> state_of; // for each row of the history
    std::size_t baseline = 0;            // the most frequent healthy state
};

/// `max_states` is 0 to let the method choose.
States find_states(const Workspace& workspace, const HistoryOptions& options, const Method& method,
                   std::uint32_t max_states);

struct Similar {
    History history;
    std::string method;
    std::vector<Query> queries;
    Matches matches;
};

/// Each of `times` is a time or a range. The past of a range is what precedes all of it.
Similar find_similar(const Workspace& workspace, const HistoryOptions& options,
                     const Method& method, const std::vector<std::string>& times, std::size_t top);

struct RankedMetric : MetricScore {
    MetricChange change; // from healthy to failed
};

struct RankedComponent : ComponentScore {
    std::uint32_t component = 0;
};

struct Diagnosis {
    History history;
    std::string method;
    std::vector<RankedMetric> metrics; // the likeliest cause first
    std::vector<RankedComponent> components;
    Recognition recognition;
    std::optional<std::vector<FailureOrigin>> origins; // with a configuration; the worst first
};

/// The data show no failure, or nothing to compare it with.
class TooLittleData : public Error {
public:
    using Error::Error;
};

/// Ranks the metrics and components of a diagnosis that has its history.
void attribute_failure(const Workspace& workspace, const HistoryOptions& options,
                       const Method& method, const std::string& affected,
                       const std::filesystem::path& graph, Diagnosis& result);

Diagnosis diagnose(const Workspace& workspace, const HistoryOptions& options, const Method& method,
                   const std::string& affected, const std::filesystem::path& graph);

void detect_failures(const Workspace& workspace, History& history);

/// Detects the failure if none is marked. An Error unless there are failed and healthy rows.
void require_failure(const Workspace& workspace, History& history, const HistoryOptions& options);

std::vector<Stretch> failed_stretches(const History& history);

} // namespace sanwise::engine
