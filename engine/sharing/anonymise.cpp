#include "engine/sharing/anonymise.hpp"

#include "engine/learning/incidents.hpp"
#include "engine/sharing/pseudonyms.hpp"
#include "support/files.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>
#include <re2/re2.h>
#include <toml++/toml.h>

#include <set>
#include <sstream>

namespace sanwise::engine {
namespace {

// A reason quotes the reports' own words, and an example or a comment could hold anything.
std::string bare_rules(std::string_view text) {
    auto bare = toml::parse(text);
    bare.erase("fixture");
    for (std::size_t i = 0; bare["rule"][i].is_table(); ++i) {
        bare["rule"][i].as_table()->erase("reason");
        bare["rule"][i].as_table()->erase("example");
    }
    std::ostringstream result;
    result << toml::toml_formatter(bare, toml::format_flags::none) << '\n';
    return result.str();
}

// The texts that rules compare with, unless they are a product's make or version. They stand in
// quotes in an expression, or bare in a table such as `avoid = { cluster = "x" }`.
std::vector<std::string> values_besides_products(std::string_view text) {
    static const std::string product =
        R"(\b(?:vendor|model|firmware|driver|os|os_version|product|version))";
    static const RE2 product_key(product + "$");
    static const RE2 product_test(product + R"(\)? (?:[=!<>]=?|in|not in) (?:\[[^\]]*\]|"[^"]*"))");
    static const RE2 literal(R"re("((?:[^"\\]|\\.)*)")re");
    constexpr int depth_of_keys = 2; // rule, then the key
    std::vector<std::string> values;
    const std::function<void(const toml::node&, std::string_view, int)> visit =
        [&](const toml::node& node, std::string_view key, int depth) {
            auto written = node.value_or(std::string());
            if (const auto* table = node.as_table()) {
                for (const auto& [name, value] : *table) {
                    visit(value, name.str() == "not" ? key : name.str(),
                          name.str() == "let" ? depth : depth + 1);
                }
            } else if (const auto* array = node.as_array()) {
                std::for_each(array->begin(), array->end(),
                              [&](const auto& each) { visit(each, key, depth); });
            } else if (depth <= depth_of_keys) {
                RE2::GlobalReplace(&written, product_test, "");
                re2::StringPiece rest(written);
                for (std::string value; RE2::FindAndConsume(&rest, literal, &value);) {
                    values.push_back(value);
                }
            } else if (!RE2::PartialMatch(std::string(key), product_key)) {
                values.push_back(written);
            }
        };
    visit(toml::parse(text), "", 0);
    return values;
}

class Anonymiser {
public:
    Anonymiser(const Workspace& workspace, const kb::KeyedDigest& digest,
               std::span<const std::string> kept_words)
        : workspace_(workspace), digest_(digest),
          schema_(workspace.kernel().empty_snapshot().schema), names_(digest) {
        names_.add_vocabulary(read_bytes(workspace.shipped_rules().parent_path() / "terms.txt"));
        for (const auto& word : kept_words) {
            names_.add_vocabulary(word);
        }
    }

    [[nodiscard]] const std::set<std::string>& unlisted_words() const { return names_.unlisted(); }

    void learn_names(const kb::Knowledge& knowledge) {
        std::set<std::string_view> seen;
        const auto of_observation = [&](const kb::Observation& observation) {
            for (const auto& trace : observation.traces) {
                seen.insert(trace.component);
            }
            for (const auto& [from, to] : observation.depends) {
                seen.insert({from, to});
            }
        };
        for (const auto& symptom : knowledge.symptoms) {
            for (const kb::Incident& incident : symptom.incidents) {
                of_observation(incident.observation);
                seen.insert(incident.setting.victims.begin(), incident.setting.victims.end());
            }
        }
        for (const auto& baseline : knowledge.baselines) {
            seen.insert(baseline.name);
            std::ranges::for_each(baseline.states, of_observation);
        }
        for (const auto name : seen) {
            names_.add_name(name.substr(table_prefix(name).size()));
        }
        for (const auto& [id, evidence] : knowledge.evidence) {
            learn_hosts(evidence.explained);
            learn_hosts(evidence.counter_examples);
        }
        for (const auto& [key, snapshot] : knowledge.configurations) {
            learn_devices(load_stored(workspace_, key + ".json", snapshot).snapshot);
        }
    }

    void disguise(kb::Knowledge::Symptom& symptom) {
        for (kb::Incident& incident : symptom.incidents) {
            incident.fingerprint = digest_(incident.fingerprint);
            incident.source.clear();
            incident.setting.snapshot.clear();
            for (auto& victim : incident.setting.victims) {
                victim = entity(victim);
            }
            std::ranges::sort(incident.setting.victims);
            for (auto& [component, metric] : incident.markers) {
                component = entity(component);
                metric = names_.of_metric(metric);
            }
            disguise(incident.observation);
        }
        symptom.cause = names_.of_prose(symptom.cause);
        symptom.fix = names_.of_prose(symptom.fix);
        symptom.merged_causes.clear();
    }

    void disguise(kb::Baseline& baseline) {
        baseline.name = names_.of_name(baseline.name);
        for (auto& state : baseline.states) {
            disguise(state);
        }
    }

    // A rule with pseudonyms in it would check nothing. What people write can name anything, but a
    // learner names things only in the values that it compares.
    [[nodiscard]] bool can_share(const kb::Knowledge::RuleFile& file) {
        return std::ranges::all_of(file.practices,
                                   [](auto& practice) { return practice.origin == "learned"; }) &&
               !names_.mentions_name(file.document.text) &&
               std::ranges::all_of(values_besides_products(file.document.text),
                                   [&](auto& value) { return names_.of_prose(value) == value; });
    }

private:
    // The `host:` of `host:db07`.
    [[nodiscard]] std::string_view table_prefix(std::string_view name) const {
        const auto colon = name.find(':');
        const bool is_entity =
            colon != std::string_view::npos && schema_.find(name.substr(0, colon)) != nullptr;
        return name.substr(0, is_entity ? colon + 1 : 0);
    }

    const std::string& entity(const std::string& name) {
        const auto [entry, is_new] = entities_.try_emplace(name, table_prefix(name));
        if (is_new) {
            entry->second += names_.of_name(name.substr(entry->second.size()));
        }
        return entry->second;
    }

    void learn_hosts(const std::vector<kb::Evidence::Witness>& witnesses) {
        for (const auto& witness : witnesses) {
            // A long list ends in "and 8 more".
            names_.add_name(witness.hosts.substr(0, witness.hosts.rfind(" and ")));
        }
    }

    void learn_devices(const Snapshot& snapshot) {
        for (const auto& [name, column] : {std::pair("host", "id"),
                                           {"host", "cluster"},
                                           {"switch", "id"},
                                           {"storage", "id"},
                                           {"fabric", "id"},
                                           {"volume", "name"},
                                           {"zone", "name"},
                                           {"zoneset", "name"},
                                           {"alias", "name"}}) {
            const Table* table = snapshot.find(name);
            for (Row row = 0; table != nullptr && row < table->size(); ++row) {
                names_.add_name(snapshot.text(*table, column, row));
            }
        }
    }

    void disguise(kb::Observation& observation) {
        for (auto& trace : observation.traces) {
            trace.component = entity(trace.component);
            trace.metric = names_.of_metric(trace.metric);
            trace.unit = names_.of_metric(trace.unit);
        }
        // A metric without a component stands in the graph as itself.
        const auto is_metric = [&](const std::string& name) {
            return std::ranges::any_of(observation.traces, [&](const auto& trace) {
                return trace.component.empty() && trace.metric == names_.of_metric(name);
            });
        };
        for (auto& [from, to] : observation.depends) {
            from = is_metric(from) ? names_.of_metric(from) : entity(from);
            to = is_metric(to) ? names_.of_metric(to) : entity(to);
        }
    }

    const Workspace& workspace_;
    const kb::KeyedDigest& digest_;
    Schema schema_;
    Pseudonyms names_;
    std::unordered_map<std::string, std::string> entities_;
};

} // namespace

std::vector<std::string> anonymise(const Workspace& workspace, const kb::KeyedDigest& digest,
                                   std::span<const std::string> kept_words,
                                   kb::Knowledge& knowledge) {
    constexpr std::size_t most_listed = 60;
    Anonymiser anonymiser(workspace, digest, kept_words);
    anonymiser.learn_names(knowledge);
    // Built anew, so that nothing is passed on which was not looked at.
    kb::Knowledge shared{.anonymised = true};
    std::vector<std::string> withheld;
    for (auto& file : knowledge.rule_files) {
        file.document.text = bare_rules(file.document.text);
        if (anonymiser.can_share(file)) {
            file.document.name = file.practices[0].id;
            shared.rule_files.push_back(std::move(file));
            continue;
        }
        for (const auto& practice : file.practices) {
            withheld.push_back(practice.id);
        }
    }
    for (auto& symptom : knowledge.symptoms) {
        anonymiser.disguise(shared.symptoms.emplace_back(std::move(symptom)));
    }
    for (auto& baseline : knowledge.baselines) {
        anonymiser.disguise(shared.baselines.emplace_back(std::move(baseline)));
    }
    std::ranges::sort(shared.symptoms, {}, &kb::Knowledge::Symptom::cause);
    std::ranges::sort(shared.baselines, {}, &kb::Baseline::name);

    std::vector<std::string> notes;
    if (const auto& words = anonymiser.unlisted_words(); !words.empty()) {
        std::vector listed(words.begin(), words.end());
        listed.resize(std::min(listed.size(), most_listed));
        notes.push_back(fmt::format(
            "replaced, since they may be names: {}{}; --keep WORD,... keeps those that are not",
            join(listed), words.size() > most_listed ? " and more" : ""));
    }
    if (!withheld.empty()) {
        notes.push_back("left out, since they may name your equipment: the rules " +
                        join(withheld));
    }
    if (!knowledge.configurations.empty() || !knowledge.evidence.empty()) {
        notes.emplace_back("left out: the stored configurations, and the evidence for rules");
    }
    knowledge = std::move(shared);
    return notes;
}

} // namespace sanwise::engine
