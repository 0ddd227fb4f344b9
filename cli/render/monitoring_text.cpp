#include "cli/output.hpp"
#include "cli/render/monitoring.hpp"
#include "cli/render/monitoring_words.hpp"
#include "cli/render/origins.hpp"
#include "cli/render/paragraphs.hpp"
#include "cli/render/recall.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

using engine::History;
using engine::MetricChange;
using engine::Stretch;

constexpr std::size_t chart_width = 30;
constexpr std::size_t timeline_width = 72;

std::string sparkline(std::span<const float> values, const std::vector<Stretch>& cells) {
    static constexpr std::array<std::string_view, 8> bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    std::vector<double> means;
    double low = missing_number;
    double high = missing_number;
    for (const auto [first, last] : cells) {
        double sum = 0;
        double count = 0;
        for (const float value : values.subspan(first, last - first + 1)) {
            sum += std::isnan(value) ? 0 : value;
            count += std::isnan(value) ? 0 : 1;
        }
        means.push_back(count > 0 ? sum / count : missing_number);
        low = std::fmin(low, means.back());
        high = std::fmax(high, means.back());
    }
    std::string line;
    for (const double mean : means) {
        const double height = high > low ? (mean - low) / (high - low) * (bars.size() - 1) : 0;
        line += std::isnan(mean) ? "·" : bars[std::lround(height)];
    }
    return line;
}

// `full` where the test holds for most rows of a cell, and `some` where it holds for any.
template <class Test>
std::string strip(const std::vector<Stretch>& cells, const Test& holds, std::string_view full,
                  std::string_view some, std::string_view none) {
    std::string line;
    for (const auto [first, last] : cells) {
        Row count = 0;
        for (Row row = first; row <= last; ++row) {
            count += holds(row) ? 1 : 0;
        }
        line += count == 0 ? none : (2 * count > last - first + 1 ? full : some);
    }
    return line;
}

std::string component_table(const engine::Diagnosis& result, std::size_t top) {
    const bool has_roles = std::ranges::any_of(
        result.components, [](const auto& ranked) { return ranked.role != SANWISE_NO_ROLE; });
    std::vector<Texts> rows{{"Component", "Score", has_roles ? "Role" : "", "What moved"}};
    for (const auto& [name, score, role, movers] : leading_components(result, top)) {
        rows.push_back({name, quantity(score), role, movers});
    }
    return rows.size() > 1 ? "\n" + tabulated(rows, "<><<") : "";
}

std::string describe_state(const engine::States& result, std::size_t number) {
    const History& history = result.history;
    const engine::State& state = result.states[number];
    auto text =
        fmt::format("\n{}: {}\n", state_title(result, number), state_extent(result, number));
    text += wrapped("  when  ", describe_stretches(history, state.stretches));
    std::vector<Texts> rows;
    for (const MetricChange& marker : state.markers) {
        const auto [verb, from, to] = movement_of(history, marker);
        rows.push_back(
            {verb == "rose" ? "high" : (verb == "fell" ? "low " : "    "),
             history.metrics[marker.metric].name, to,
             fmt::format("against {} {}", from,
                         number == result.baseline ? "at other times" : "in the baseline")});
    }
    if (rows.empty() && result.states.size() > 1) {
        return text + "  No single metric marks it.\n";
    }
    return text + tabulated(rows, "<<><");
}

// What the rows of a range resemble, as periods: a list for each of them would be too long to read.
std::string resembling_periods(const engine::Similar& result, std::span<const std::size_t> queries,
                               std::size_t top) {
    const History& history = result.history;
    struct Hits {
        Stretch rows;
        std::size_t count = 0;
        float nearest = std::numeric_limits<float>::infinity();
        bool failed = false;
    };
    std::multimap<Row, float> matched;
    for (const std::size_t query : queries) {
        for (const Match match : result.matches[query]) {
            matched.emplace(match.row, match.distance);
        }
    }
    constexpr Row longest_pause = 5;
    std::vector<Hits> periods;
    for (const auto& [row, distance] : matched) {
        if (periods.empty() || row > periods.back().rows.last + longest_pause) {
            periods.push_back({{row}});
        }
        Hits& hits = periods.back();
        hits = {{hits.rows.first, row},
                hits.count + 1,
                std::min(hits.nearest, distance),
                hits.failed || (!history.failed.empty() && history.failed[row] == 1)};
    }
    std::ranges::stable_sort(periods, std::greater(), &Hits::count);
    periods.resize(std::min(periods.size(), top));
    std::vector<Texts> rows{{"Period", "Matches", "Nearest"}};
    for (const Hits& hits : periods) {
        rows.push_back({describe_stretches(history, {hits.rows}),
                        percentage(hits.count, matched.size()), quantity(hits.nearest),
                        hits.failed ? failure_word(history) : ""});
    }
    return tabulated(rows, "<>><");
}

std::string resembling_rows(const engine::Similar& result, std::size_t query) {
    const History& history = result.history;
    std::vector<Texts> rows{{"Time", "Earlier by", "Distance"}};
    for (const auto [row, distance] : result.matches[query]) {
        rows.push_back(
            {describe_stretches(history, {{row, row}}),
             history.clock.describe_length(history.times[result.queries[query].row] -
                                           history.times[row]),
             quantity(distance),
             !history.failed.empty() && history.failed[row] == 1 ? failure_word(history) : ""});
    }
    return rows.size() == 1 ? "  None.\n" : tabulated(rows, "<>><");
}

} // namespace

std::string render_text(const engine::States& result) {
    const History& history = result.history;
    auto text = describe_data(history);
    if (result.states.size() > 1) {
        const auto cells =
            chart_cells({0, static_cast<Row>(history.times.size() - 1)}, timeline_width);
        std::vector<Texts> rows;
        for (std::size_t number = 0; number < result.states.size(); ++number) {
            const auto is_in_state = [&](Row row) { return result.state_of[row] == number; };
            rows.push_back({fmt::format("State {}", number),
                            percentage(result.states[number].rows, history.times.size()),
                            strip(cells, is_in_state, "█", "▄", "·"),
                            result.states[number].is_failure() ? failure_word(history) : ""});
        }
        text += "\n" + tabulated(rows, "<><<");
    }
    for (std::size_t number = 0; number < result.states.size(); ++number) {
        text += describe_state(result, number);
    }
    return printable(text);
}

std::string render_text(const engine::Similar& result, std::size_t top) {
    auto text = describe_data(result.history);
    std::map<Row, std::vector<std::size_t>> by_past;
    for (std::size_t i = 0; i < result.queries.size(); ++i) {
        by_past[result.queries[i].before].push_back(i);
    }
    for (const auto& [before, queries] : by_past) {
        const Stretch asked{result.queries[queries.front()].row,
                            result.queries[queries.back()].row};
        text += fmt::format("\nMost like {}:\n", describe_stretches(result.history, {asked}));
        text += queries.size() == 1 ? resembling_rows(result, queries[0])
                                    : resembling_periods(result, queries, top);
    }
    return printable(text);
}

std::string render_text(const engine::Diagnosis& result, std::size_t top) {
    const History& history = result.history;
    const auto origins = result.origins ? origins_text(*result.origins) : "";
    if (result.origins && result.metrics.empty()) {
        return printable(origins);
    }
    const auto cells = chart_cells(around_failure(history, chart_width), chart_width);
    const auto movers = static_cast<std::size_t>(std::ranges::count_if(result.metrics, moved));
    const bool has_onsets = std::ranges::any_of(
        result.metrics, [](const auto& metric) { return metric.onset != missing; });
    std::vector<Texts> rows{{"Metric", "Score", "Healthy", "Failed", has_onsets ? "Since" : ""}};
    for (const engine::RankedMetric* metric : leading_metrics(result, top)) {
        const auto [verb, from, to] = movement_of(history, metric->change);
        rows.push_back({history.metrics[metric->change.metric].name, quantity(metric->score), from,
                        to, onset_of(history, *metric),
                        sparkline(history.values.matrix().column(metric->change.metric), cells)});
    }
    const auto is_failed = [&](Row row) { return history.failed[row] == 1; };
    const auto failure = strip(cells, is_failed, "^", "^", " ");
    rows.push_back({"", "", "", "", "", failure.substr(0, failure.rfind('^') + 1) + " failure"});
    const auto cause = likely_cause(result);
    const auto verdict =
        cause.empty() ? wrapped("", no_likely_cause) : wrapped("Likely cause: ", cause);
    auto text = describe_data(history) + "\n" + origins + (origins.empty() ? "" : "\n") + verdict +
                "\n" + tabulated(rows, "<>>><<");
    if (movers > top) {
        text += fmt::format("  {} moved too; --top lists more.\n",
                            counted(movers - top, "other metric"));
    }
    return printable(text + component_table(result, top) + matches_text(result.recognition));
}

} // namespace sanwise::cli
