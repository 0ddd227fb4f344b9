// Findings as JUnit XML: a finding at or above --fail-on is a failure, a rule that was not checked
// is skipped, and a run with no verdict has an error.
#include "cli/render/escape.hpp"
#include "cli/render/report.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

struct Suite {
    std::string cases;
    std::map<std::string_view, std::size_t> counts;

    void add(std::string_view group, std::string_view name, std::string_view outcome = {},
             std::string_view message = {}, std::string_view detail = {}) {
        ++counts["testcase"];
        ++counts[outcome];
        cases += fmt::format(R"(    <testcase classname="{}" name="{}">)", xml_escaped(group),
                             xml_escaped(name));
        if (outcome == "system-out") {
            cases += fmt::format("<system-out>{}</system-out>", xml_escaped(detail));
        } else if (!outcome.empty()) {
            cases += fmt::format(R"(<{0} message="{1}">{2}</{0}>)", outcome, xml_escaped(message),
                                 xml_escaped(detail));
        }
        cases += "</testcase>\n";
    }
};

} // namespace

std::string render_junit(const Report& report) {
    const auto& result = report.result;
    Suite suite;
    std::set<const rules::Rule*> mentioned;
    for (const auto& finding : result.verdicts.findings) {
        mentioned.insert(finding.rule);
        suite.add(finding.rule->id.text, finding.entity,
                  report.fails(finding) ? "failure" : "system-out", finding.message,
                  fmt::format("{}: {}: {}\naffects: {}\nfix: {}",
                              describe_place(finding.file, finding.line), name_of(finding.severity),
                              finding.message, join(report.affected(finding)), finding.fix));
    }
    for (const auto& gap : result.verdicts.not_checked) {
        mentioned.insert(gap.rule);
        suite.add(gap.rule->id.text, "not checked", "skipped", explain_unchecked(gap));
    }
    for (const auto& rule : result.rules) {
        if (!mentioned.contains(&rule)) {
            suite.add(rule.id.text, rule.title);
        }
    }
    for (const auto& remark : result.input.unread()) {
        suite.add("unread", describe_place(remark.file, remark.line), "skipped", remark.text);
    }
    if (!report.no_verdict.empty()) {
        suite.add("input", "verdict", "error", report.no_verdict,
                  explain_failure(result.input, report.no_verdict));
    }
    const auto totals =
        fmt::format(R"(name="sanwise" tests="{}" failures="{}" errors="{}")",
                    suite.counts["testcase"], suite.counts["failure"], suite.counts["error"]);
    return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite "
                       "{0} skipped=\"{1}\">\n{2}  </testsuite>\n</testsuites>\n",
                       totals, suite.counts["skipped"], suite.cases);
}

} // namespace sanwise::cli
