#include "cli/render/symptoms.hpp"

#include "cli/output.hpp"
#include "cli/render/json_writer.hpp"
#include "cli/render/monitoring_words.hpp"
#include "cli/render/paragraphs.hpp"
#include "engine/monitoring/period.hpp"
#include "support/literals.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

Texts marker_names(const kb::Occurrence& incident) {
    Texts names;
    for (const auto& [component, metric] : incident.markers) {
        names.push_back(engine::full_name(component, metric));
    }
    return names;
}

std::string symptom_table(const std::vector<kb::Symptom>& symptoms) {
    std::vector<Texts> rows{{"id", "seen", "time lost", "last seen", "cause"}};
    for (const kb::Symptom& symptom : symptoms) {
        rows.push_back({std::to_string(symptom.id), std::to_string(symptom.seen),
                        describe_time_lost(symptom), day_of(symptom.last_seen),
                        (symptom.status == "proposed" ? "(proposed) " : "") + symptom.cause});
    }
    return tabulated(std::move(rows), ">>><<");
}

std::string incident_text(const kb::Occurrence& incident) {
    auto text = fmt::format(
        "  Incident {}: {} {} {} UTC{}{}\n", incident.id, incident.is_dated ? "began" : "recorded",
        day_of(incident.time), incident.time.substr(incident.time.find('T') + 1, 5),
        incident.seconds ? ", lasted " + engine::describe_seconds(*incident.seconds) : "",
        incident.source.empty() ? "" : ", from " + one_line(incident.source));
    if (!incident.markers.empty()) {
        text += wrapped("    marked by: ", join(marker_names(incident)));
    }
    if (!incident.victims.empty()) {
        text += wrapped("    victims: ", join(incident.victims));
    }
    return text;
}

void write_incident(JsonWriter& json, const kb::Occurrence& incident) {
    json.field("id", incident.id).key("began");
    incident.is_dated ? json.value(incident.time) : json.literal("null");
    json.key("seconds").literal(incident.seconds ? format_number(*incident.seconds) : "null");
    json.field("recorded_at", incident.recorded_at).field("source", incident.source);
    json.key("markers").texts(marker_names(incident));
    json.field("has_configuration", incident.has_configuration);
    json.key("victims").texts(incident.victims);
}

void write_symptoms(JsonWriter& json, std::string_view key,
                    const std::vector<kb::Symptom>& symptoms) {
    json.key(key).records(symptoms, [&](const kb::Symptom& each) { write_symptom(json, each); });
}

} // namespace

std::string day_of(const std::string& time) {
    return time.substr(0, time.find('T'));
}

std::string describe_time_lost(const kb::Symptom& symptom) {
    return symptom.timed == 0 ? "unknown"
                              : (symptom.timed < symptom.seen ? "at least " : "") +
                                    engine::describe_seconds(symptom.seconds_lost);
}

std::string describe_totals(const engine::TopSymptoms& top) {
    return fmt::format(
        "{} of {}{}.", counted(top.incidents, "incident"), counted(top.symptoms, "symptom"),
        top.by_time_lost.empty()
            ? ""
            : fmt::format(", with {} lost", engine::describe_seconds(top.seconds_lost)));
}

void write_symptom(JsonWriter& json, const kb::Symptom& symptom) {
    json.field("id", symptom.id).field("cause", symptom.cause).field("fix", symptom.fix);
    json.field("status", symptom.status).field("seen", symptom.seen);
    json.key("seconds_lost")
        .literal(symptom.timed == 0 ? "null" : format_number(symptom.seconds_lost));
    json.field("first_seen", symptom.first_seen).field("last_seen", symptom.last_seen);
}

std::string render_symptoms_text(const engine::SymptomList& list) {
    auto text = list.symptoms.empty() ? "No symptoms.\n" : symptom_table(list.symptoms);
    text += list.baselines.empty() ? "" : "\n";
    for (const auto& [name, states, saved_at] : list.baselines) {
        text += fmt::format("Baseline {}: {}, saved {}\n", one_line(name),
                            counted(states, "healthy state"), day_of(saved_at));
    }
    return printable(text);
}

std::string render_symptoms_json(const engine::SymptomList& list) {
    JsonWriter json;
    json.object([&] {
        write_symptoms(json, "symptoms", list.symptoms);
        if (!list.baselines.empty()) {
            json.key("baselines").records(list.baselines, [&](const engine::BaselineSummary& each) {
                json.field("name", each.name).field("states", each.states);
                json.field("saved_at", each.saved_at);
            });
        }
    });
    return json.take();
}

std::string render_histories_text(const std::vector<engine::SymptomHistory>& histories) {
    constexpr std::size_t most_shown = 20;
    Texts texts;
    for (const auto& [symptom, incidents] : histories) {
        auto text = wrapped(fmt::format("Symptom {}{}: ", symptom.id,
                                        symptom.status == "proposed" ? " (proposed)" : ""),
                            symptom.cause);
        for (const auto line : split(symptom.fix, "\r\n")) {
            text += wrapped(line.data() == symptom.fix.data() ? "Fix: " : "     ", line);
        }
        text += symptom.seen == 1
                    ? fmt::format("Seen once, on {}.", day_of(symptom.last_seen))
                    : fmt::format("Seen {} times, from {} to {}.", symptom.seen,
                                  day_of(symptom.first_seen), day_of(symptom.last_seen));
        text += fmt::format(" Time lost: {}.\n", describe_time_lost(symptom));
        for (std::size_t i = 0; i < std::min(most_shown, incidents.size()); ++i) {
            text += incident_text(incidents[i]);
        }
        if (incidents.size() > most_shown) {
            text += fmt::format("  and {} earlier; --until shows them\n",
                                incidents.size() - most_shown);
        }
        texts.push_back(std::move(text));
    }
    return printable(join(texts, "\n"));
}

std::string render_histories_json(const std::vector<engine::SymptomHistory>& histories) {
    JsonWriter json;
    json.object([&] {
        json.key("symptoms").records(histories, [&](const engine::SymptomHistory& history) {
            write_symptom(json, history.symptom);
            json.key("incidents").records(history.incidents, [&](const kb::Occurrence& incident) {
                write_incident(json, incident);
            });
        });
    });
    return json.take();
}

std::string render_top_text(const engine::TopSymptoms& top) {
    auto text = describe_totals(top) + "\n";
    if (!top.by_count.empty()) {
        text += "\nSeen most often:\n" + symptom_table(top.by_count);
    }
    if (!top.by_time_lost.empty()) {
        text += "\nMost time lost:\n" + symptom_table(top.by_time_lost);
    }
    return printable(text);
}

std::string render_top_json(const engine::TopSymptoms& top) {
    JsonWriter json;
    json.object([&] {
        write_symptoms(json, "symptoms", top.by_count);
        write_symptoms(json, "by_time_lost", top.by_time_lost);
        json.key("total").object([&] {
            json.field("symptoms", top.symptoms).field("incidents", top.incidents);
            json.key("seconds_lost").literal(format_number(top.seconds_lost));
        });
    });
    return json.take();
}

} // namespace sanwise::cli
