// The page of `learn`: each rule with its evidence.
#include "cli/html/page.hpp"
#include "cli/html/pages.hpp"
#include "cli/output.hpp"
#include "cli/render/evidence.hpp"
#include "engine/learning/learn.hpp"

namespace sanwise::cli::html {
namespace {

constexpr std::size_t witnesses_shown = 5;

Markup list_witnesses(std::string_view heading, const std::vector<kb::Evidence::Witness>& all) {
    const auto rows = [](std::span<const kb::Evidence::Witness> some) {
        Markup markup;
        for (const auto& [report, hosts] : some) {
            markup.add(R"(<div><b>{}</b> <span class="soft">{}</span></div> )", report,
                       names(split(hosts, ", "), 4));
        }
        return markup;
    };
    const auto shown = std::min(all.size(), witnesses_shown);
    auto body = all.empty() ? Markup("None.") : rows(std::span(all).first(shown));
    if (shown < all.size()) {
        body.add(R"(<details class="rest"><summary>and {} more</summary>{}</details>)",
                 all.size() - shown, rows(std::span(all).subspan(shown)));
    }
    return Markup("<div><h4>{}</h4>{}</div>", heading, body);
}

Markup describe_rule(const engine::LearnedRule& learned) {
    const rules::Rule& rule = learned.rule;
    const kb::Evidence& evidence = learned.evidence;
    const auto condition = rule.origin == "learned"
                               ? join(condition_lines(rule.id.document->text), "\n")
                               : std::string(trim(rule.written));
    return Markup(
        R"(<article class="card item"><header>{}<h3>{}</h3> <span class="soft">{}</span> <code class="aside">{}</code></header>)"
        R"(<div class="body"><pre>{}</pre><dl><dt>Explains</dt><dd>{}</dd> <dt>Held out</dt><dd>{}</dd> <dt>Category</dt><dd>{}</dd></dl></div>)"
        R"(<div class="body columns">{}{}</div></article>)",
        badge(rule.status == "accepted" ? "good" : "unknown", rule.status), rule.title,
        learned.outcome == "rediscovered" ? rule.origin + " rule rediscovered"
                                          : std::string(learned.outcome),
        rule.id.text, condition, explained_text(evidence), held_out_text(evidence.held_out),
        rule.category,
        list_witnesses("For: hosts that it flags and a report names", evidence.explained),
        list_witnesses("Against: hosts that it flags and the report does not name",
                       evidence.counter_examples));
}

} // namespace
} // namespace sanwise::cli::html

namespace sanwise::cli {

std::string render_html(const engine::Learned& learned) {
    using namespace html;
    Markup rules;
    Texts proposed;
    for (const engine::LearnedRule& each : learned.rules) {
        rules += describe_rule(each);
        if (each.rule.status == "proposed") {
            proposed.push_back(each.rule.id.text);
        }
    }
    Headline headline{fmt::format("Learning by the generator {}", learned.generator), "note",
                      counted(learned.rules.size(), "rule") + " learned"};
    if (learned.rules.empty()) {
        headline.tone = "unknown";
        headline.title = "No rule learned";
        headline.detail = Markup("<p>{}</p>", no_rule_learned);
    } else if (!proposed.empty()) {
        headline.detail =
            Markup("<p>To enforce: <code>sanwise rules accept {}</code></p>", join(proposed, " "));
    }
    headline.figures = {
        {std::to_string(learned.reports), learned.reports == 1 ? "report" : "reports"},
        {std::to_string(learned.sites), learned.sites == 1 ? "site" : "sites"},
        {std::to_string(learned.unexplained.size()), "unexplained"}};
    Markup unexplained;
    std::size_t index = 0;
    for (const engine::Report& report : learned.unexplained) {
        unexplained.add(R"(<tr class="{}"><th>{}</th><td>{}</td><td><code>{}</code></td></tr>)",
                        item_class(index++), report.id, report.problem, report.snapshot.string());
    }
    auto remarks = learned.remarks;
    for (const auto& warning : learned.warnings) {
        remarks.push_back("Read only in part: " + warning);
    }
    Page page(std::move(headline));
    page.add("Rules", rules.empty() ? rules : Markup(R"(<div class="list">{}</div>)", rules),
             "Held-out figures count hosts, at sites that were kept from the generator.");
    page.add("Unexplained",
             table(Markup("<th>Report</th><th>Problem</th><th>Snapshot</th>"), unexplained));
    page.add("Remarks", bullets(remarks));
    return page.finish();
}

} // namespace sanwise::cli
