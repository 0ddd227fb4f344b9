#include "cli/render/recall.hpp"

#include "cli/output.hpp"
#include "cli/render/monitoring_words.hpp"
#include "cli/render/paragraphs.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

using engine::Recognition;
using engine::SymptomMatch;

constexpr std::size_t likenesses_shown = 5;

std::string labelled_line(std::string_view label, const std::string& text) {
    return text.empty() ? "" : wrapped(fmt::format("  {:11}", label), text);
}

std::string likeness_table(const SymptomMatch& match) {
    std::vector<Texts> rows{{"Metric", "Now", "Then"}};
    for (const auto& [listed, word] :
         {std::pair(&match.agree, "agrees"), std::pair(&match.differ, "differs")}) {
        for (const engine::Likeness& likeness :
             std::span(*listed).first(std::min(listed->size(), likenesses_shown))) {
            const bool comparable = !likeness.now.values.empty() && !likeness.then.values.empty();
            rows.push_back({likeness_name(likeness), course_words(likeness.now),
                            course_words(likeness.then), comparable ? word : ""});
        }
    }
    return "\n" + tabulated(rows, "<<<<");
}

std::string recurrence_text(const SymptomMatch& match) {
    return labelled_line("Fix", match.fix) + labelled_line("Seen", how_often(match)) +
           labelled_line("Similarity",
                         fmt::format("{:.2f} to symptom {}{}", match.similarity, match.symptom,
                                     match.proposed ? ", which is only proposed" : ""));
}

std::string nearest_table(const Recognition& recognition) {
    std::vector<Texts> rows{
        {recognition.known() ? "Other symptoms" : "Nearest symptoms", "Similarity", "Seen", "Id"}};
    for (const SymptomMatch& match :
         std::span(recognition.matches).subspan(recognition.known() ? 1 : 0)) {
        rows.push_back({match.cause, fmt::format("{:.2f}", match.similarity),
                        std::to_string(match.seen), std::to_string(match.symptom),
                        where_else(match)});
    }
    return rows.size() == 1 ? "" : "\n" + tabulated(rows, "<>>><");
}

std::string movement_table(const std::vector<engine::Course>& moved) {
    std::vector<Texts> rows{{"What moved", ""}};
    for (const engine::Course& course : moved) {
        rows.push_back({course.metric, course_words(course)});
    }
    return moved.empty() ? "" : "\n" + tabulated(rows, "<<");
}

} // namespace

std::string verdict_words(const Recognition& recognition) {
    auto text = recognition.reason;
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') {
        text[0] = static_cast<char>(text[0] - 'a' + 'A');
    }
    return text.ends_with('.') ? text : text + ".";
}

std::string how_often(const SymptomMatch& match) {
    const auto day = [](const std::string& time) { return time.substr(0, time.find('T')); };
    const auto times = match.seen == 1 ? "once" : counted(match.seen, "time");
    return day(match.first_seen) == day(match.last_seen)
               ? fmt::format("{}, on {}", times, day(match.last_seen))
               : fmt::format("{}, from {} to {}", times, day(match.first_seen),
                             day(match.last_seen));
}

std::string where_else(const SymptomMatch& match) {
    return match.component_now.empty()
               ? ""
               : fmt::format("then {}, now {}", match.component_then, match.component_now);
}

std::string course_words(const engine::Course& course) {
    if (course.values.empty()) {
        return "not measured";
    }
    const auto shown = [](double value) { return std::isnan(value) ? "no data" : quantity(value); };
    const auto& unit = course.unit;
    const auto suffix = unit.empty() || unit[0] == '%' || unit[0] == '/' ? unit : " " + unit;
    if (shown(course.healthy) != shown(course.failed)) {
        return fmt::format("{} to {}{}", shown(course.healthy), shown(course.failed),
                           std::isnan(course.failed) ? "" : suffix);
    }
    // The median stayed, so what moved, if anything did, is the extreme.
    double extreme = course.healthy;
    for (std::size_t row = 0; row < course.values.size(); ++row) {
        if (course.is_failed[row] == 1 &&
            std::abs(course.values[row] - course.healthy) > std::abs(extreme - course.healthy)) {
            extreme = course.values[row];
        }
    }
    return std::abs(extreme - course.healthy) > std::abs(course.healthy) / 2
               ? fmt::format("{}, at times {}{}", shown(course.healthy), shown(extreme), suffix)
               : fmt::format("stays at {}{}", shown(course.healthy), suffix);
}

std::string likeness_name(const engine::Likeness& likeness) {
    return equal_ignoring_case(likeness.now.metric, likeness.then.metric)
               ? likeness.now.metric
               : fmt::format("{} (then {})", likeness.now.metric, likeness.then.metric);
}

std::string matches_text(const Recognition& recognition) {
    if (recognition.matches.empty()) {
        return "";
    }
    return "\n" + wrapped("", verdict_words(recognition)) +
           (recognition.known() ? recurrence_text(recognition.matches[0])
                                : nearest_table(recognition));
}

std::string render_text(const engine::Recall& result) {
    const Recognition& recognition = result.recognition;
    auto text = describe_data(result.history) + "\n" + wrapped("", verdict_words(recognition));
    text += recognition.known()
                ? recurrence_text(recognition.matches[0]) + likeness_table(recognition.matches[0])
                : movement_table(recognition.moved);
    text += nearest_table(recognition);
    if (recognition.verdict == engine::Familiarity::unseen) {
        text += "\nOnce you know its cause, store it with `sanwise record`.\n";
    }
    return printable(text);
}

std::string render_text(const engine::Recording& result) {
    const auto& [symptom, incident, is_new_symptom, is_new_incident, replaced_fix] =
        result.recorded;
    const auto outcome =
        !is_new_incident
            ? fmt::format("Incident {} was already recorded under symptom {}, and counts once.",
                          incident, symptom)
        : is_new_symptom
            ? fmt::format("Recorded incident {} as the new symptom {}.", incident, symptom)
            : fmt::format("Recorded incident {} under symptom {}, which has now been seen {}.",
                          incident, symptom, counted(result.symptom.seen, "time"));
    return printable(describe_data(result.history) + "\n" + wrapped("", outcome) +
                     labelled_line("Cause", result.symptom.cause) +
                     labelled_line("Fix", result.symptom.fix) +
                     labelled_line("Former fix", replaced_fix) + movement_table(result.moved));
}

Texts describe_saved(const engine::SavedStates& saved) {
    Texts numbers;
    numbers.reserve(saved.healthy.size());
    for (const std::size_t state : saved.healthy) {
        numbers.push_back(std::to_string(state));
    }
    Texts sentences{fmt::format("Saved state{} {} as the baseline `{}`.",
                                numbers.size() == 1 ? "" : "s", join(numbers), saved.name)};
    for (const auto& [state, symptom, was_known] : saved.failures) {
        sentences.push_back(
            was_known ? fmt::format("State {} is symptom {}: {}", state, symptom.id, symptom.cause)
                      : fmt::format("State {0} is proposed as symptom {1}; name it with "
                                    "`sanwise symptoms edit {1} --cause TEXT`.",
                                    state, symptom.id));
    }
    return sentences;
}

std::string render_text(const engine::SavedStates& saved) {
    std::string text = "\n";
    for (const auto& sentence : describe_saved(saved)) {
        text += wrapped("", sentence);
    }
    return printable(text);
}

} // namespace sanwise::cli
