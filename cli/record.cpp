// sanwise record
#include "cli/incident_setting.hpp"
#include "cli/monitoring.hpp"
#include "cli/output.hpp"
#include "cli/render/recall.hpp"

#include <sanwise/text.hpp>

namespace sanwise::cli {
namespace {

ExitCode run_record(const Arguments& arguments) {
    const bool json = arguments.format() == "json";
    if (trim_cell(arguments.value("cause")).empty()) {
        throw Error("say what caused the incident, with --cause TEXT");
    }
    const auto options = history_options(arguments);
    const auto workspace = arguments.workspace();
    check_output(arguments, workspace.knowledge_base());
    // Were this in bare braces below, g++ 12 would free it twice when the setting is refused.
    const kb::Diagnosed diagnosed{arguments.value("cause"), arguments.value("fix")};
    const auto result = engine::record_incident(workspace, options,
                                                {diagnosed, incident_setting(arguments, workspace),
                                                 method_of(arguments), arguments.value("graph")});
    return finish(arguments, result.history, json ? render_json(result) : render_text(result));
}

} // namespace

Command record_command() {
    return {
        "record",
        "Store an incident with its cause and fix, so that `recall` knows it",
        "  sanwise record METRICS... --cause TEXT [OPTIONS]\n\nIncidents with the same cause "
        "make one symptom. Without --failure, --slo or --annotation, the\nfailure is "
        "detected.\n",
        R"(  sanwise record night.csv --failure 02:10..02:40 --cause 'Write cache off' --fix 'Replace the battery'
  sanwise record night.csv --cause 'Link resets' --config captures/ --victim host:db07
)",
        {"text", "json"},
        with_monitoring_options(
            {{"cause", "TEXT", "what caused it"},
             {"fix", "TEXT", "what ended it"},
             {"graph", "FILE", "a CSV of from,to: component `from` depends on `to`"},
             {"config", "INPUT", "the SAN's configuration at the time, for `learn`", true},
             {"victim", "ENTITY", "what suffered in it, such as host:db07", true}}),
        run_record};
}

} // namespace sanwise::cli
