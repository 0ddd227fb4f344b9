#include "cli/html/findings.hpp"

#include "cli/output.hpp"
#include "cli/render/groups.hpp"
#include "cli/render/paragraphs.hpp"

#include <span>

namespace sanwise::cli::html {
namespace {

using rules::Finding;

constexpr std::size_t findings_shown = 5;
constexpr std::size_t findings_unfolded = 30; // past that many, only the worst start unfolded

Markup evidence_of(const Finding& finding, SourceLines& lines) {
    if (finding.file.empty()) {
        return {};
    }
    const auto quote = lines.quote(finding.file, finding.line);
    return Markup(R"(<div class="quote">{} <span class="soft">{}</span></div>)",
                  quote.empty() ? Markup() : Markup("<pre>{}</pre>", quote),
                  describe_place(finding.file, finding.line));
}

Markup list_group(const Report& report, std::span<const Finding> group, SourceLines& lines) {
    const auto& all = report.result.verdicts.findings;
    const Finding& first = group.front();
    const bool one_fix =
        std::ranges::all_of(group, [&](const Finding& other) { return other.fix == first.fix; });
    Markup items;
    for (const Finding& finding : group) {
        const bool only_itself =
            finding.affects.size() == 1 && report.affected(finding)[0] == finding.entity;
        items.add("\n<li id=\"{}\" class=\"{}\"><p>{} {}</p><dl>{}{}{}</dl></li>",
                  link_to(&finding - all.data()).substr(1),
                  item_class(&finding - group.data(), findings_shown), statement_of(finding),
                  finding.status == "worse" ? badge("plain", "worse than before") : Markup(),
                  term("Evidence", evidence_of(finding, lines)),
                  term("Affects", only_itself ? Markup() : names(finding.affects)),
                  term("Fix", one_fix ? Markup() : prose(finding.fix)));
    }
    auto advice = term("Fix", one_fix ? prose(first.fix) : Markup());
    advice += term("Why", prose(join(split(first.rule->reason), " ")));
    const auto severity = name_of(first.severity);
    const bool unfolded =
        first.severity == all[0].severity ||
        (first.severity == rules::Severity::warning && all.size() <= findings_unfolded);
    return Markup(
        R"(<details class="list card" data-severity="{}" {}><summary>{}<h3>{}</h3> <span class="soft">{}</span> <code class="aside">{}</code></summary><ul class="rows">{}</ul>{}</details>)",
        severity, unfolded ? "open" : "", badge(severity, severity), first.rule->title,
        group.size() > 1 ? fmt::format("× {}", group.size()) : "", first.rule->id.text, items,
        advice.empty() ? advice : Markup(R"(<dl class="body advice">{}</dl>)", advice));
}

} // namespace

std::string_view tone_of(const Report& report, Mark mark) {
    return mark == unmarked ? "plain" : name_of(report.result.verdicts.findings[mark].severity);
}

std::string link_to(Mark mark) {
    return fmt::format("#finding-{}", mark + 1);
}

Markup badge_of(const Report& report, Mark mark) {
    return mark == unmarked
               ? Markup()
               : Markup(R"(<a class="badge {0}" href="{1}">{0}: {2}</a> )", tone_of(report, mark),
                        link_to(mark), report.result.verdicts.findings[mark].rule->id.text);
}

Markup statement_of(const Finding& finding) {
    return Markup(R"(<span class="entity">{}</span> {})", finding.entity,
                  prose(message_after_entity(finding)));
}

Markup list_findings(const Report& report) {
    if (report.result.verdicts.findings.empty()) {
        return {};
    }
    Markup markup(R"(<div class="filters control" role="group" aria-label="Severities shown">)");
    using enum rules::Severity;
    for (const auto severity : {error, warning, note}) {
        if (const auto count = report.count(severity); count > 0) {
            markup.add(
                R"(<label class="{0}"><input type="checkbox" value="{0}" checked>{1}</label>)",
                name_of(severity), counted(count, name_of(severity)));
        }
    }
    markup.add("</div>");
    SourceLines lines(report.result.input.files);
    for (const auto group : group_by_rule(report.result.verdicts.findings)) {
        markup += list_group(report, group, lines);
    }
    return markup;
}

Markup list_waived(const Report& report) {
    Markup rows;
    std::size_t index = 0;
    for (const auto& [finding, waiver] : report.result.waived) {
        rows.add(
            R"(<tr class="{}"><td class="half"><p>{}</p><p>{}<code class="soft">{}</code></p></td><td>{}</td><td>{}</td><td class="number">{}</td></tr>)",
            item_class(index++), statement_of(finding),
            badge(name_of(finding.severity), name_of(finding.severity)), finding.rule->id.text,
            waiver.reason, waiver.owner, waiver.expires);
    }
    return table(
        Markup(R"(<th>Finding</th><th>Reason</th><th>Owner</th><th class="number">Until</th>)"),
        rows);
}

Markup list_unchecked(const Report& report) {
    const auto wanted = wanted_captures(report);
    // The command that lets most be checked comes first.
    std::multimap<std::size_t, std::string_view, std::greater<>> by_worth;
    for (const auto& [command, capture] : wanted) {
        by_worth.emplace(capture.rules.size(), command);
    }
    Markup commands;
    std::size_t index = 0;
    for (const auto& [worth, command] : by_worth) {
        const WantedCapture& capture = wanted.at(command);
        commands.add(
            R"(<tr class="{}"><td class="half"><code>{}</code><div class="soft">{}</div></td><td>{}</td></tr>)",
            item_class(index++, findings_shown), command, names(capture.scopes, 4),
            names(capture.rules, 4));
    }
    auto markup = table(Markup("<th>Capture</th><th>To check</th>"), commands);

    const auto& gaps = report.result.verdicts.not_checked;
    Markup items;
    for (const auto& gap : gaps) {
        items.add(
            R"(<li class="item"><p><b>{}</b> <code class="soft">{}</code></p><dl>{}{}</dl></li>)",
            gap.rule->title, gap.rule->id.text, term("Because", prose(gap.reason)),
            term(
                "Such as",
                names(std::span(gap.entities).first(std::min<std::size_t>(gap.entities.size(), 10)),
                      3)));
    }
    if (!gaps.empty()) {
        markup.add(
            R"(<details class="list card" {}><summary><h3>{} not checked, or not everywhere</h3><span class="aside"></span></summary><ul class="rows">{}</ul></details>)",
            commands.empty() ? "open" : "", counted(gaps.size(), "rule"), items);
    }
    return markup;
}

} // namespace sanwise::cli::html
