#include "engine/examples.hpp"

#include "engine/change.hpp"
#include "engine/health/health.hpp"
#include "rules/compiled_rule.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::engine {
namespace {

using Texts = std::vector<std::string>;

void expect_same(Texts expected, Texts actual, std::string_view what, Texts& failures) {
    std::sort(expected.begin(), expected.end());
    std::sort(actual.begin(), actual.end());
    if (expected != actual) {
        failures.push_back(
            fmt::format("expected {} [{}], got [{}]", what, join(expected), join(actual)));
    }
}

Texts compare(const rules::Example& example, const CheckResult& result) {
    Texts failures;
    Texts entities;
    Texts messages;
    std::set<std::string> affected;
    for (const auto& finding : result.verdicts.findings) {
        entities.push_back(finding.entity);
        messages.push_back(finding.message);
        for (const auto id : finding.affects) {
            affected.insert(fmt::format("{}:{}", result.input.snapshot.schema.affected, id));
        }
        if (const auto expected = example.severity.value_or(finding.rule->severity);
            finding.severity != expected) {
            failures.push_back(fmt::format("expected the severity {} on {}, got {}",
                                           name_of(expected), finding.entity,
                                           name_of(finding.severity)));
        }
    }
    expect_same(example.fires, entities, "findings on", failures);
    if (example.affects) {
        expect_same(*example.affects, {affected.begin(), affected.end()}, "it to affect", failures);
    }
    if (!contains(join(messages, "\n"), example.message)) {
        failures.push_back(fmt::format("expected a message with \"{}\", got [{}]", example.message,
                                       join(messages, "; ")));
    }
    // Silence proves nothing if the rule could not judge, or the input was not read.
    const auto& gaps = result.verdicts.not_checked;
    const bool unknown = !gaps.empty() && (gaps[0].unknown > 0 || gaps[0].judged == 0);
    if (example.fires.empty() && unknown != example.unknown) {
        failures.push_back(unknown ? "expected a verdict, but " + gaps[0].reason
                                   : "expected the rule to be unable to judge");
    }
    for (const auto& remark : result.input.unread()) {
        if (example.fires.empty() && !example.unknown) {
            failures.push_back(
                fmt::format("{}: {}", describe_place(remark.file, remark.line), remark.text));
        }
    }
    return failures;
}

Texts run_example(const Workspace& workspace, const rules::Rule& rule,
                  const rules::Example& example) {
    const Site site = example.site.empty() ? Site() : Site("the example's site", example.site);
    // A waiver is about another rule.
    Rules alone = site.waivers().empty() ? Rules() : load_rules(workspace, {});
    std::erase_if(alone, [&](const rules::Rule& other) { return other.id.text == rule.id.text; });
    alone.push_back(rule);
    alone.back().status = "accepted";
    site.configure(alone);
    std::vector<InputFile> files;
    std::vector<InputFile> metrics;
    for (const auto& [name, content] : example.files) {
        (name.starts_with("metrics/") ? metrics : files).push_back({name, content});
    }
    auto input = load(workspace, std::move(files), site, "");
    if (!metrics.empty()) {
        add_monitoring(workspace, std::move(metrics), site, input);
    }
    Change change{.failures = example.fail, .expected_losses = example.expect_loss};
    if (!example.change.empty()) {
        change.scripts.push_back({"change", example.change});
    }
    auto result =
        change.scripts.empty() && change.failures.empty()
            ? check(workspace, std::move(input), std::move(alone), site)
            : predict(workspace, std::move(input), std::move(change), std::move(alone), site);
    const auto is_other = [&](const auto& item) { return item.rule->id.text != rule.id.text; };
    std::erase_if(result.verdicts.findings, is_other);
    std::erase_if(result.verdicts.not_checked, is_other);
    return compare(example, result);
}

} // namespace

std::vector<ExampleResult> run_examples(const Workspace& workspace, const Rules& rules) {
    std::vector<ExampleResult> results;
    for (const auto& rule : rules) {
        if (rule.examples.empty()) {
            auto schema = workspace.kernel().empty_snapshot().schema;
            rules::compile({rule}, schema, stage_of(rule, schema));
        }
        for (const auto& example : rule.examples) {
            results.push_back({&rule, &example, run_example(workspace, rule, example)});
        }
    }
    return results;
}

} // namespace sanwise::engine
