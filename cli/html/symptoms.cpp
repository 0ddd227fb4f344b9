// The page of `symptoms top`.
#include "cli/render/symptoms.hpp"
#include "cli/html/chart.hpp"
#include "cli/html/page.hpp"
#include "cli/html/pages.hpp"

#include <chrono>

namespace sanwise::cli::html {
namespace {

int day_number(std::string_view time) {
    const auto parts = split(time, "-T");
    const auto part = [&](std::size_t i) {
        return i < parts.size() ? parse_integer(parts[i]).value_or(1) : 1;
    };
    return static_cast<int>(std::chrono::sys_days(std::chrono::year(part(0)) / part(1) / part(2))
                                .time_since_epoch()
                                .count());
}

std::string date_of(double day) {
    const std::chrono::year_month_day date{
        std::chrono::sys_days(std::chrono::days(static_cast<int>(day)))};
    return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

Markup rank_symptoms(const std::vector<kb::Symptom>& symptoms, bool by_time) {
    Markup rows;
    for (const kb::Symptom& symptom : symptoms) {
        const auto measure = [&](const kb::Symptom& one) {
            return by_time ? one.seconds_lost : static_cast<double>(one.seen);
        };
        const auto share = bar(measure(symptom) / measure(symptoms[0]));
        rows.add(
            R"(<tr class="item"><td class="number soft">{}</td><td><b>{}</b> {}<div class="soft lines">{}</div></td>)"
            R"(<td class="number">{}{}</td><td class="number">{}{}</td><td class="number">{}</td><td class="number">{}</td></tr>)",
            symptom.id, symptom.cause,
            symptom.status == "proposed" ? badge("unknown", "proposed") : Markup(),
            symptom.fix.empty() ? "" : "Fix: " + symptom.fix, symptom.seen,
            by_time ? Markup() : share, describe_time_lost(symptom), by_time ? share : Markup(),
            day_of(symptom.first_seen), day_of(symptom.last_seen));
    }
    return table(
        Markup(
            R"(<th class="number">Id</th><th>Cause</th><th class="number">Seen</th><th class="number">Time lost</th><th class="number">First</th><th class="number">Last</th>)"),
        rows);
}

Markup plot_calendar(const engine::TopSymptoms& top) {
    if (top.by_count.empty()) {
        return {};
    }
    int first = std::numeric_limits<int>::max();
    int last = std::numeric_limits<int>::min();
    for (const kb::Symptom& symptom : top.by_count) {
        first = std::min(first, day_number(symptom.first_seen));
        last = std::max(last, day_number(symptom.last_seen));
    }
    // With a fortnight either side, one day is a tick and not the whole lane.
    constexpr int margin = 14;
    std::vector<double> days;
    for (int day = first - margin; day <= last + margin; ++day) {
        days.push_back(day);
    }
    Markup lanes;
    for (const kb::Symptom& symptom : top.by_count) {
        std::vector<engine::Stretch> seen;
        for (const kb::Occurrence& incident : top.occurrences.at(symptom.id)) {
            const auto row = static_cast<Row>(day_number(incident.time) - first + margin);
            seen.push_back({row, row});
        }
        std::ranges::sort(seen, {}, &engine::Stretch::first);
        Chart chart({0, static_cast<Row>(days.size() - 1)}, plot_width, 20);
        if (&symptom == &top.by_count.back()) {
            chart.axis(days, 0, date_of);
        }
        chart.lane(seen, "note");
        lanes.add("<li><div>{}</div>{}</li>", shortened(symptom.cause, 70),
                  chart.finish(fmt::format("From {} to {}", day_of(symptom.first_seen),
                                           day_of(symptom.last_seen))));
    }
    return Markup(R"(<ul class="card rows plots timeline">{}</ul>)", lanes);
}

} // namespace
} // namespace sanwise::cli::html

namespace sanwise::cli {

std::string render_html(const engine::TopSymptoms& top, std::string_view filters) {
    using namespace html;
    Headline headline{filters.empty() ? "Recorded symptoms"
                                      : fmt::format("Recorded symptoms, {}", filters),
                      "plain", "No incidents"};
    if (!top.by_count.empty()) {
        headline.tone = "note";
        headline.title = describe_totals(top);
        headline.title.pop_back();
        headline.detail.add("<p>Seen most often: <b>{}</b></p>", top.by_count[0].cause);
    }
    if (!top.by_time_lost.empty()) {
        headline.detail.add("<p>Most time lost: <b>{}</b></p>", top.by_time_lost[0].cause);
    }
    Page page(std::move(headline));
    page.add("Most often", rank_symptoms(top.by_count, false));
    page.add("When", plot_calendar(top),
             "The days, in UTC, on which an incident began or, if its data have no dates, was "
             "recorded.");
    page.add("Most time lost", rank_symptoms(top.by_time_lost, true));
    return page.finish();
}

} // namespace sanwise::cli
