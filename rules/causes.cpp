#include "rules/causes.hpp"

#include "rules/rule.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <span>

namespace sanwise::rules {
namespace {

// A rule, and an entity's table and id.
using Key = std::array<std::string_view, 3>;

struct KeyHash {
    std::size_t operator()(const Key& key) const {
        return std::hash<std::string_view>{}(key[2]) + key[0].size();
    }
};

void remove_those_without_rule(std::vector<Finding>& findings) {
    std::erase_if(findings, [](const Finding& finding) { return finding.rule == nullptr; });
}

} // namespace

void fold(std::vector<Finding>& findings, std::string_view affected) {
    std::set<const Rule*> rules;
    std::set<std::string_view> causes;
    for (const Finding& finding : findings) {
        if (rules.insert(finding.rule).second) {
            causes.insert(finding.rule->folds_into.begin(), finding.rule->folds_into.end());
        }
    }
    const auto key_of = [](std::string_view rule, std::string_view entity) {
        const auto colon = entity.find(':');
        return Key{rule, entity.substr(0, colon), entity.substr(colon + 1)};
    };
    boost::unordered_flat_map<Key, Severity, KeyHash> loudest;
    for (const Finding& finding : findings) {
        const auto note = [&](const Key& key) {
            auto& severity = loudest.try_emplace(key, finding.severity).first->second;
            severity = std::min(severity, finding.severity);
        };
        if (const auto& rule = finding.rule->id.text; causes.contains(rule)) {
            note(key_of(rule, finding.entity));
            for (const auto victim : finding.affects) {
                note({rule, affected, victim});
            }
        }
    }
    // The keys are views of the findings, so none is removed until all are judged.
    for (Finding& finding : findings) {
        const auto explains = [&](const std::string& other) {
            const auto cause = loudest.find(key_of(other, finding.entity));
            return other != finding.rule->id.text && cause != loudest.end() &&
                   cause->second <= finding.severity;
        };
        if (std::ranges::any_of(finding.rule->folds_into, explains)) {
            finding.rule = nullptr;
        }
    }
    remove_those_without_rule(findings);
}

void merge_by_cause(std::vector<Finding>& findings) {
    std::map<std::pair<const Rule*, std::string_view>, std::vector<Finding*>> groups;
    for (Finding& finding : findings) {
        if (finding.cause) {
            groups[{finding.rule, finding.cause->entity}].push_back(&finding);
        }
    }
    for (const auto& [key, group] : groups) {
        if (group.size() == 1) {
            continue;
        }
        // Findings are sorted, so the first is the most severe.
        Finding& kept = *group.front();
        for (Finding* other : std::span(group).subspan(1)) {
            kept.affects.insert(kept.affects.end(), other->affects.begin(), other->affects.end());
            other->rule = nullptr;
        }
        std::ranges::sort(kept.affects);
        kept.affects.erase(std::unique(kept.affects.begin(), kept.affects.end()),
                           kept.affects.end());
        kept.entity = kept.cause->entity;
        kept.message = kept.cause->message;
        kept.file = kept.cause->file;
        kept.line = kept.cause->line;
    }
    remove_those_without_rule(findings);
}

} // namespace sanwise::rules
