#include "cli/render/json_writer.hpp"
#include "cli/render/monitoring.hpp"
#include "cli/render/origins.hpp"
#include "cli/render/recall.hpp"

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

using engine::History;

template <class Number>
void write_real(JsonWriter& json, std::string_view key, Number number) {
    json.key(key).literal(std::isfinite(number) ? fmt::format("{}", number) : "null");
}

void write_time(JsonWriter& json, std::string_view key, const History& history, Row row) {
    json.key(key);
    if (row == missing) {
        json.literal("null");
    } else if (history.clock.has_dates()) {
        json.value(history.clock.exact(history.times[row]));
    } else {
        json.literal(history.clock.exact(history.times[row]));
    }
}

void write_stretches(JsonWriter& json, const History& history,
                     const std::vector<engine::Stretch>& stretches) {
    json.key("periods").array([&] {
        for (const engine::Stretch stretch : stretches) {
            json.object([&] {
                write_time(json, "from", history, stretch.first);
                write_time(json, "to", history, stretch.last);
            });
        }
    });
}

void write_metric_change(JsonWriter& json, const History& history,
                         const engine::MetricChange& change) {
    const engine::Metric& metric = history.metrics[change.metric];
    json.field("name", metric.name).field("component", metric.component).field("unit", metric.unit);
    json.field("rate", metric.measure == SANWISE_COUNTER);
    write_real(json, "from", static_cast<float>(change.from.median));
    write_real(json, "to", static_cast<float>(change.to.median));
}

void write_context(JsonWriter& json, const History& history, std::string_view method) {
    json.field("method", method).key("failure");
    if (history.failure_source == engine::FailureSource::none) {
        json.literal("null");
    } else {
        json.object([&] {
            json.field("detected", history.failure_source == engine::FailureSource::detected);
            json.field("rows", std::ranges::count(history.failed, 1));
            write_stretches(json, history, engine::failed_stretches(history));
        });
    }
    json.key("warnings").texts(history.notes.warnings);
    json.key("assumptions").texts(history.notes.assumptions);
}

void write_states(JsonWriter& json, const engine::States& result) {
    const History& history = result.history;
    json.key("states").records(result.states, [&](const engine::State& state) {
        const auto number = static_cast<std::size_t>(&state - result.states.data());
        json.field("state", number).field("rows", state.rows);
        write_real(json, "frequency",
                   static_cast<double>(state.rows) / static_cast<double>(history.times.size()));
        json.field("failed_rows", state.failed_rows).field("baseline", number == result.baseline);
        json.key("metrics").array([&] {
            for (const engine::MetricChange& marker : state.markers) {
                json.object([&] { write_metric_change(json, history, marker); });
            }
        });
        write_stretches(json, history, state.stretches);
    });
    json.key("assignments").array([&] {
        for (const Row row : history.row_of) {
            json.value(result.state_of[row]);
        }
    });
    write_context(json, history, result.method);
}

void write_text_or_null(JsonWriter& json, std::string_view key, const std::string& text) {
    static_cast<void>(text.empty() ? json.key(key).literal("null") : json.field(key, text));
}

void write_course(JsonWriter& json, const engine::Course& course) {
    json.field("name", course.metric).field("unit", course.unit);
    write_real(json, "from", static_cast<float>(course.healthy));
    write_real(json, "to", static_cast<float>(course.failed));
}

void write_courses(JsonWriter& json, const std::vector<engine::Course>& moved) {
    json.key("moved").records(moved, [&](const auto& course) { write_course(json, course); });
}

void write_symptom_match(JsonWriter& json, const engine::SymptomMatch& match) {
    json.field("cause", match.cause).field("fix", match.fix);
    write_real(json, "similarity", static_cast<float>(match.similarity));
    json.field("seen", match.seen).field("first_seen", match.first_seen);
    json.field("last_seen", match.last_seen).field("symptom", match.symptom);
    json.field("incident", match.incident).field("proposed", match.proposed);
    write_real(json, "coverage", static_cast<float>(match.coverage));
    json.key("other_component");
    if (match.component_now.empty()) {
        json.literal("null");
    } else {
        json.object(
            [&] { json.field("then", match.component_then).field("now", match.component_now); });
    }
    const auto write_likeness = [&](const engine::Likeness& likeness) {
        write_course(json, likeness.now);
        json.key("then").object([&] { write_course(json, likeness.then); });
    };
    json.key("agree").records(match.agree, write_likeness);
    json.key("differ").records(match.differ, write_likeness);
}

void write_recognition(JsonWriter& json, const engine::Recognition& recognition) {
    constexpr std::array<std::string_view, 4> verdicts{"healthy", "recurrence", "new", "unknown"};
    json.field("known", recognition.known());
    json.field("verdict", verdicts.at(static_cast<std::size_t>(recognition.verdict)));
    json.field("reason", recognition.reason);
    write_text_or_null(json, "baseline", recognition.baseline);
    json.key("matches").records(recognition.matches,
                                [&](const auto& match) { write_symptom_match(json, match); });
}

} // namespace

std::string render_json(const engine::States& result) {
    JsonWriter json;
    return json.object([&] { write_states(json, result); }).take();
}

std::string render_json(const engine::States& result, const engine::SavedStates& saved) {
    JsonWriter json;
    json.object([&] {
        write_states(json, result);
        json.key("saved").object([&] {
            json.field("baseline", saved.name).key("healthy").texts(saved.healthy);
            json.key("failures").records(saved.failures, [&](const auto& failure) {
                json.field("state", failure.state).field("symptom", failure.symptom.id);
                json.field("cause", failure.symptom.cause).field("proposed", !failure.was_known);
            });
        });
    });
    return json.take();
}

std::string render_json(const engine::Recall& result) {
    JsonWriter json;
    json.object([&] {
        write_recognition(json, result.recognition);
        write_courses(json, result.recognition.moved);
        write_context(json, result.history, result.recognition.method);
    });
    return json.take();
}

std::string render_json(const engine::Recording& result) {
    JsonWriter json;
    json.object([&] {
        json.field("incident", result.recorded.incident).field("symptom", result.symptom.id);
        json.field("new_incident", result.recorded.is_new_incident);
        json.field("new_symptom", result.recorded.is_new_symptom);
        json.field("cause", result.symptom.cause).field("fix", result.symptom.fix);
        json.field("seen", result.symptom.seen);
        write_courses(json, result.moved);
        write_context(json, result.history, result.method);
    });
    return json.take();
}

std::string render_json(const engine::Similar& result) {
    const History& history = result.history;
    JsonWriter json;
    json.object([&] {
        json.key("rows").array([&] {
            for (std::size_t i = 0; i < result.queries.size(); ++i) {
                for (const Match match : result.matches[i]) {
                    json.line().object([&] {
                        write_time(json, "query", history, result.queries[i].row);
                        write_time(json, "time", history, match.row);
                        write_real(json, "distance", match.distance);
                        if (!history.failed.empty()) {
                            json.field("failed", history.failed[match.row] == 1);
                        }
                    });
                }
            }
        });
        write_context(json, history, result.method);
    });
    return json.take();
}

std::string render_json(const engine::Diagnosis& result, std::size_t top) {
    const History& history = result.history;
    const auto best = [&](const auto& ranked) {
        return std::span(ranked).first(std::min(top, ranked.size()));
    };
    JsonWriter json;
    json.object([&] {
        if (result.origins) {
            write_origins(json, *result.origins);
        }
        json.key("metrics").records(best(result.metrics), [&](const engine::RankedMetric& metric) {
            write_metric_change(json, history, metric.change);
            write_real(json, "score", metric.score);
            json.field("selected", metric.selected);
            write_time(json, "onset", history, metric.onset);
        });
        json.key("components")
            .records(best(result.components), [&](const engine::RankedComponent& ranked) {
                json.field("name", history.components[ranked.component]);
                write_real(json, "score", ranked.score);
                if (ranked.role != SANWISE_NO_ROLE) {
                    json.field("role", ranked.role == SANWISE_CAUSE ? "cause" : "victim");
                }
            });
        write_recognition(json, result.recognition);
        write_context(json, history, result.method);
    });
    return json.take();
}

} // namespace sanwise::cli
