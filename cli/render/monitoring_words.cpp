#include "cli/render/monitoring_words.hpp"

#include "cli/output.hpp"
#include "cli/render/paragraphs.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <utility>

namespace sanwise::cli {
namespace {

using engine::History;
using engine::MetricChange;
using engine::Stretch;

constexpr std::size_t stretches_shown = 3;
constexpr std::size_t nearest_shown = 3;
constexpr std::size_t longest_name = 42;
constexpr double steps_in_a_gap = 10;

// The heading gives the date, so if there is only one it is not repeated.
bool within_a_day(const History& history) {
    const auto [from, to] = history.clock.span();
    return history.clock.describe(to, from) != history.clock.describe(to);
}

} // namespace

std::string tabulated(std::vector<Texts> rows, std::string_view alignments) {
    Texts own_lines(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (characters(rows[i][0]) > longest_name) {
            own_lines[i] = "  " + one_line(std::exchange(rows[i][0], {})) + "\n";
        }
    }
    std::vector<std::size_t> widths(alignments.size());
    for (const Texts& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], characters(row[i]));
        }
    }
    std::string text;
    for (const Texts& row : rows) {
        text += own_lines[&row - rows.data()];
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const auto padding = widths[i] - characters(row[i]);
            line.append(widths[i] > 0 ? 2 : 0, ' ').append(alignments[i] == '>' ? padding : 0, ' ');
            line.append(row[i]).append(alignments[i] == '<' ? padding : 0, ' ');
        }
        line = one_line(line);
        text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
    }
    return text;
}

std::string quantity(double value, int digits) {
    constexpr std::string_view prefixes = "kMGTPE";
    std::size_t thousands = 0;
    for (const bool large = std::abs(value) >= 1e4;
         large && std::abs(value) >= 999.5 && thousands < prefixes.size(); ++thousands) {
        value /= 1000;
    }
    const auto text = std::abs(value) >= 999.5 && std::abs(value) < 1e4 && digits < 5
                          ? fmt::format("{:.0f}", value)
                          : fmt::format("{:.{}g}", value + 0.0, digits);
    return thousands == 0 ? text : text + prefixes[thousands - 1];
}

std::string percentage(std::size_t part, std::size_t whole) {
    const double share = 100 * static_cast<double>(part) / static_cast<double>(whole);
    return fmt::format("{:.{}f}%", share, share < 1 || (share > 99 && part < whole) ? 1 : 0);
}

// Where the middle of the values stayed, what moved is their extreme or their presence.
Movement movement_of(const History& history, const MetricChange& change) {
    const auto& [metric, from, to] = change;
    const std::string& unit = history.metrics[metric].unit;
    const auto suffix = unit.empty() || unit[0] == '%' || unit[0] == '/' ? unit : " " + unit;
    if (to.coverage == 0 || from.coverage == 0) {
        const auto shown = [&](const engine::Level& level) {
            return level.coverage == 0 ? "no data" : quantity(level.median) + suffix;
        };
        return {"went", shown(from), shown(to)};
    }

    const double above = to.most - from.most;
    const double below = from.least - to.least;
    const bool stayed =
        (from.low <= to.median && to.median <= from.high) ||
        (change.clarity() < 2 && std::max(above, below) > 10 * std::abs(to.median - from.median));
    const bool peaked = stayed && std::max(above, below) > from.high - from.low;
    const double reached = !peaked ? to.median : (above > below ? to.most : to.least);
    int digits = 3;
    while (digits < 7 && reached != from.median &&
           quantity(reached, digits) == quantity(from.median, digits)) {
        ++digits;
    }
    Movement movement{reached > from.median ? "rose" : (reached < from.median ? "fell" : "went"),
                      quantity(from.median, digits) + suffix, quantity(reached, digits) + suffix};
    if (peaked) {
        movement.to += above > below ? " at its peak" : " at its lowest";
    } else if (to.coverage < from.coverage * 0.75) {
        movement.to += " with gaps";
    }
    return movement;
}

const char* failure_word(const History& history) {
    return history.failure_source == engine::FailureSource::detected ? "abnormal" : "failed";
}

std::string describe_stretches(const History& history, const std::vector<Stretch>& stretches) {
    Texts shown;
    for (std::size_t i = 0; i < std::min(stretches.size(), stretches_shown); ++i) {
        const engine::Window window{history.times[stretches[i].first],
                                    history.times[stretches[i].last]};
        shown.push_back(
            history.clock.describe(window, within_a_day(history) ? window.from : missing_number));
    }
    if (stretches.size() > shown.size()) {
        shown.push_back(fmt::format("and {} more", stretches.size() - shown.size()));
    }
    return join(shown);
}

std::string describe_rows(const History& history) {
    const auto zone = history.clock.zone();
    auto text =
        fmt::format("{} of {}, {}{}{}", counted(history.times.size(), "row"),
                    counted(history.varying_metrics + history.constant_metrics, "metric"),
                    history.clock.describe(history.clock.span()), zone.empty() ? "" : " ", zone);
    if (history.step > 0 && history.clock.ticks_a_second() > 0) {
        text += ", every " + history.clock.describe_length(history.step);
    }
    std::size_t gaps = 0;
    for (std::size_t row = 1; row < history.times.size(); ++row) {
        gaps += history.times[row] - history.times[row - 1] > steps_in_a_gap * history.step ? 1 : 0;
    }
    if (gaps > 0) {
        text += ", with " + counted(gaps, "gap");
    }
    if (history.constant_metrics > 0) {
        text += fmt::format("; {} constant", history.constant_metrics);
    }
    if (const auto cells = history.times.size() * history.metrics.size();
        history.empty_cells * 100 > cells) {
        text += fmt::format("; {} of the cells empty", percentage(history.empty_cells, cells));
    }
    if (const auto rows = history.healthy.matrix().rows; rows > 0) {
        text += fmt::format("; {} more", counted(rows, "healthy row"));
    }
    return text;
}

std::string describe_failure(const History& history) {
    const bool detected = history.failure_source == engine::FailureSource::detected;
    const auto rows = static_cast<std::size_t>(std::ranges::count(history.failed, 1));
    if (rows == 0) {
        return detected ? "none detected" : "none";
    }
    return fmt::format("{} ({}{})", describe_stretches(history, failed_stretches(history)),
                       counted(rows, "row"), detected ? ", detected" : "");
}

std::string describe_data(const History& history) {
    return wrapped("Data:    ", describe_rows(history)) +
           (history.failure_source == engine::FailureSource::none
                ? ""
                : wrapped("Failure: ", describe_failure(history)));
}

std::vector<Stretch> chart_cells(Stretch rows, std::size_t width) {
    const std::size_t count = rows.last - rows.first + 1;
    std::vector<Stretch> cells(std::min(count, width));
    for (std::size_t i = 0; i < cells.size(); ++i) {
        cells[i] = {static_cast<Row>(rows.first + i * count / cells.size()),
                    static_cast<Row>(rows.first + (i + 1) * count / cells.size() - 1)};
    }
    return cells;
}

Stretch around_failure(const History& history, Row width) {
    const auto length = [](Stretch stretch) { return stretch.last - stretch.first + 1; };
    const auto stretches = failed_stretches(history);
    Stretch shown{stretches.front().first, stretches.back().last};
    if (const auto longest = std::ranges::max(stretches, {}, length);
        length(longest) * std::size_t{width} < length(shown) * std::size_t{3}) {
        shown = longest;
    }
    const Row margin = std::max<Row>(length(shown), width / 3);
    return {shown.first - std::min(shown.first, margin),
            std::min(shown.last + margin, static_cast<Row>(history.times.size() - 1))};
}

std::string onset_of(const History& history, const engine::RankedMetric& metric) {
    return metric.onset == missing
               ? ""
               : history.clock.describe(
                     history.times[metric.onset],
                     history.times[std::ranges::find(history.failed, 1) - history.failed.begin()]);
}

bool moved(const engine::RankedMetric& metric) {
    return metric.selected || metric.change.clarity() > 2;
}

bool has_components(const History& history) {
    return std::ranges::any_of(history.metrics,
                               [](const auto& metric) { return !metric.component.empty(); });
}

std::string likely_cause(const engine::Diagnosis& result) {
    const History& history = result.history;
    if (std::ranges::none_of(result.metrics, &engine::RankedMetric::selected)) {
        return {};
    }
    const auto component = result.components[0].component;
    auto lead = result.metrics.begin();
    if (has_components(history)) {
        lead = std::ranges::find(result.metrics, component, [&](const auto& metric) {
            return history.component_of[metric.change.metric];
        });
        if (lead == result.metrics.end()) {
            return history.components[component] + ", which has no metrics";
        }
    }
    const engine::Metric& metric = history.metrics[lead->change.metric];
    const auto [verb, from, to] = movement_of(history, lead->change);
    const auto onset = onset_of(history, *lead);
    const auto subject = metric.component.empty()
                             ? metric.name + ", which"
                             : fmt::format("{}, whose {}", metric.component,
                                           metric.name.substr(metric.component.size() + 1));
    return fmt::format("{} {} from {} to {}{}{}", subject, verb, from, to,
                       onset.empty() ? "" : ", starting at ", onset);
}

std::vector<const engine::RankedMetric*> leading_metrics(const engine::Diagnosis& result,
                                                         std::size_t top) {
    const bool any_moved = std::ranges::any_of(result.metrics, moved);
    std::vector<const engine::RankedMetric*> leading;
    for (const engine::RankedMetric& metric : result.metrics) {
        if (any_moved ? moved(metric) && leading.size() < top : leading.size() < nearest_shown) {
            leading.push_back(&metric);
        }
    }
    return leading;
}

std::vector<Suspect> leading_components(const engine::Diagnosis& result, std::size_t top) {
    const History& history = result.history;
    std::vector<Texts> movers(history.components.size());
    for (const engine::RankedMetric& ranked : result.metrics) {
        const engine::Metric& metric = history.metrics[ranked.change.metric];
        if (auto& names = movers[history.component_of[ranked.change.metric]];
            moved(ranked) && (names.empty() || names.back() != "...")) {
            names.emplace_back(engine::name_within_component(metric));
            if (names.size() > 1 && characters(join(names)) > longest_name) {
                names.back() = "...";
            }
        }
    }
    std::vector<Suspect> leading;
    for (const engine::RankedComponent& ranked : result.components) {
        constexpr std::array<const char*, 3> roles{"", "cause", "victim"};
        const Texts& names = movers[ranked.component];
        if (leading.size() < top && (!names.empty() || ranked.role == SANWISE_CAUSE)) {
            leading.push_back({history.components[ranked.component], ranked.score,
                               roles.at(ranked.role), join(names)});
        }
    }
    return leading.size() > 1 && has_components(history) ? leading : std::vector<Suspect>();
}

std::string state_title(const engine::States& result, std::size_t number) {
    const History& history = result.history;
    const engine::State& state = result.states[number];
    std::string kind = number == result.baseline ? ", the baseline" : "";
    if (history.failure_source == engine::FailureSource::detected) {
        kind += state.is_failure() ? ", abnormal" : "";
    } else if (state.failed_rows > 0) {
        kind += state.failed_rows == state.rows
                    ? ", failed"
                    : fmt::format(", {} failed", percentage(state.failed_rows, state.rows));
    }
    return fmt::format("State {}{}", number, kind);
}

std::string state_extent(const engine::States& result, std::size_t number) {
    const engine::State& state = result.states[number];
    return fmt::format("{} ({}) in {}", counted(state.rows, "row"),
                       percentage(state.rows, result.history.times.size()),
                       counted(state.stretches.size(), "period"));
}

} // namespace sanwise::cli
