// What a change does, host by host and command by command.
#include "cli/html/check.hpp"
#include "cli/html/rows.hpp"
#include "cli/output.hpp"
#include "cli/render/change.hpp"

#include <set>

namespace sanwise::cli::html {
namespace {

constexpr std::size_t hosts_shown = 20;
constexpr std::size_t commands_shown = 40;
constexpr std::size_t most_ends = 10'000; // an open default zone can have millions
constexpr std::size_t most_pips = 16;

// A dot for each path: kept, and then lost or gained.
Markup pips_of(const Access& access) {
    const auto [kept, most] = std::minmax(access.before, access.after);
    const auto dots = [](std::size_t count, std::string_view dot) {
        return join(std::vector(count, dot), "");
    };
    const bool gains = access.after > access.before;
    return most > most_pips
               ? Markup()
               : Markup(
                     R"(<span class="pips" aria-hidden="true">{}<span class="{}">{}</span></span>)",
                     dots(kept, "●"), gains ? "good" : "error",
                     dots(most - kept, gains ? "●" : "○"));
}

Markup outcome_of(const Access& access) {
    const auto tone = [&](std::string_view usual) { return access.expected ? "plain" : usual; };
    Markup markup;
    if (access.after < access.before) {
        markup = access.after == 0
                     ? badge(tone("error"), "loses every " + std::string(access.unit))
                     : badge(tone("warning"),
                             "loses " + counted(access.before - access.after, access.unit));
    } else if (access.after > access.before) {
        markup = badge("good", "gains " + counted(access.after - access.before, access.unit));
    }
    if (access.least < std::min(access.before, access.after)) {
        markup += badge(tone(access.least == 0 ? "error" : "warning"),
                        fmt::format("drops to {} midway", access.least));
    } else if (markup.empty()) {
        markup = badge("plain", fmt::format("as many {}s, but not all the same", access.unit));
    }
    return access.expected ? markup += badge("plain", "expected") : markup;
}

Markup list_ends(const Report& report, const ChangeKind& kind, std::string_view way) {
    const auto all = changes(report, kind, way);
    const auto listed = std::min(all.size(), most_ends);
    Markup items;
    for (std::size_t i = 0; i < listed; ++i) {
        items.add(R"(<li class="{}"><code>{} – {}</code> <span class="soft">{}</span></li>)",
                  item_class(i), all[i][1], all[i][2], all[i][0]);
    }
    return all.empty()
               ? items
               : Markup(
                     R"(<details class="list card"><summary><h3>{} {}</h3> <span class="aside">by WWPN{}</span></summary><ul class="rows">{}</ul></details>)",
                     counted(all.size(), kind.name), way,
                     listed < all.size() ? fmt::format("; the first {}, and JSON has all", listed)
                                         : "",
                     items);
}

Markup list_hosts(const Report& report) {
    const Snapshot& snapshot = report.result.input.snapshot;
    Markup rows;
    std::size_t index = 0;
    for (const Access& access : accesses(snapshot)) {
        rows.add(
            R"(<tr class="{}"><th>{}</th><td>{}</td><td class="number">{}</td><td class="number">{}</td><td class="tight">{}</td><td class="half">{}</td></tr>)",
            item_class(index++, hosts_shown), access.host, access.storage, access.before,
            access.after, pips_of(access), outcome_of(access));
    }
    auto markup = table(
        Markup(
            R"(<th>Host</th><th>Array</th><th class="number">Before</th><th class="number">After</th><th colspan="2">Paths</th>)"),
        rows);
    for (const ChangeKind& kind : {changed_paths, changed_pairs}) {
        markup.add("{}{}", list_ends(report, kind, "lost"), list_ends(report, kind, "gained"));
    }
    if (const auto pairs = bullets(unexplained_pairs(snapshot)); !pairs.empty()) {
        markup.add("<h3>Lost pairs that are not known to be logged in</h3>{}", pairs);
    }
    return markup;
}

using Line = std::pair<std::string_view, std::uint32_t>;
using Effects = std::map<Line, Markup>;

void add_steps(const Snapshot& snapshot, Effects& effects) {
    const Rows steps(snapshot, "change_step");
    const Rows pairs(snapshot, "change_pair");
    const Rows fabrics(snapshot, "fabric");
    // By step and way, how many pairs each description stands for.
    std::map<std::pair<Row, std::string_view>, std::map<std::string, std::size_t>> changed;
    for (Row row = 0; row < pairs.size(); ++row) {
        static const std::map<std::string_view, std::string_view> causes{
            {"staged", " (saved earlier)"},
            {"omitted", " (left out of the set)"},
            {"shared-alias", " (by a shared alias)"},
            {"default-zone", " (by the default zone)"}};
        const auto cause = causes.find(pairs.text("cause", row));
        ++changed[{pairs.cell("step", row), pairs.text("change", row)}][fmt::format(
            "{}{}{}{}", pairs.text("ends", row), cause == causes.end() ? "" : cause->second,
            pairs.cell("live", row) == no ? " (not logged in)" : "",
            pairs.cell("lasting", row) == no ? " (until a later command)" : "")];
    }
    for (Row step = 0; step < steps.size(); ++step) {
        Markup& effect = effects[steps.place(step)];
        effect.add("<p>changes what {} enforces</p> ", fabrics.id(steps.cell("fabric", step)));
        for (const auto& [way, tone, verb] :
             {std::array{"lost", "error", "loses "}, {"gained", "good", "gains "}}) {
            Texts ends;
            std::size_t total = 0;
            for (const auto& [description, count] : changed[{step, way}]) {
                ends.push_back(count == 1 ? description
                                          : fmt::format("{} × {}", description, count));
                total += count;
            }
            if (total > 0) {
                effect.add("<div>{}{}</div> ", badge(tone, verb + counted(total, "pair")),
                           names(ends, 3));
            }
        }
    }
}

Effects effects_by_line(const Report& report) {
    const Snapshot& snapshot = report.result.input.snapshot;
    Effects effects;
    add_steps(snapshot, effects);
    const Rows events(snapshot, "change_event");
    for (Row row = 0; row < events.size(); ++row) {
        if (const auto detail = events.text("detail", row); !detail.empty()) {
            effects[events.place(row)].add("<p>{}</p> ", prose(detail));
        }
    }
    for (const engine::Doubt& doubt : report.result.change->doubts) {
        effects[{doubt.file, doubt.line}].add(R"(<p class="unknown toned">{}</p> )",
                                              prose(doubt.text));
    }
    const auto& findings = report.result.verdicts.findings;
    std::set<std::pair<Line, const rules::Rule*>> linked;
    for (Mark mark = 0; mark < findings.size(); ++mark) {
        if (const Line line{findings[mark].file, findings[mark].line};
            linked.emplace(line, findings[mark].rule).second) {
            effects[line] += badge_of(report, mark);
        }
    }
    return effects;
}

Markup describe_outcome(std::string_view outcome, bool has_effects) {
    if (is_one_of(outcome, {"refused", "unknown"})) {
        return badge(outcome == "refused" ? "error" : "unknown", outcome);
    }
    static const std::map<std::string_view, std::string_view> words{
        {"edit", "edits the zone database"},
        {"accepted", "accepted"},
        {"passed", "changes no zoning"},
        {"declined", "answered with no"},
        {"repeat", "changes nothing"}};
    return outcome == "accepted" && has_effects
               ? Markup()
               : Markup(R"(<p class="soft">{}</p> )", words.at(outcome));
}

Markup list_scripts(const Report& report) {
    const Snapshot& snapshot = report.result.input.snapshot;
    const Rows commands(snapshot, "change_command");
    const Rows requests(snapshot, "run_request");
    auto effects = effects_by_line(report);
    Markup markup;
    std::set<std::string_view> listed;
    for (Row request = 0; request < requests.size(); ++request) {
        const auto script = requests.text("value", request);
        if (requests.text("kind", request) != "script" || !listed.insert(script).second) {
            continue;
        }
        Markup rows;
        std::size_t quiet = 0;
        std::size_t telling = 0;
        for (Row row = 0; row < commands.size(); ++row) {
            if (const Line line = commands.place(row); line.first == script) {
                // Commands that share a line have their effects after the last of them.
                const Markup effect = commands.place(row + 1) == line ? Markup() : effects[line];
                rows.add(
                    R"(<tr class="{}"><td class="number soft">{}</td><td class="half"><code>{}</code></td><td>{}{}</td></tr>)",
                    item_class(effect.empty() ? quiet++ : telling++, commands_shown), line.second,
                    commands.text("text", row),
                    describe_outcome(commands.text("outcome", row), !effect.empty()), effect);
            }
        }
        markup += table(Markup(R"(<th class="number">Line</th><th>{}</th><th>Effect</th>)", script),
                        rows);
    }
    return markup;
}

Markup list_fixed(const Report& report) {
    Markup rows;
    std::size_t index = 0;
    for (const rules::Finding& finding : report.result.change->fixed) {
        rows.add(
            R"(<tr class="{}"><td>{}</td><td class="number"><code class="soft">{}</code></td></tr>)",
            item_class(index++), statement_of(finding), finding.rule->id.text);
    }
    return table(Markup(R"(<th>No longer so</th><th class="number">Rule</th>)"), rows);
}

} // namespace

void add_effects(Page& page, const Report& report) {
    page.add("Hosts", list_hosts(report),
             "Every host whose paths change, with the greatest losses first. A path joins "
             "logged-in ports; a pair is any two that zoning permits.");
    page.add("Script", list_scripts(report));
    page.add("Fixed", list_fixed(report));
}

} // namespace sanwise::cli::html
