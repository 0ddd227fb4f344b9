// The page of `recall`: the present incident beside the one that it most resembles.
#include "cli/render/recall.hpp"
#include "cli/html/chart.hpp"
#include "cli/html/monitoring.hpp"
#include "cli/html/pages.hpp"
#include "cli/render/evidence.hpp"
#include "cli/render/monitoring_words.hpp"

namespace sanwise::cli::html {
namespace {

using engine::Course;

constexpr double course_height = 56;
constexpr std::size_t courses_shown = 5;
constexpr std::size_t longest_title = 80;

// `other` shares the scale, so that heights can be compared.
Markup plot_course(const engine::History& history, const Course& course, const Course& other,
                   double width) {
    if (course.values.empty()) {
        return {};
    }
    std::vector<engine::Stretch> failure;
    for (Row row = 0; row < course.is_failed.size(); ++row) {
        if (course.is_failed[row] == 1) {
            failure.push_back({row, row});
        }
    }
    Chart chart({0, static_cast<Row>(course.values.size() - 1)}, width, course_height);
    const bool timed = history.clock.ticks_a_second() > 0;
    chart.axis(course.seconds, timed ? 1 : 0, [&](double time) {
        const auto length =
            timed ? engine::describe_seconds(std::abs(time)) : quantity(std::abs(time));
        return time == 0 ? "start" : (time < 0 ? "−" : "+") + length;
    });
    chart.shade(failure, "error");
    if (other.unit == course.unit) {
        chart.allow_for(other.values);
    }
    chart.plot(course.values, {.low = course.healthy, .high = course.healthy});
    return chart.finish(fmt::format("{}: {}", course.metric, course_words(course)));
}

Markup side_by_side(const engine::History& history, const engine::SymptomMatch& match) {
    const auto side = [&](std::string_view when, const Course& course, const Course& other) {
        return Markup(R"(<div><p><span class="soft">{}</span> {}</p>{}</div>)", when,
                      course_words(course), plot_course(history, course, other, plot_width / 2));
    };
    Markup rows;
    for (const auto* listed : {&match.agree, &match.differ}) {
        std::size_t index = 0;
        for (const engine::Likeness& likeness : *listed) {
            const auto& [now, then] = likeness;
            const auto judgement =
                listed == &match.agree ? badge("good", "agrees") : badge("warning", "differs");
            rows +=
                plot_row(Markup("<h3>{}</h3> {}", likeness_name(likeness),
                                now.values.empty() || then.values.empty() ? Markup() : judgement),
                         Markup(R"(<div class="pair">{}{}</div>)", side("Now", now, then),
                                side("Then", then, now)),
                         item_class(index++, courses_shown));
        }
    }
    return plot_list(rows);
}

Markup list_matches(const engine::Recognition& recognition) {
    Markup rows;
    for (const engine::SymptomMatch& match : recognition.matches) {
        rows.add(
            R"(<tr class="item"><td class="number soft">{}</td><td><b>{}</b> {}{} {}<div class="soft lines">{}</div></td><td class="tight">{}</td><td class="number">{:.2f}{}</td></tr>)",
            match.symptom, match.cause,
            recognition.known() && rows.empty() ? badge("note", "the same") : Markup(),
            match.proposed ? badge("unknown", "proposed") : Markup(), where_else(match),
            match.fix.empty() ? "" : "Fix: " + match.fix, how_often(match), match.similarity,
            bar(match.similarity));
    }
    return table(
        Markup(
            R"(<th class="number">Id</th><th>Cause</th><th>Seen</th><th class="number">Similarity</th>)"),
        rows);
}

} // namespace

Markup describe_recognition(const engine::Recognition& recognition) {
    Markup markup("<p>{}</p>", prose(verdict_words(recognition)));
    if (recognition.known() && !recognition.matches[0].fix.empty()) {
        markup.add(R"(<p class="lines"><b>Fix:</b> {}</p>)", recognition.matches[0].fix);
    }
    return markup;
}

void add_matches(Page& page, const engine::History& history,
                 const engine::Recognition& recognition) {
    if (!recognition.matches.empty()) {
        const engine::SymptomMatch& nearest = recognition.matches[0];
        page.add(
            "Now and then", side_by_side(history, nearest),
            fmt::format(
                "Beside incident {} of “{}”{}. Each failure is shaded, and timed from its start.",
                nearest.incident, nearest.cause,
                recognition.known() ? ""
                                    : ", which is the nearest but is not taken to be the same"));
    }
    page.add("Nearest symptoms", list_matches(recognition));
}

} // namespace sanwise::cli::html

namespace sanwise::cli {

std::string render_html(const engine::Recall& result) {
    using namespace html;
    const auto& [history, recognition] = result;
    constexpr std::array<std::pair<std::string_view, const char*>, 4> verdicts{
        {{"good", "Nothing is wrong"},
         {"note", "Seen before"},
         {"warning", "Not seen before"},
         {"unknown", "Cannot be told"}}};
    const auto [tone, title] = verdicts.at(static_cast<std::size_t>(recognition.verdict));
    Headline headline{"Recall of " + first_few(history.files, 3), tone, title,
                      describe_recognition(recognition)};
    headline.detail += failure_line(history);
    if (recognition.known()) {
        const engine::SymptomMatch& match = recognition.matches[0];
        headline.title += ": " + shortened(match.cause, longest_title);
        headline.figures = {{fmt::format("{:.2f}", match.similarity), "similarity"},
                            {std::to_string(match.seen),
                             match.seen == 1 ? "incident recorded" : "incidents recorded"}};
    }
    Page page(std::move(headline));
    if (!recognition.known()) {
        Markup rows;
        for (const engine::Course& course : recognition.moved) {
            rows += plot_row(Markup("<h3>{}</h3> <p>{}</p>", course.metric, course_words(course)),
                             plot_course(history, course, course, plot_width), "item");
        }
        page.add("What moved", plot_list(rows),
                 recognition.verdict == engine::Familiarity::unseen
                     ? "Once you know its cause, store it with `sanwise record`."
                     : "");
    }
    add_matches(page, history, recognition);
    add_data(page, history, recognition.method);
    return page.finish();
}

} // namespace sanwise::cli
