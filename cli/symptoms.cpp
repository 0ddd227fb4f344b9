// sanwise symptoms
#include "cli/render/symptoms.hpp"
#include "cli/html/pages.hpp"
#include "cli/knowledge.hpp"
#include "cli/monitoring.hpp"
#include "cli/output.hpp"
#include "cli/render/json_writer.hpp"
#include "cli/render/paragraphs.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

kb::IncidentFilter filter_of(const Arguments& arguments, Texts other_options = {}) {
    other_options.insert(other_options.end(), {"since", "until", "component"});
    allow_options(arguments, symptoms_command(), other_options);
    return engine::incident_filter(arguments.value("since"), arguments.value("until"),
                                   arguments.value("component"));
}

std::string show_list(const Arguments& arguments, const Texts& words) {
    const auto filter = filter_of(arguments);
    const auto workspace = arguments.workspace();
    const auto list =
        words.empty()
            ? engine::list_symptoms(workspace, filter)
            : engine::SymptomList{engine::search_symptoms(workspace, join(words, " "), filter)};
    return arguments.format() == "json" ? render_symptoms_json(list) : render_symptoms_text(list);
}

std::string show_top(const Arguments& arguments) {
    constexpr std::uint32_t usual_count = 10;
    const bool html = arguments.format() == "html";
    const auto top = engine::top_symptoms(arguments.workspace(), filter_of(arguments, {"top"}),
                                          count_of(arguments, "top", usual_count), html);
    if (html) {
        Texts filters;
        for (const std::string option : {"since", "until", "component"}) {
            if (arguments.has(option)) {
                filters.push_back(fmt::format("{} {}", option, arguments.value(option)));
            }
        }
        return render_html(top, join(filters));
    }
    return arguments.format() == "json" ? render_top_json(top) : render_top_text(top);
}

std::string show_histories(const Arguments& arguments,
                           const std::vector<engine::SymptomHistory>& histories) {
    return arguments.format() == "json" ? render_histories_json(histories)
                                        : render_histories_text(histories);
}

std::string edit_or_merge(const Arguments& arguments, const Texts& names, bool merge) {
    allow_options(arguments, symptoms_command(), {"cause", "fix", "accept"});
    const auto given = [&](const std::string& option) {
        return arguments.has(option) ? std::optional(arguments.value(option)) : std::nullopt;
    };
    const kb::SymptomEdit edit{given("cause"), given("fix"), arguments.has("accept")};
    if (!merge && (names.size() > 1 || (!edit.cause && !edit.fix && !edit.accept))) {
        throw Error("`sanwise symptoms edit` needs one symptom, and --cause, --fix or --accept");
    }
    const auto workspace = arguments.workspace();
    check_output(arguments, workspace.knowledge_base());
    const auto symptom = merge ? engine::merge_symptoms(workspace, names, edit)
                               : engine::edit_symptom(workspace, names[0], edit);
    return arguments.format() == "json" ? render_symptoms_json({{symptom}})
                                        : render_histories_text({{symptom}});
}

std::string forget_named(const Arguments& arguments, const Texts& names) {
    allow_options(arguments, symptoms_command(), {"incident", "baseline"});
    std::vector<kb::Id> incidents;
    for (const auto& given : arguments.list("incident")) {
        const auto id = parse_integer<kb::Id>(given);
        if (!id) {
            throw Error(fmt::format("--incident takes an incident's number, not `{}`", given));
        }
        incidents.push_back(*id);
    }
    const auto baselines = arguments.values("baseline");
    // `forget 3 --incident 7` could be meant as one incident of symptom 3.
    if (names.empty() == (incidents.empty() && baselines.empty())) {
        throw Error("`sanwise symptoms forget` needs either symptoms, or --incident or --baseline");
    }
    const auto workspace = arguments.workspace();
    check_output(arguments, workspace.knowledge_base());
    const auto symptoms = engine::forget(workspace, names, incidents, baselines);
    if (arguments.format() == "json") {
        JsonWriter json;
        json.object([&] {
            json.key("symptoms").records(symptoms, [&](auto& each) { write_symptom(json, each); });
            json.key("incidents").texts(incidents).key("baselines").texts(baselines);
        });
        return json.take();
    }
    std::string text;
    for (const kb::Symptom& symptom : symptoms) {
        text += fmt::format("Forgot symptom {} and its {}: {}\n", symptom.id,
                            counted(symptom.seen, "incident"), one_line(symptom.cause));
    }
    for (const kb::Id incident : incidents) {
        text += fmt::format("Forgot incident {}.\n", incident);
    }
    for (const auto& name : baselines) {
        text += fmt::format("Forgot baseline {}.\n", one_line(name));
    }
    return printable(text);
}

std::string symptoms_result(const Arguments& arguments) {
    const auto action =
        arguments.subcommand({"list", "show", "search", "top", "edit", "merge", "forget"});
    const Texts operands(arguments.operands().begin() + 1, arguments.operands().end());
    if (arguments.format() == "html" && action != "top") {
        throw Error("--format html is only for `sanwise symptoms top`");
    }
    if (action == "forget") {
        return forget_named(arguments, operands);
    }
    if (action == "list" || action == "top") {
        if (!operands.empty()) {
            throw Error(fmt::format("`sanwise symptoms {}` takes only options, not `{}`", action,
                                    operands[0]));
        }
        return action == "top" ? show_top(arguments) : show_list(arguments, {});
    }
    if (operands.empty()) {
        throw Error(fmt::format("`sanwise symptoms {}` needs {}", action,
                                action == "search" ? "words" : "a symptom's id or cause"));
    }
    if (action == "search") {
        return show_list(arguments, operands);
    }
    if (action == "show") {
        return show_histories(arguments, engine::symptom_histories(arguments.workspace(), operands,
                                                                   filter_of(arguments)));
    }
    return edit_or_merge(arguments, operands, action == "merge");
}

ExitCode run_symptoms(const Arguments& arguments) {
    static_cast<void>(arguments.format());
    deliver(arguments, symptoms_result(arguments));
    return clean;
}

} // namespace

Command symptoms_command() {
    return {"symptoms",
            "List, search, rank and tend the recorded symptoms",
            R"(  sanwise symptoms list               every symptom, and the stored baselines
  sanwise symptoms show ID...         its cause, fix and incidents
  sanwise symptoms search WORD...     by the words of causes, fixes, markers and victims
  sanwise symptoms top                what recurs most, and what costs most time
  sanwise symptoms edit ID            change its --cause or --fix, or --accept it
  sanwise symptoms merge ID ID...     move the incidents of the others to the first
  sanwise symptoms forget ID...       delete it, or only an --incident or a --baseline

A symptom's cause can stand for its ID.
)",
            R"(  sanwise symptoms top --since 90d
  sanwise symptoms search slow drain
  sanwise symptoms list --component 'esx*'
  sanwise symptoms edit 3 --fix 'Replace the SFP, then clean the cable'
)",
            {"text", "json", "html"},
            {{"since", "DATE", "count only incidents from DATE on: 2024-03-01, or an age: 30d"},
             {"until", "DATE", "count only incidents up to the end of DATE"},
             {"component", "NAME",
              "count only incidents that NAME (or a wildcard) marked, or was a victim of"},
             {"top", "N", "with top, how many to list (default: 10)"},
             {"cause", "TEXT", "with edit or merge, the new cause"},
             {"fix", "TEXT", "with edit or merge, the new fix"},
             {"accept", nullptr, "with edit or merge, accept a proposed symptom"},
             {"incident", "ID", "with forget, one incident", true},
             {"baseline", "NAME", "with forget, a stored baseline", true}},
            run_symptoms};
}

} // namespace sanwise::cli
