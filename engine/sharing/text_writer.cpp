#include "engine/sharing/text.hpp"

#include "support/files.hpp"

#include <sanwise/generator.hpp>
#include <sanwise/text.hpp>

#include <fmt/chrono.h>
#include <fmt/compile.h>

#include <cmath>

namespace sanwise::engine {
namespace {

std::string one_line(std::string_view text) {
    return toml_string(valid_utf8(text));
}

// A text of several lines keeps them, so that a diff shows the one that changed.
std::string many_lines(std::string_view given) {
    const auto text = valid_utf8(given);
    const auto is_control = [](char c) { return (c >= 0 && c < ' ' && c != '\n') || c == '\x7f'; };
    if (!contains(text, "\n")) {
        return toml_string(text);
    }
    if (!contains(text, "'''") && !text.ends_with('\'') && std::ranges::none_of(text, is_control) &&
        find_high_control(text) == std::string::npos) {
        return "'''\n" + text + "'''";
    }
    std::string escaped = "\"\"\"\n";
    for (const char c : text) {
        escaped += is_control(c) ? fmt::format("\\u{:04x}", static_cast<int>(c))
                                 : std::string(c == '"' || c == '\\' ? "\\" : "") + c;
    }
    return escape_high_controls(escaped) + R"(""")";
}

// In one string, which is read many times faster than an array. Each reads back exactly.
std::string number_string(const std::vector<float>& numbers) {
    fmt::memory_buffer text;
    for (const float number : numbers) {
        fmt::format_to(fmt::appender(text), FMT_COMPILE(" {}"), number);
    }
    return fmt::format("\"{}\"", trim({text.data(), text.size()}));
}

std::string inline_list(const std::vector<std::string>& values) {
    return "[" + join(values) + "]";
}

class KnowledgeWriter {
public:
    void write(const kb::Knowledge& knowledge) {
        text = "# Exported by `sanwise kb export`, for `sanwise kb import`.\n";
        value("sanwise_knowledge", std::to_string(export_format));
        value("anonymised", knowledge.anonymised ? "true" : "");
        list("retired", knowledge.retired, one_line);
        for (const auto& [document, practices] : knowledge.rule_files) {
            heading("rule_file");
            word("name", document.name);
            list("rules", practices, [](const kb::Practice& practice) {
                return fmt::format("{{ id = {}, origin = {}, status = {} }}", one_line(practice.id),
                                   one_line(practice.origin), one_line(practice.status));
            });
            word("text", document.text);
        }
        for (const auto& [id, evidence] : knowledge.evidence) {
            write_evidence(id, evidence);
        }
        for (const auto& symptom : knowledge.symptoms) {
            write_symptom(symptom);
        }
        for (const auto& [name, states, saved_at] : knowledge.baselines) {
            heading("baseline");
            word("name", name);
            word("saved_at", saved_at);
            for (const auto& state : states) {
                heading("baseline.state");
                write_observation(state);
            }
        }
        for (const auto& [key, snapshot] : knowledge.configurations) {
            heading("configuration");
            word("key", key);
            word("snapshot", snapshot);
        }
        // Without this, a file that was cut between two records would look whole.
        text += "\n[end]\n";
    }

    std::string text;

private:
    void heading(std::string_view name) { text += fmt::format("\n[[{}]]\n", name); }

    // What is empty is left out.
    void value(std::string_view key, std::string_view spelled) {
        if (!spelled.empty()) {
            text.append(key).append(" = ").append(spelled).append("\n");
        }
    }

    void word(std::string_view key, std::string_view given) {
        value(key, given.empty() ? "" : many_lines(given));
    }

    template <class Item, class Spell>
    void list(std::string_view key, const std::vector<Item>& items, const Spell& spell) {
        std::string lines;
        for (const Item& item : items) {
            lines.append("  ").append(spell(item)).append(",\n");
        }
        value(key, items.empty() ? "" : "[\n" + lines + "]");
    }

    void write_evidence(const std::string& id, const kb::Evidence& evidence) {
        heading("evidence");
        word("rule", id);
        word("source", evidence.source);
        word("generator", evidence.generator);
        word("problem", evidence.problem);
        word("learned_at", evidence.learned_at);
        value("sites", std::to_string(evidence.sites));
        const auto& [reports, flagged, named, both] = evidence.held_out;
        value("held_out", fmt::format("{{ reports = {}, flagged = {}, named = {}, both = {} }}",
                                      reports, flagged, named, both));
        const auto witness = [](const kb::Evidence::Witness& each) {
            return inline_list({one_line(each.report), one_line(each.hosts)});
        };
        list("explained", evidence.explained, witness);
        list("counter_examples", evidence.counter_examples, witness);
    }

    void write_symptom(const kb::Knowledge::Symptom& symptom) {
        heading("symptom");
        word("cause", symptom.cause);
        word("fix", symptom.fix);
        value("proposed", symptom.proposed ? "true" : "");
        list("merged_causes", symptom.merged_causes, one_line);
        list("tags", symptom.tags, one_line);
        for (const kb::Incident& incident : symptom.incidents) {
            heading("symptom.incident");
            word("fingerprint", incident.fingerprint);
            if (incident.began) {
                word("began", fmt::format("{:%FT%TZ}",
                                          fmt::gmtime(static_cast<std::time_t>(*incident.began))));
            }
            value("seconds", incident.seconds ? fmt::format("{}", *incident.seconds) : "");
            word("recorded_at", incident.recorded_at);
            word("source", incident.source);
            word("configuration", incident.setting.snapshot);
            list("victims", incident.setting.victims, one_line);
            list("markers", incident.markers, [](const kb::Marker& marker) {
                return inline_list({one_line(marker.component), one_line(marker.metric)});
            });
            write_observation(incident.observation);
        }
    }

    void write_observation(const kb::Observation& observation) {
        value("layout", std::to_string(observation.layout));
        value("numbers", number_string(observation.numbers));
        list("traces", observation.traces, [](const kb::Observation::Trace& trace) {
            return inline_list({one_line(trace.component), one_line(trace.metric),
                                one_line(trace.unit), number_string(trace.values)});
        });
        list("depends", observation.depends, [](const auto& edge) {
            return inline_list({one_line(edge.first), one_line(edge.second)});
        });
    }
};

} // namespace

std::string knowledge_to_toml(const kb::Knowledge& knowledge) {
    KnowledgeWriter writer;
    writer.write(knowledge);
    return std::move(writer.text);
}

} // namespace sanwise::engine
