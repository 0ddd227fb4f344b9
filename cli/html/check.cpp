// The page of `check`: the verdict, and then what it rests on.
#include "cli/html/check.hpp"

#include "cli/html/pages.hpp"
#include "cli/html/rows.hpp"
#include "cli/output.hpp"
#include "cli/render/change.hpp"
#include "cli/render/evidence.hpp"

#include <set>

namespace sanwise::cli::html {
namespace {

using rules::Severity;

constexpr std::size_t reasons_shown = 3;

std::string subject_of(const Report& report) {
    const Snapshot& snapshot = report.result.input.snapshot;
    const Rows requests(snapshot, "run_request");
    std::map<std::string_view, Texts> asked;
    for (Row row = 0; row < requests.size(); ++row) {
        asked[requests.text("kind", row)].emplace_back(requests.text("value", row));
    }
    Texts sizes;
    for (const auto& [name, one, many] : {std::array{"fabric", "fabric", ""},
                                          {"switch", "switch", "switches"},
                                          {"host", "host", ""},
                                          {"storage", "array", ""}}) {
        if (const Rows rows(snapshot, name); rows.size() > 0) {
            sizes.push_back(counted(rows.size(), one, many));
        }
    }
    std::string subject = report.result.change ? "Comparison with the earlier input" : "Check";
    if (asked.contains("script")) {
        subject = "Change in " + first_few(asked["script"], 3);
    } else if (asked.contains("fail")) {
        subject = "Loss of " + first_few(asked["fail"], 3);
    }
    if (asked.contains("expect-loss")) {
        subject += ", retiring " + first_few(asked["expect-loss"], 3);
    }
    return sizes.empty() ? subject : fmt::format("{} · {}", subject, join(sizes));
}

// A few of the most severe findings, from as many rules as have one.
Markup worst_findings(const Report& report) {
    const auto& findings = report.result.verdicts.findings;
    if (findings.empty() || findings[0].severity == Severity::note) {
        return {};
    }
    const auto severity = findings[0].severity;
    const auto count = report.count(severity);
    std::map<const rules::Rule*, std::size_t> met;
    std::set<std::pair<std::size_t, Mark>> by_turn;
    for (Mark mark = 0; mark < count; ++mark) {
        by_turn.emplace(met[findings[mark].rule]++, mark);
    }
    Markup markup;
    auto next = by_turn.begin();
    for (std::size_t i = 0; i < std::min(count, reasons_shown); ++i, ++next) {
        markup.add(R"(<p><a href="{}">{}</a></p>)", link_to(next->second),
                   statement_of(findings[next->second]));
    }
    if (count > reasons_shown) {
        markup.add(R"(<p class="soft"><a href="#findings">and {} more</a></p>)",
                   count - reasons_shown);
    }
    return markup;
}

std::vector<Figure> figures_of(const Report& report) {
    const auto& result = report.result;
    std::vector<Figure> figures;
    const auto add = [&](std::size_t count, std::string_view noun, std::string_view more,
                         std::string_view tone) {
        figures.push_back({std::to_string(count),
                           fmt::format("{}{}{}", noun, count == 1 ? "" : "s", more), tone});
    };
    for (const auto severity : {Severity::error, Severity::warning, Severity::note}) {
        add(report.count(severity),
            fmt::format("{}{}", result.change ? "new " : "", name_of(severity)), "",
            name_of(severity));
    }
    if (result.change) {
        for (const ChangeKind& kind : {changed_paths, changed_pairs}) {
            add(count_changes(report, kind, "lost"), kind.name, " lost", "");
            add(count_changes(report, kind, "gained"), kind.name, " gained", "");
        }
        add(result.change->unchanged, "finding", " as before", "");
    } else {
        figures.push_back(
            {fmt::format("{} of {}", result.rules.size() - result.verdicts.not_checked.size(),
                         result.rules.size()),
             "rules checked in full"});
    }
    if (!result.waived.empty()) {
        add(result.waived.size(), "finding", " waived", "");
    }
    return figures;
}

void judge_change(const Report& report, Headline& headline) {
    const engine::Comparison& change = *report.result.change;
    if (change.verdict == engine::Verdict::unsafe) {
        headline.tone = "error";
        headline.title = "Unsafe";
    } else if (change.verdict == engine::Verdict::unknown) {
        headline.tone = "unknown";
        headline.title = "Not known to be safe";
        headline.detail = Markup("<p>{}</p>", prose(describe(change.doubts.front())));
    } else if (const auto warnings = report.count(Severity::warning); warnings > 0) {
        headline.tone = "warning";
        headline.title = "Safe, with " + counted(warnings, "warning");
    } else {
        headline.tone = "good";
        headline.title = "Safe";
        headline.detail = Markup("<p>No rule finds a new error or warning{}.</p>",
                                 report.result.waived.empty() ? "" : " that is not waived");
    }
}

void judge_check(const Report& report, Headline& headline) {
    const auto errors = report.count(Severity::error);
    const auto warnings = report.count(Severity::warning);
    if (!report.no_verdict.empty()) {
        headline.tone = "unknown";
        headline.title = "No verdict";
        headline.detail =
            Markup(R"(<p>{} <a href="#input">See the input.</a></p>)", sentence(report.no_verdict));
        return;
    }
    if (errors + warnings > 0) {
        headline.tone = errors > 0 ? "error" : "warning";
        headline.title = errors > 0 ? counted(errors, "error") + " found"
                                    : "No errors, " + counted(warnings, "warning");
    } else if (const auto gaps = report.result.verdicts.not_checked.size(); gaps > 0) {
        // Green would promise more than is known.
        headline.tone = "note";
        headline.title = "No errors or warnings in what could be checked";
        headline.detail =
            Markup(R"(<p><a href="#not-checked">{} could not judge everything.</a></p>)",
                   counted(gaps, "rule"));
    } else {
        headline.tone = "good";
        headline.title = "No errors or warnings";
    }
}

// What the title leaves out, and a reader who stops there must still know.
Markup reservations(const Report& report) {
    Markup markup;
    const auto waived_errors =
        std::ranges::count_if(report.result.waived, [](const engine::Waived& one) {
            return one.finding.severity == Severity::error;
        });
    if (waived_errors > 0) {
        markup.add(R"(<p><a href="#waived">Not counted: {}.</a></p>)",
                   counted(static_cast<std::size_t>(waived_errors), "waived error"));
    }
    const engine::Loaded& input = report.result.input;
    if (report.no_verdict.empty() && !input.unread().empty()) {
        markup.add(R"(<p><a href="#input">Part of the input {} read.</a></p>)",
                   input.is_partial() ? "could not be" : "was not");
    }
    return markup;
}

Headline headline_for(const Report& report) {
    Headline headline{.subject = subject_of(report), .detail = worst_findings(report)};
    if (report.result.change) {
        judge_change(report, headline);
    } else {
        judge_check(report, headline);
    }
    headline.detail += reservations(report);
    if (report.result.change || !report.result.is_empty()) {
        headline.figures = figures_of(report);
    }
    return headline;
}

void add_doubts(Page& page, const engine::Comparison& change) {
    Texts doubts;
    doubts.reserve(change.doubts.size());
    for (const auto& doubt : change.doubts) {
        doubts.push_back(describe(doubt));
    }
    page.add("Doubts", bullets(doubts),
             "While any of these remains, the change cannot be called safe.");
}

Markup list_input(const Report& report) {
    const engine::Loaded& input = report.result.input;
    Markup markup;
    const auto add = [&](std::string_view heading, std::vector<engine::Remark> remarks) {
        std::ranges::stable_partition(remarks, &engine::Remark::partial);
        Markup rows;
        std::size_t index = 0;
        for (const engine::Remark& remark : remarks) {
            rows.add(R"(<tr class="{}"><td class="half"><code>{}</code></td><td>{} {}</td></tr>)",
                     item_class(index++), describe_place(remark.file, remark.line),
                     prose(remark.text),
                     remark.partial ? badge("unknown", "could change the verdict") : Markup());
        }
        markup += table(Markup(R"(<th colspan="2">{}</th>)", heading), rows);
    };
    add("Not read", input.unread());
    add("Assumed", input.assumptions());
    std::map<std::string_view, std::vector<std::string_view>> read;
    for (const engine::Remark& remark : input.understood()) {
        if (!includes(read[remark.file], remark.text)) {
            read[remark.file].push_back(remark.text);
        }
    }
    Texts contents;
    contents.reserve(read.size());
    std::vector<engine::Remark> files;
    files.reserve(read.size());
    for (const auto& [file, parts] : read) {
        files.push_back({file, 0, contents.emplace_back(join(parts))});
    }
    add("Read", files);
    return markup;
}

} // namespace
} // namespace sanwise::cli::html

namespace sanwise::cli {

std::string render_html(const Report& report) {
    using namespace html;
    const auto& change = report.result.change;
    Page page(headline_for(report));
    // What decides the verdict comes first.
    const bool is_unsafe = change && change->verdict == engine::Verdict::unsafe;
    if (change && !is_unsafe) {
        add_doubts(page, *change);
    }
    page.add("Findings", list_findings(report), change ? "Only those that are new or worse." : "");
    if (is_unsafe) {
        add_doubts(page, *change);
    }
    page.add("Waived", list_waived(report));
    if (change) {
        add_effects(page, report);
    }
    if (change || !report.result.is_empty()) {
        add_fabrics(page, report);
        add_paths(page, report);
        page.add("Not checked", list_unchecked(report),
                 "The input does not let these rules judge everything. That is neither a pass nor "
                 "a failure.");
    }
    page.add("Input", list_input(report),
             report.site.empty() ? "" : fmt::format("With the site file {}.", report.site));
    return page.finish();
}

} // namespace sanwise::cli
