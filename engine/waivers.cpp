#include "engine/waivers.hpp"

#include "rules/validator.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <set>
#include <utility>

namespace sanwise::engine {
namespace {

// A site may waive thousands of findings by name, so only wildcards are tried one by one.
class WaiverIndex {
public:
    explicit WaiverIndex(const std::vector<Waiver>& waivers) {
        for (const Waiver& waiver : waivers) {
            const bool is_pattern = waiver.entity.find_first_of("*?[\\") != std::string::npos;
            (is_pattern ? patterns_[waiver.rule] : named_[{waiver.rule, waiver.entity}])
                .push_back(&waiver);
        }
    }

    /// In the order of the site file.
    [[nodiscard]] std::vector<const Waiver*> covering(const rules::Finding& finding) const {
        const std::string_view rule = finding.rule->id.text;
        std::vector<const Waiver*> found;
        if (const auto named = named_.find({rule, finding.entity}); named != named_.end()) {
            found = named->second;
        }
        if (const auto patterns = patterns_.find(rule); patterns != patterns_.end()) {
            std::ranges::copy_if(
                patterns->second, std::back_inserter(found),
                [&](const Waiver* one) { return matches_glob(one->entity, finding.entity); });
        }
        std::ranges::sort(found);
        return found;
    }

private:
    std::map<std::pair<std::string_view, std::string_view>, std::vector<const Waiver*>> named_;
    std::map<std::string_view, std::vector<const Waiver*>> patterns_;
};

// Silence shows that a waiver is stale only if its rule ran and could judge everything.
bool was_judged(const CheckResult& result, const Waiver& waiver) {
    const auto& gaps = result.verdicts.not_checked;
    return std::any_of(result.rules.begin(), result.rules.end(),
                       [&](const rules::Rule& rule) { return rule.id.text == waiver.rule; }) &&
           std::none_of(gaps.begin(), gaps.end(), [&](const rules::NotChecked& gap) {
               return gap.rule->id.text == waiver.rule;
           });
}

} // namespace

void apply_waivers(CheckResult& result, const Site& site,
                   const std::vector<rules::Finding>& unreported) {
    const auto waivers = site.waivers();
    if (waivers.empty()) {
        return;
    }
    const auto today = fmt::format("{:%F}", fmt::localtime(std::time(nullptr)));
    Snapshot& snapshot = result.input.snapshot;
    auto& findings = result.verdicts.findings;
    snapshot.add("site_waiver").add("expired", SANWISE_BOOLEAN);
    snapshot.add("site_waiver").add("used", SANWISE_BOOLEAN);
    const WaiverIndex index(waivers);
    std::set<const Waiver*> in_use;
    for (const auto* list : {&std::as_const(findings), &unreported}) {
        for (const rules::Finding& finding : *list) {
            const auto covering = index.covering(finding);
            in_use.insert(covering.begin(), covering.end());
        }
    }
    for (const Waiver& waiver : waivers) {
        const bool used = in_use.contains(&waiver);
        snapshot.add_row("site_waiver", {snapshot.symbols.intern(site.name()), waiver.line},
                         {{"id", waiver.rule + "/" + waiver.entity},
                          {"rule", waiver.rule},
                          {"entity", waiver.entity},
                          {"reason", waiver.reason},
                          {"owner", waiver.owner},
                          {"expires", waiver.expires},
                          {"expired", waiver.expires < today ? "true" : "false"}});
        snapshot.add("site_waiver").find("used")->cells.back() =
            used || was_judged(result, waiver) ? truth(used) : missing;
    }
    std::erase_if(findings, [&](const rules::Finding& finding) {
        const auto covering = index.covering(finding);
        const auto waiver = std::ranges::find_if(
            covering, [&](const Waiver* one) { return one->expires >= today; });
        if (waiver != covering.end()) {
            result.waived.push_back({finding, **waiver});
        }
        return waiver != covering.end();
    });
    auto on_waivers =
        rules::validate(rules::compile(result.rules, snapshot.schema, "waiver"), snapshot);
    std::ranges::move(on_waivers.findings, std::back_inserter(findings));
    rules::sort_findings(findings);
}

} // namespace sanwise::engine
