// The pages of `diagnose` and `states`.
#include "cli/html/monitoring.hpp"

#include "cli/html/chart.hpp"
#include "cli/html/pages.hpp"
#include "cli/output.hpp"
#include "cli/render/evidence.hpp"
#include "cli/render/monitoring_words.hpp"
#include "cli/render/origins.hpp"

namespace sanwise::cli::html {
namespace {

using engine::History;
using engine::Stretch;

constexpr double plot_height = 64;
constexpr Row cells_to_a_failure = 60;
constexpr Row further_rows = 80;
constexpr std::size_t victims_named = 8;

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

Markup list_origins(std::span<const engine::FailureOrigin> origins) {
    Markup cards;
    std::size_t index = 0;
    for (const auto& [entity, signs, victims] : origins) {
        Markup items;
        for (const auto& sign : signs) {
            items.add(R"(<li><p>{}<code class="soft">{}</code></p><dl>{}{}</dl></li>)",
                      badge(sign.severity, sign.severity), sign.rule,
                      term("Sign", prose(sign.message)), term("Fix", prose(sign.fix)));
        }
        cards.add(
            R"(<article class="card {}"><header><h3>{}</h3></header><ul class="rows">{}</ul>{}</article>)",
            item_class(index++), entity, items,
            victims.empty()
                ? Markup()
                : Markup(R"(<dl class="body advice">{}</dl>)", term("Victims", names(victims))));
    }
    return cards.empty() ? Markup(R"(<p class="soft">{}</p>)", prose(no_origin))
                         : Markup(R"(<div class="list">{}</div>)", cards);
}

Headline headline_of_diagnosis(const engine::Diagnosis& result) {
    const History& history = result.history;
    Headline headline{"Diagnosis of " + first_few(history.files, 3), "error"};
    if (result.origins && !result.origins->empty()) {
        const auto& [entity, signs, victims] = result.origins->front();
        headline.title = "Source: " + entity;
        headline.detail.add("<p>{}</p>", prose(signs[0].message));
        if (!victims.empty()) {
            headline.detail.add("<p><b>Victims:</b> {}</p>", first_few(victims, victims_named));
        }
        headline.detail.add("<p><b>Fix:</b> {}</p>", prose(signs[0].fix));
    } else if (const auto cause = likely_cause(result); !cause.empty()) {
        headline.title =
            "Likely cause: " + (has_components(history)
                                    ? history.components[result.components[0].component]
                                    : history.metrics[result.metrics[0].change.metric].name);
        headline.detail.add("<p>The evidence points to {}.</p>", cause);
    } else {
        headline.tone = "unknown";
        headline.title = "No likely cause";
        headline.detail.add("<p>No metric stands out enough.</p>");
    }
    if (!result.recognition.matches.empty()) {
        headline.detail += describe_recognition(result.recognition);
    }
    if (!result.metrics.empty()) {
        headline.detail += failure_line(history);
    }
    return headline;
}

std::string explain_plots(const engine::Diagnosis& result, std::size_t top) {
    const History& history = result.history;
    const auto movers = static_cast<std::size_t>(std::ranges::count_if(result.metrics, moved));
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
    return lead;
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
    Page page(headline_of_diagnosis(result));
    if (result.origins) {
        page.add("Sources", list_origins(*result.origins));
    }
    // Two captures can name a source, but are too few for a ranking.
    if (!result.metrics.empty()) {
        page.add("Metrics", plot_metrics(result, top), explain_plots(result, top));
        page.add("Components", list_components(result, top));
        add_matches(page, result.history, result.recognition);
        page.add("Scores", list_scores(result), "Every metric, whether or not it moved.");
    }
    add_data(page, result.history, result.metrics.empty() ? "" : result.method);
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
