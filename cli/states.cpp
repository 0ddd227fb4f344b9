// sanwise states
#include "cli/html/pages.hpp"
#include "cli/monitoring.hpp"
#include "cli/output.hpp"
#include "cli/render/monitoring.hpp"
#include "cli/render/recall.hpp"

#include <sanwise/text.hpp>

namespace sanwise::cli {
namespace {

ExitCode run_states(const Arguments& arguments) {
    const auto format = arguments.format();
    const std::string name(trim_cell(arguments.value("save")));
    if (arguments.has("save") && name.empty()) {
        throw Error("--save takes a name for the baseline");
    }
    const auto options = history_options(arguments);
    const auto workspace = arguments.workspace();
    check_output(arguments, workspace.knowledge_base());
    const auto states = engine::find_states(workspace, options, method_of(arguments),
                                            count_of(arguments, "max-states", 0));
    const auto saved = name.empty()
                           ? std::nullopt
                           : std::optional(engine::save_states(workspace, options, states, name));
    if (format == "json") {
        return finish(arguments, states.history,
                      saved ? render_json(states, *saved) : render_json(states));
    }
    return finish(arguments, states.history,
                  format == "html" ? render_html(states, saved ? describe_saved(*saved) : Texts())
                                   : render_text(states) + (saved ? render_text(*saved) : ""));
}

} // namespace

Command states_command() {
    return {
        "states",
        "Find the distinct states in monitoring data, and what marks them",
        "  sanwise states METRICS... [OPTIONS]\n\nMETRICS is a CSV with a time column, or the "
        "output of iostat, sadf, perfmon, esxtop or Prometheus.\n",
        R"(  sanwise states week.csv
  sanwise states week.csv --slo 'db/latency > 20' --max-states 6 --save march
  sanwise states week.csv --annotation incident --method cart --format json
)",
        {"text", "json", "html"},
        with_monitoring_options(
            {{"max-states", "N", "at most N states (default: the method chooses)"},
             {"save", "NAME",
              "store the healthy states as this baseline, and propose the others as symptoms"}}),
        run_states};
}

} // namespace sanwise::cli
