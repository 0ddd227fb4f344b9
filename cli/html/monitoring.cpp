// The pages of `diagnose` and `states`.
#include "cli/html/monitoring.hpp"

#include "cli/html/chart.hpp"
#include "cli/html/pages.hpp"
#include "cli/output.hpp"
#include "cli/render/evidence.hpp"
#include "cli/render/monitoring_words.hpp"

namespace sanwise::cli::html {
namespace {

using engine::History;
using engine::Stretch;

constexpr double plot_height = 64;
constexpr Row cells_to_a_failure = 60;
constexpr Row further_rows = 80;

Stretch all_rows(const History& history) {
    return {0, static_cast<Row>(history.times.size() - 1)};
}

Stretch plotted_rows(const History& history) {
    const auto [first, last] = around_failure(history, cells_to_a_failure);
    return {first - std::min(first, further_rows),
            std::min(last + further_rows, all_rows(history).last)};
}

Markup plot_metrics(const engine::Diagnosis& result, std::size_t top) {
    const History& history = result.history;
    const auto failure = failed_stretches(history);
    const Stretch shown = plotted_rows(history);
    Markup rows;
    for (const engine::RankedMetric* metric : leading_metrics(result, top)) {
        const auto& name = history.metrics[metric->change.metric].name;
        const auto [verb, from, to] = movement_of(history, metric->change);
        const auto onset = onset_of(history, *metric);
        Chart chart(shown, plot_width, plot_height);
        chart.axis(history);
        chart.shade(failure, "error");
        chart.plot(history.values.matrix().column(metric->change.metric), metric->change.from);
        chart.pin(metric->onset);
        rows += plot_row(
            Markup(R"(<h3>{}</h3> <p>{} from {} to <b>{}</b></p> <p class="soft">{}score {}</p>)",
                   name, verb, from, to, onset.empty() ? "" : fmt::format("since {} · ", onset),
                   quantity(metric->score)),
            chart.finish(fmt::format("{} {} from {} to {}", name, verb, from, to)), "item");
    }
    return plot_list(rows);
}

Markup list_scores(const engine::Diagnosis& result) {
    const History& history = result.history;
    Markup rows;
    std::size_t index = 0;
    for (const engine::RankedMetric& metric : result.metrics) {
        const auto [verb, from, to] = movement_of(history, metric.change);
        rows.add(
            R"(<tr class="{}"><th>{}</th><td class="number">{}</td><td class="number">{}</td><td class="number">{}</td><td class="number">{}{}</td></tr>)",
            item_class(index++, 5), history.metrics[metric.change.metric].name, from, to,
            onset_of(history, metric), quantity(metric.score),
            bar(metric.score / result.metrics[0].score));
    }
    return table(
        Markup(
            R"(<th>Metric</th><th class="number">Healthy</th><th class="number">Failed</th><th class="number">Since</th><th class="number">Score</th>)"),
        rows);
}

Markup list_components(const engine::Diagnosis& result, std::size_t top) {
    const auto suspects = leading_components(result, top);
    Markup rows;
    for (const auto& [name, score, role, movers] : suspects) {
        const std::string_view part = role;
        rows.add(
            R"(<tr class="item"><th>{}</th><td>{}</td><td>{}</td><td class="number">{}{}</td></tr>)",
            name, part.empty() ? Markup() : badge(part == "cause" ? "error" : "plain", part),
            movers, quantity(score), bar(score / suspects[0].score));
    }
    return table(
        Markup(R"(<th colspan="2">Component</th><th>What moved</th><th class="number">Score</th>)"),
        rows);
}

std::string_view tone_of_state(const engine::States& result, std::size_t number) {
    if (result.states[number].is_failure()) {
        return "error";
    }
    return number == result.baseline ? "plain" : "note";
}

Markup plot_timeline(const engine::States& result) {
    const History& history = result.history;
    Markup rows;
    for (std::size_t number = 0; number < result.states.size(); ++number) {
        const engine::State& state = result.states[number];
        Chart chart(all_rows(history), plot_width, 20);
        if (number + 1 == result.states.size()) {
            chart.axis(history);
        }
        chart.lane(state.stretches, tone_of_state(result, number));
        rows += plot_row(Markup(R"(<a href="#state-{}">{}</a> <span class="soft">{}</span>)",
                                number, state_title(result, number),
                                percentage(state.rows, history.times.size())),
                         chart.finish(describe_stretches(history, state.stretches)), "");
    }
    return Markup(R"(<ul class="card rows plots timeline">{}</ul>)", rows);
}

Markup describe_state(const engine::States& result, std::size_t number) {
    const History& history = result.history;
    const engine::State& state = result.states[number];
    Markup rows;
    for (const engine::MetricChange& marker : state.markers) {
        const auto& name = history.metrics[marker.metric].name;
        const auto [verb, from, to] = movement_of(history, marker);
        Chart chart(all_rows(history), plot_width, 40);
        chart.axis(history);
        chart.shade(state.stretches, tone_of_state(result, number));
        chart.plot(history.values.matrix().column(marker.metric), {});
        rows += plot_row(
            Markup(R"(<h3>{}</h3> <p><b>{}</b> <span class="soft">against {} {}</span></p>)", name,
                   to, from, number == result.baseline ? "at other times" : "in the baseline"),
            chart.finish(name), "item");
    }
    if (rows.empty() && result.states.size() > 1) {
        rows = plot_row(Markup("No single metric marks it."), {}, "item");
    }
    return Markup(
        R"(<details id="state-{}" class="{}card" {}><summary>{}<span>{}</span> <span class="aside"></span></summary><ul class="rows plots">{}</ul><dl class="body advice">{}</dl></details>)",
        number, rows.empty() ? "" : "list ", number == result.baseline ? "" : "open",
        badge(tone_of_state(result, number), state_title(result, number)),
        state_extent(result, number), rows,
        term("When", prose(describe_stretches(history, state.stretches))));
}

void name_origins(std::span<const engine::FailureOrigin> origins, html::Headline& headline) {
    const auto& [entity, signs, victims] = origins.front();
    headline.tone = "error";
    headline.title = "Source: " + entity;
    headline.detail = {};
    for (const auto& sign : signs) {
        headline.detail.add("<p><code>{}</code>: {}</p>", sign.rule, sign.message);
    }
    if (!victims.empty()) {
        headline.detail.add("<div>Victims: {}</div>", html::names(victims));
    }
    headline.detail.add("<p>{}</p>", signs.front().fix);
    for (const auto& other : origins.subspan(1)) {
        headline.detail.add(R"(<p class="soft">Also {}: {}</p>)", other.entity,
                            other.signs.front().message);
    }
}

} // namespace

Markup plot_row(const Markup& caption, const Markup& chart, std::string_view classes) {
    return Markup("\n<li class=\"{}\"><div>{}</div>{}</li>", classes, caption, chart);
}

Markup plot_list(const Markup& rows) {
    return rows.empty()
               ? rows
               : Markup(R"(<div class="list card"><ul class="rows plots">{}</ul></div>)", rows);
}

Markup failure_line(const History& history) {
    return history.failure_source == engine::FailureSource::none
               ? Markup()
               : Markup(R"(<p class="soft">Failure: {}</p>)", describe_failure(history));
}

void add_data(Page& page, const History& history, std::string_view method) {
    Texts lines{sentence(describe_rows(history)),
                fmt::format("Read from {}.", first_few(history.files, 10))};
    if (!method.empty()) {
        lines.push_back(fmt::format("Judged by the method `{}`.", method));
    }
    for (const auto& warning : history.notes.warnings) {
        lines.push_back("Warning: " + warning);
    }
    for (const auto& assumption : history.notes.assumptions) {
        lines.push_back("Assumed: " + assumption);
    }
    page.add("Data", bullets(lines));
}

} // namespace sanwise::cli::html

namespace sanwise::cli {

std::string render_html(const engine::Diagnosis& result, std::size_t top) {
    using namespace html;
    const History& history = result.history;
    Headline headline{"Diagnosis of " + first_few(history.files, 3), "unknown", "No likely cause",
                      Markup("<p>No metric stands out enough.</p>")};
    if (const auto cause = likely_cause(result); !cause.empty()) {
        headline.tone = "error";
        headline.title =
            "Likely cause: " + (has_components(history)
                                    ? history.components[result.components[0].component]
                                    : history.metrics[result.metrics[0].change.metric].name);
        headline.detail = Markup("<p>The evidence points to {}.</p>", cause);
    }
    if (result.origins && !result.origins->empty()) {
        name_origins(*result.origins, headline);
        if (result.metrics.empty()) {
            Page page(std::move(headline));
            add_data(page, history, "");
            return page.finish();
        }
    }
    if (!result.recognition.matches.empty()) {
        headline.detail += describe_recognition(result.recognition);
    }
    headline.detail += failure_line(history);
    const auto movers = static_cast<std::size_t>(std::ranges::count_if(result.metrics, moved));
    Page page(std::move(headline));
    std::string lead = movers == 0 ? "These come nearest." : "The likeliest first.";
    lead += " The failure is shaded, the grey band holds most healthy values, and a dotted line "
            "marks where a metric began to move.";
    const auto failure = failed_stretches(history);
    if (const Stretch shown = plotted_rows(history);
        failure.front().first < shown.first || failure.back().last > shown.last) {
        lead += " The charts show the longest period of the failure.";
    }
    if (movers > top) {
        lead += fmt::format(" {} moved too; `--top` plots more.",
                            counted(movers - top, "other metric"));
    }
    page.add("Metrics", plot_metrics(result, top), lead);
    page.add("Components", list_components(result, top));
    add_matches(page, history, result.recognition);
    page.add("Scores", list_scores(result), "Every metric, whether or not it moved.");
    add_data(page, history, result.method);
    return page.finish();
}

std::string render_html(const engine::States& result, const std::vector<std::string>& saved) {
    using namespace html;
    const History& history = result.history;
    const auto failures = std::ranges::count_if(result.states, &engine::State::is_failure);
    Headline headline{
        "States of " + first_few(history.files, 3), "note",
        counted(result.states.size(), "state") +
            (failures == 0 ? "" : fmt::format(", {} {}", failures, failure_word(history))),
        Markup("<p>{}</p>", sentence(describe_rows(history)))};
    headline.detail += failure_line(history);
    Page page(std::move(headline));
    page.add("Saved", bullets(saved));
    page.add("Timeline", plot_timeline(result));
    Markup states;
    for (std::size_t number = 0; number < result.states.size(); ++number) {
        states += describe_state(result, number);
    }
    page.add("States", states, "The metrics that mark each state, with its periods shaded.");
    add_data(page, history, result.method);
    return page.finish();
}

} // namespace sanwise::cli
