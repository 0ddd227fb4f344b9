// Findings for people, in the manner of a compiler's.
#include "cli/output.hpp"
#include "cli/render/groups.hpp"
#include "cli/render/paragraphs.hpp"
#include "cli/render/report.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

using rules::Finding;

constexpr std::size_t findings_in_full = 5;
constexpr std::size_t notes_in_full = 3;
constexpr std::size_t names_listed = 6;
constexpr std::size_t lacks_listed = 5;
constexpr std::size_t remarks_listed = 20;

template <class Item>
std::string some_of(const std::vector<Item>& items, bool show_all) {
    const auto shown = show_all ? items.size() : std::min(items.size(), names_listed);
    return join(std::span(items).first(shown)) +
           (shown < items.size() ? fmt::format(" and {} more", items.size() - shown) : "");
}

std::string render_finding(const Finding& finding, SourceLines& lines, bool with_fix,
                           bool show_all) {
    const auto message = message_after_entity(finding);
    auto text = wrapped("  ", fmt::format("{}{} {}{}", finding.entity,
                                          message == finding.message ? ":" : "", message,
                                          finding.status == "worse" ? " (worse than before)" : ""));
    text += lines.cite(finding.file, finding.line);
    if (!finding.affects.empty()) {
        text += wrapped("    affects: ", some_of(finding.affects, show_all));
    }
    return with_fix && !finding.fix.empty() ? text + wrapped("    fix: ", finding.fix) : text;
}

std::string render_group(std::span<const Finding> group, SourceLines& lines, bool show_all) {
    const Finding& first = group.front();
    const auto limit = first.severity == rules::Severity::note ? notes_in_full : findings_in_full;
    const auto shown =
        show_all || group.size() == limit + 1 ? group.size() : std::min(group.size(), limit);
    const bool one_fix = std::all_of(group.begin(), group.end(),
                                     [&](const Finding& other) { return other.fix == first.fix; });
    auto text =
        fmt::format("{}[{}]: {}{}\n", name_of(first.severity), first.rule->id.text,
                    first.rule->title, group.size() > 1 ? fmt::format(" ({})", group.size()) : "");
    for (const Finding& finding : group.first(shown)) {
        text += render_finding(finding, lines, !one_fix || group.size() == 1, show_all);
    }
    if (shown < group.size()) {
        std::vector<std::string> others;
        for (const Finding& finding : group.subspan(shown)) {
            others.push_back(finding.entity == first.entity ? fmt::format("line {}", finding.line)
                                                            : finding.entity);
        }
        text += wrapped("  also: ", some_of(others, false) + " (--all shows each)");
    }
    if (one_fix && group.size() > 1 && !first.fix.empty()) {
        text += wrapped("  fix: ", first.fix);
    }
    return text + "\n";
}

// One thing that is missing: in full, and with only the number of rules that need it.
struct Lack {
    std::size_t rules;
    std::string full;
    std::string brief;
};

std::vector<Lack> lacks_of(const Report& report) {
    std::vector<Lack> lacks;
    for (const auto& [command, wanted] : wanted_captures(report)) {
        const std::vector scopes(wanted.scopes.begin(), wanted.scopes.end());
        const auto what = fmt::format("`{}`{}{}", command, scopes.empty() ? "" : " in ",
                                      some_of(scopes, report.show_all));
        const auto rules = wanted.rules.size();
        lacks.push_back(
            {rules, wrapped("  ", "capture " + what) + wrapped("    for: ", join(wanted.rules)),
             wrapped(fmt::format("{:4} {} ", rules, rules == 1 ? "needs" : "need "), what)});
    }
    std::ranges::stable_sort(lacks, std::greater(), &Lack::rules);
    for (const auto& gap : report.result.verdicts.not_checked) {
        if (gap.captures.empty()) {
            const auto text = wrapped("  ", fmt::format("{}: {}", gap.rule->id.text, gap.reason));
            lacks.push_back({1, text, text});
        }
    }
    return lacks;
}

std::string render_unchecked(const Report& report) {
    const auto lacks = lacks_of(report);
    if (lacks.empty()) {
        return "";
    }
    const bool in_full = report.show_all || lacks.size() <= lacks_listed;
    auto text = fmt::format("Not checked, or not everywhere ({}):\n",
                            counted(report.result.verdicts.not_checked.size(), "rule"));
    for (const Lack& lack : std::span(lacks).first(in_full ? lacks.size() : lacks_listed)) {
        text += in_full ? lack.full : lack.brief;
    }
    return text + (in_full ? "\n"
                           : fmt::format("  and {}; --all lists each, with its rules\n\n",
                                         counted(lacks.size() - lacks_listed, "more gap")));
}

std::string render_summary(const Report& report) {
    const auto& result = report.result;
    const auto unchecked = result.verdicts.not_checked.size();
    const Table* fabrics = result.input.snapshot.find("fabric");
    return fmt::format("{}, {}, {}{}. {} of {} checked in full.{}\n",
                       counted(report.count(rules::Severity::error), "error"),
                       counted(report.count(rules::Severity::warning), "warning"),
                       counted(report.count(rules::Severity::note), "note"),
                       fabrics == nullptr ? "" : " in " + counted(fabrics->size(), "fabric"),
                       result.rules.size() - unchecked, counted(result.rules.size(), "rule"),
                       report.site.empty() ? "" : fmt::format(" Site file: {}.", report.site));
}

std::string render_paragraph(std::string_view heading, std::vector<engine::Remark> remarks,
                             std::size_t limit) {
    std::stable_partition(remarks.begin(), remarks.end(),
                          [](const engine::Remark& remark) { return remark.partial; });
    std::string text = remarks.empty() ? "" : fmt::format("{}:\n", heading);
    for (const auto& remark : std::span(remarks).first(std::min(limit, remarks.size()))) {
        text += wrapped("  ", remark.file.empty()
                                  ? std::string(remark.text)
                                  : fmt::format("{}: {}", describe_place(remark.file, remark.line),
                                                remark.text));
    }
    return remarks.size() > limit ? text + fmt::format("  and {} more\n", remarks.size() - limit)
                                  : text;
}

} // namespace

std::string render_remarks(const engine::Loaded& loaded, bool show_all) {
    const auto limit = show_all ? std::numeric_limits<std::size_t>::max() : remarks_listed;
    std::string text;
    for (const auto& paragraph : {render_paragraph("Not read", loaded.unread(), limit),
                                  render_paragraph("Assumed", loaded.assumptions(), limit)}) {
        text += paragraph.empty() ? "" : paragraph + "\n";
    }
    return text;
}

std::string explain_failure(const engine::Loaded& loaded, std::string_view headline) {
    auto remarks = loaded.unread();
    if (loaded.is_partial()) {
        std::erase_if(remarks, [](const engine::Remark& remark) { return !remark.partial; });
    }
    const auto text = render_paragraph(headline, remarks, notes_in_full);
    return std::string(text.empty() ? headline : trim(text));
}

std::string explain_unchecked(const rules::NotChecked& gap) {
    std::set<std::string_view> commands;
    for (const auto& capture : gap.captures) {
        commands.insert(capture.command);
    }
    return commands.empty() ? gap.reason
                            : fmt::format("{}; capture `{}`", gap.reason, join(commands, "`, `"));
}

std::string render_text(const Report& report) {
    const engine::Loaded& input = report.result.input;
    if (input.understood().empty() && !report.result.change) {
        return printable(render_remarks(input, report.show_all));
    }
    SourceLines lines(input.files);
    std::string text;
    for (const auto group : group_by_rule(report.result.verdicts.findings)) {
        text += render_group(group, lines, report.show_all);
    }
    text += render_waived(report);
    if (report.result.change) {
        // What the capture leaves unchecked is the plain check's subject.
        return printable(text + render_effects(report) + render_remarks(input, report.show_all) +
                         (report.show_all ? render_unchecked(report) : "") +
                         render_verdict(report));
    }
    return printable(text + render_remarks(input, report.show_all) + render_unchecked(report) +
                     render_summary(report));
}

} // namespace sanwise::cli
