#include "engine/change.hpp"

#include "engine/health/readings.hpp"
#include "engine/waivers.hpp"
#include "rules/causes.hpp"
#include "rules/validator.hpp"
#include "tables/prune.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace sanwise::engine {
namespace {

using rules::Finding;

void add_requests(Snapshot& snapshot, std::string_view kind,
                  const std::vector<std::string>& values) {
    for (const auto& value : values) {
        snapshot.add_row("run_request", nowhere, {{"kind", kind}, {"value", value}});
    }
}

// Leaves the new and worse findings in `later` and the fixed ones in `earlier`; returns the others.
std::vector<Finding> keep_differences(std::vector<Finding>& earlier, std::vector<Finding>& later) {
    std::multimap<std::pair<const rules::Rule*, std::string_view>, Finding*> unmatched;
    for (Finding& finding : earlier) {
        finding.status = "fixed";
        unmatched.emplace(
            std::pair<const rules::Rule*, std::string_view>(finding.rule, finding.entity),
            &finding);
    }
    for (Finding& finding : later) {
        finding.status = "new";
    }
    // An entity can have several findings of one rule, so equal messages are paired first.
    for (const bool by_message : {true, false}) {
        for (Finding& finding : later) {
            const auto [first, last] = unmatched.equal_range({finding.rule, finding.entity});
            const auto match = std::find_if(first, last, [&](const auto& old) {
                return !by_message || old.second->message == finding.message;
            });
            if (finding.status == "new" && match != last) {
                Finding& old = *match->second;
                const bool spreads =
                    !by_message && !std::ranges::includes(old.affects, finding.affects);
                finding.status = finding.severity < old.severity || spreads ? "worse" : "";
                old.status = "";
                unmatched.erase(match);
            }
        }
    }
    const auto is_unchanged = [](const Finding& finding) { return finding.status.empty(); };
    std::vector<Finding> unchanged;
    std::ranges::copy_if(later, std::back_inserter(unchanged), is_unchanged);
    std::erase_if(later, is_unchanged);
    std::erase_if(earlier, is_unchanged);
    return unchanged;
}

std::vector<Doubt> gather_doubts(const CheckResult& result) {
    const Snapshot& snapshot = result.input.snapshot;
    std::vector<Doubt> doubts;
    const Table* table = snapshot.find("change_doubt");
    for (Row row = 0; table != nullptr && row < table->size(); ++row) {
        const Place place = table->places[row];
        doubts.push_back({snapshot.symbols[place.file], place.line,
                          std::string(snapshot.text(*table, "reason", row))});
    }
    for (const auto& gap : result.verdicts.not_checked) {
        if (stage_of(*gap.rule, snapshot.schema) == "change" &&
            gap.rule->severity == rules::Severity::error && gap.unknown > 0) {
            doubts.push_back(
                {.text = fmt::format("{} cannot be judged: {}", gap.rule->id.text, gap.reason)});
        }
    }
    return doubts;
}

// A rule that the site has switched off is its decision; one that --only left out is not.
void doubt_skipped_rules(const Rules& chosen, const Workspace& workspace, const Site& site,
                         bool monitors, std::vector<Doubt>& doubts) {
    const auto schema = workspace.kernel().empty_snapshot().schema;
    for (const auto& rule : load_rules(workspace, site)) {
        if (rule.status == "accepted" && rule.severity == rules::Severity::error &&
            stage_of(rule, schema) == "change" && (monitors || !needs_metrics(rule, schema)) &&
            std::ranges::none_of(
                chosen, [&](const rules::Rule& one) { return one.id.text == rule.id.text; })) {
            doubts.push_back({.text = fmt::format("--only leaves out {}", rule.id.text)});
            return;
        }
    }
}

} // namespace

Snapshot simulate(const Workspace& workspace, const Snapshot& earlier, Change& change,
                  std::string_view write) {
    Snapshot later = underived_copy(earlier);
    for (const InputFile& script : change.scripts) {
        add_requests(later, "script", {script.name});
    }
    add_requests(later, "fail", change.failures);
    if (!write.empty()) {
        add_requests(later, "write", {std::string(write)});
    }
    workspace.kernel().simulate(change.scripts, change.encoding, later, earlier);
    return later;
}

CheckResult predict(const Workspace& workspace, Loaded earlier, Change change, Rules rules,
                    const Site& site) {
    // Symptoms that were measured before the change are not its doing.
    const bool measured_before = has_readings(earlier.snapshot);
    const bool monitors = measured_before || (change.later && has_readings(change.later->snapshot));
    CheckResult result{in_force(std::move(rules), earlier.snapshot.schema, site, true, monitors)};
    Comparison& comparison = result.change.emplace();
    // While something is down, the usual rules would only repeat that it is.
    if (!change.failures.empty()) {
        std::erase_if(result.rules, [&](const rules::Rule& rule) {
            return stage_of(rule, earlier.snapshot.schema).empty();
        });
    }
    comparison.fixed =
        derive_and_validate(workspace, result.rules, earlier.snapshot, {"", "health"}, true)
            .findings;
    const auto symptoms = std::ranges::stable_partition(comparison.fixed, [&](const Finding& one) {
        return stage_of(*one.rule, earlier.snapshot.schema).empty();
    });
    std::vector<Finding> unreported(symptoms.begin(), symptoms.end());
    comparison.fixed.erase(symptoms.begin(), symptoms.end());

    std::vector<Remark> gaps = earlier.unread();
    if (change.later) {
        result.input = std::move(*change.later);
        std::ranges::copy(result.input.unread(), std::back_inserter(gaps));
    } else {
        result.input.snapshot = simulate(workspace, earlier.snapshot, change);
    }
    add_requests(result.input.snapshot, "expect-loss", change.expected_losses);
    Snapshot& later = result.input.snapshot;
    copy_readings(earlier.snapshot, later);
    result.verdicts = measured_before
                          ? derive_and_validate(workspace, result.rules, later, {"", "change"},
                                                true, &earlier.snapshot)
                          : derive_and_validate(workspace, result.rules, later,
                                                {"", "change", "health"}, true, &earlier.snapshot);

    std::ranges::move(keep_differences(comparison.fixed, result.verdicts.findings),
                      std::back_inserter(unreported));
    comparison.unchanged = unreported.size();
    // A finding that can no longer be judged is not fixed.
    for (const auto& gap : result.verdicts.not_checked) {
        std::erase_if(comparison.fixed, [&](const Finding& finding) {
            return finding.rule == gap.rule &&
                   (gap.judged == 0 || includes(gap.entities, finding.entity) ||
                    (change.later && gap.unknown > gap.entities.size()));
        });
    }
    unreported.insert(unreported.end(), comparison.fixed.begin(), comparison.fixed.end());
    apply_waivers(result, site, unreported);
    rules::merge_by_cause(result.verdicts.findings);
    rules::merge_by_cause(comparison.fixed);

    comparison.doubts = gather_doubts(result);
    for (const Remark& gap : gaps) {
        if (gap.partial && !change.allow_partial) {
            comparison.doubts.push_back({gap.file, gap.line, std::string(gap.text)});
        }
    }
    if ((!earlier.files.empty() && earlier.understood().empty()) ||
        (change.later && result.input.understood().empty())) {
        comparison.doubts.push_back({.text = "nothing in an input could be read"});
    }
    if (change.some_rules_only) {
        doubt_skipped_rules(result.rules, workspace, site, monitors, comparison.doubts);
    }
    const auto& findings = result.verdicts.findings;
    if (!findings.empty() && findings.front().severity == rules::Severity::error) {
        comparison.verdict = Verdict::unsafe;
    } else if (comparison.doubts.empty()) {
        comparison.verdict = Verdict::safe;
    }
    for (auto* files : {&earlier.files, &change.scripts}) {
        std::ranges::move(*files, std::back_inserter(result.input.files));
    }
    result.earlier = std::move(earlier.snapshot);
    return result;
}

} // namespace sanwise::engine
