#include "engine/check.hpp"

#include "engine/health/readings.hpp"
#include "engine/waivers.hpp"
#include "kernel/threads.hpp"
#include "rules/causes.hpp"
#include "rules/validator.hpp"

#include <algorithm>

namespace sanwise::engine {

bool CheckResult::is_empty() const {
    const Snapshot& snapshot = input.snapshot;
    const auto has_facts = [&](const Table& table) {
        const TableSpec& spec = *snapshot.schema.find(table.name);
        return table.size() > 0 && spec.declared && !spec.bookkeeping;
    };
    return input.understood().empty() ||
           (verdicts.judged == 0 &&
            std::none_of(snapshot.tables().begin(), snapshot.tables().end(), has_facts));
}

Rules in_force(Rules rules, const Schema& schema, const Site& site, bool compares, bool monitors) {
    const bool has_waivers = !site.waivers().empty();
    std::erase_if(rules, [&](const rules::Rule& rule) {
        const auto stage = stage_of(rule, schema);
        return rule.status != "accepted" || (stage == "change" && !compares) ||
               (stage == "waiver" && !has_waivers) || (!monitors && needs_metrics(rule, schema));
    });
    if (rules.empty()) {
        throw Error(
            "none of the chosen rules is in force; `sanwise rules list` shows their status, "
            "those on changes need --change, --fail or --before, and symptoms need --metrics");
    }
    return rules;
}

rules::Verdicts derive_and_validate(const Workspace& workspace, const Rules& rules,
                                    Snapshot& snapshot,
                                    std::initializer_list<std::string_view> stages,
                                    bool in_comparison, const Snapshot* earlier) {
    std::vector<rules::CompiledRule> compiled;
    for (const auto stage : stages) {
        std::ranges::move(rules::compile(rules, snapshot.schema, stage, run_parallel),
                          std::back_inserter(compiled));
    }
    std::optional<std::set<std::string>> all_read;
    const auto wanted = [&](std::string_view table) {
        const std::string name(table);
        const auto tests = [&](const rules::CompiledRule& rule) {
            return rule.tests.contains(name);
        };
        if (((in_comparison || has_readings(snapshot)) && name == "path") ||
            std::ranges::any_of(compiled, tests)) {
            return true;
        }
        if (!all_read) {
            all_read = rules::tables_read(compiled);
        }
        return all_read->contains(name);
    };
    workspace.kernel().derive(snapshot, wanted, earlier);
    return rules::validate(compiled, snapshot, run_parallel);
}

CheckResult check(const Workspace& workspace, Loaded input, Rules rules, const Site& site) {
    rules = in_force(std::move(rules), input.snapshot.schema, site, false,
                     has_readings(input.snapshot));
    CheckResult result{std::move(rules), std::move(input)};
    result.verdicts =
        derive_and_validate(workspace, result.rules, result.input.snapshot, {"", "health"}, false);
    apply_waivers(result, site, {});
    rules::merge_by_cause(result.verdicts.findings);
    return result;
}

} // namespace sanwise::engine
