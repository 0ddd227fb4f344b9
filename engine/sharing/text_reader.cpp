#include "engine/monitoring/dates.hpp"
#include "engine/sharing/text.hpp"
#include "support/toml_file.hpp"

#include <sanwise/text.hpp>

#include <fmt/chrono.h>

#include <cmath>

namespace sanwise::engine {
namespace {

std::string required_text(const TomlTable& table, std::string_view key) {
    const auto value = table.require(key);
    auto text = value.text().text;
    if (trim_cell(text).empty()) {
        throw value.error(fmt::format("`{}` is blank", key));
    }
    return text;
}

std::size_t required_count(const TomlTable& table, std::string_view key) {
    const auto value = table.require(key);
    if (value.integer() < 0 || value.integer() > std::numeric_limits<std::int32_t>::max()) {
        throw value.error("this number is out of range");
    }
    return static_cast<std::size_t>(value.integer());
}

std::time_t moment_of(const TomlValue& value) {
    constexpr double year_10000 = 253'402'300'800;
    const auto written = parse_time(value.text().text);
    if (written && written->order == DateOrder::ymd && written->day(DateOrder::ymd)) {
        const double moment = *written->day(DateOrder::ymd) * seconds_a_day +
                              written->seconds.value_or(0) - written->offset.value_or(0);
        if (moment >= 0 && moment < year_10000) {
            return static_cast<std::time_t>(moment);
        }
    }
    throw value.error("expected a time such as 2024-03-01T14:05:00Z");
}

std::string required_time(const TomlTable& table, std::string_view key) {
    return fmt::format("{:%FT%TZ}", fmt::gmtime(moment_of(table.require(key))));
}

// `names` says what each of the texts is.
std::vector<TomlValue> fields_of(const TomlValue& value, std::initializer_list<const char*> names) {
    auto fields = value.list();
    if (fields.size() != names.size()) {
        throw value.error(fmt::format("expected [{}]", join(names)));
    }
    return fields;
}

template <class Pair>
std::vector<Pair> pairs_at(const TomlTable& table, std::string_view key, const char* first,
                           const char* second) {
    std::vector<Pair> pairs;
    for (const auto& entry : table.list(key)) {
        const auto fields = fields_of(entry, {first, second});
        pairs.push_back(Pair{fields[0].text().text, fields[1].text().text});
    }
    return pairs;
}

std::vector<float> floats_of(const TomlValue& value) {
    const auto written = value.text();
    const char* last = written.text.data() + written.text.size();
    std::vector<float> numbers;
    for (const char* at = written.text.data();
         (at = std::find_if_not(at, last, is_space)) != last;) {
        const auto [end, error] = std::from_chars(at, last, numbers.emplace_back());
        if (error != std::errc{} || (end != last && !is_space(*end))) {
            throw written.error("expected a number",
                                static_cast<std::size_t>(at - written.text.data()), 1);
        }
        at = end;
    }
    return numbers;
}

kb::Observation observation_of(const TomlTable& table) {
    kb::Observation observation{static_cast<std::int32_t>(required_count(table, "layout")),
                                floats_of(table.require("numbers"))};
    for (const auto& entry : table.list("traces")) {
        const auto fields = fields_of(entry, {"component", "metric", "unit", "values"});
        observation.traces.push_back({fields[0].text().text, fields[1].text().text,
                                      floats_of(fields[3]), fields[2].text().text});
    }
    observation.depends =
        pairs_at<std::pair<std::string, std::string>>(table, "depends", "from", "to");
    return observation;
}

kb::Incident incident_of(const TomlTable& table, const kb::Knowledge& knowledge) {
    table.allow_only({"fingerprint", "began", "seconds", "recorded_at", "source", "configuration",
                      "victims", "markers", "layout", "numbers", "traces", "depends"});
    const auto key = table.text("configuration");
    if (!key.text.empty() && !knowledge.configurations.contains(key.text)) {
        throw key.error("no [[configuration]] has this key; is the file cut short?");
    }
    kb::Incident incident{.fingerprint = required_text(table, "fingerprint"),
                          .source = table.text("source").text,
                          .markers = pairs_at<kb::Marker>(table, "markers", "component", "metric"),
                          .observation = observation_of(table),
                          .setting = kb::Setting{key.text, table.texts("victims")},
                          .recorded_at = required_time(table, "recorded_at")};
    if (const auto began = table.find("began")) {
        incident.began = static_cast<double>(moment_of(*began));
    }
    if (const auto seconds = table.find("seconds")) {
        incident.seconds = seconds->node().value_or(-1.0);
        if (!std::isfinite(*incident.seconds) || *incident.seconds < 0) {
            throw seconds->error("expected a number of seconds");
        }
    }
    return incident;
}

kb::Knowledge::Symptom symptom_of(const TomlTable& table, const kb::Knowledge& knowledge) {
    table.allow_only({"cause", "fix", "proposed", "merged_causes", "tags", "incident"});
    kb::Knowledge::Symptom symptom{required_text(table, "cause"), table.text("fix").text,
                                   table.flag("proposed"), table.texts("tags"),
                                   table.texts("merged_causes")};
    for (const auto& incident : table.list("incident")) {
        symptom.incidents.push_back(incident_of(incident.table(), knowledge));
    }
    if (symptom.incidents.empty()) {
        throw table.error("this symptom has no [[symptom.incident]]");
    }
    return symptom;
}

kb::Knowledge::RuleFile rule_file_of(const TomlTable& table) {
    table.allow_only({"name", "rules", "text"});
    kb::Knowledge::RuleFile file{Document{table.text("name").text, required_text(table, "text")}};
    for (const auto& entry : table.require("rules").list()) {
        const auto rule = entry.table();
        rule.allow_only({"id", "origin", "status"});
        file.practices.push_back(
            {required_text(rule, "id"), rule.require("origin").one_of({"site", "learned"}),
             rule.require("status").one_of({"proposed", "accepted", "retired"})});
    }
    return file;
}

std::pair<std::string, kb::Evidence> evidence_of(const TomlTable& table) {
    table.allow_only({"rule", "source", "generator", "problem", "learned_at", "sites", "held_out",
                      "explained", "counter_examples"});
    const auto held_out = table.require("held_out").table();
    return {
        required_text(table, "rule"),
        kb::Evidence{required_text(table, "source"),
                     table.text("generator").text,
                     table.text("problem").text,
                     required_count(table, "sites"),
                     pairs_at<kb::Evidence::Witness>(table, "explained", "report", "hosts"),
                     pairs_at<kb::Evidence::Witness>(table, "counter_examples", "report", "hosts"),
                     {required_count(held_out, "reports"), required_count(held_out, "flagged"),
                      required_count(held_out, "named"), required_count(held_out, "both")},
                     required_time(table, "learned_at")}};
}

kb::Baseline baseline_of(const TomlTable& table) {
    table.allow_only({"name", "saved_at", "state"});
    kb::Baseline baseline{required_text(table, "name"), {}, required_time(table, "saved_at")};
    for (const auto& state : table.require("state").list()) {
        state.table().allow_only({"layout", "numbers", "traces", "depends"});
        baseline.states.push_back(observation_of(state.table()));
    }
    return baseline;
}

} // namespace

kb::Knowledge knowledge_from_toml(const std::string& name, std::string text) {
    if (!contains(text, "sanwise_knowledge")) {
        throw Error(fmt::format(
            "{}: this was not written by `sanwise kb export`{}", name,
            contains(text, "[[rule]]") ? "; store rules with `sanwise rules add`" : ""));
    }
    const auto root = TomlTable::parse(name, std::move(text));
    if (const auto format = root.require("sanwise_knowledge"); format.integer() != export_format) {
        throw format.error(
            fmt::format("this Sanwise reads exports of format {}; use a newer one", export_format));
    }
    root.allow_only({"sanwise_knowledge", "anonymised", "retired", "rule_file", "evidence",
                     "symptom", "baseline", "configuration", "end"});
    if (!root.find("end")) {
        throw Error(
            fmt::format("{}: the last line, [end], is missing; the file was cut short", name));
    }
    kb::Knowledge knowledge{.anonymised = root.flag("anonymised"),
                            .retired = root.texts("retired")};
    for (const auto& entry : root.list("configuration")) {
        const auto table = entry.table();
        table.allow_only({"key", "snapshot"});
        knowledge.configurations[required_text(table, "key")] = required_text(table, "snapshot");
    }
    for (const auto& entry : root.list("rule_file")) {
        knowledge.rule_files.push_back(rule_file_of(entry.table()));
    }
    for (const auto& entry : root.list("evidence")) {
        knowledge.evidence.push_back(evidence_of(entry.table()));
    }
    for (const auto& entry : root.list("symptom")) {
        knowledge.symptoms.push_back(symptom_of(entry.table(), knowledge));
    }
    for (const auto& entry : root.list("baseline")) {
        knowledge.baselines.push_back(baseline_of(entry.table()));
    }
    return knowledge;
}

} // namespace sanwise::engine
