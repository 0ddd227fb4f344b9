// What the terminal and the pages both say about monitoring data.
#pragma once

#include "engine/monitoring/workflows.hpp"

namespace sanwise::cli {

/// Columns with two spaces between them. `alignments` has `<` or `>` for each. A long first cell
/// gets a line of its own.
std::string tabulated(std::vector<std::vector<std::string>> rows, std::string_view alignments);

std::string quantity(double value, int digits = 3);
std::string percentage(std::size_t part, std::size_t whole);

struct Movement {
    std::string verb; // "rose", "fell" or "went"
    std::string from;
    std::string to;
};

Movement movement_of(const engine::History& history, const engine::MetricChange& change);

/// "failed", or "abnormal" if it was detected: that may as well be a backup or a busy hour.
const char* failure_word(const engine::History& history);

std::string describe_stretches(const engine::History& history,
                               const std::vector<engine::Stretch>& stretches);
std::string describe_rows(const engine::History& history);
std::string describe_failure(const engine::History& history);
/// Both, as the first lines in a terminal.
std::string describe_data(const engine::History& history);

/// The rows of each of at most `width` cells of a chart.
std::vector<engine::Stretch> chart_cells(engine::Stretch rows, std::size_t width);
/// The failure, or its longest part if `width` cells could not show all, with as much again before
/// and after it.
engine::Stretch around_failure(const engine::History& history, Row width);

std::string onset_of(const engine::History& history, const engine::RankedMetric& metric);
/// Whether the method names it, or it changed so plainly that a reader would look for it.
bool moved(const engine::RankedMetric& metric);
bool has_components(const engine::History& history);

/// "array1, whose latency rose from ..."; empty if nothing stands out.
std::string likely_cause(const engine::Diagnosis& result);
inline constexpr std::string_view no_likely_cause =
    "No likely cause: no metric stands out enough. These come nearest.";

/// The first `top` that moved, or else the few that come nearest.
std::vector<const engine::RankedMetric*> leading_metrics(const engine::Diagnosis& result,
                                                         std::size_t top);

struct Suspect {
    std::string name;
    double score;
    const char* role;
    std::string movers; // the first of its metrics that moved
};

/// Empty unless there are several to choose between.
std::vector<Suspect> leading_components(const engine::Diagnosis& result, std::size_t top);

/// "State 0, the baseline".
std::string state_title(const engine::States& result, std::size_t number);
/// "90 rows (75%) in 2 periods".
std::string state_extent(const engine::States& result, std::size_t number);

} // namespace sanwise::cli
