// sanwise states
#include "cli/html/pages.hpp"
#include "cli/monitoring.hpp"
#include "cli/render/monitoring.hpp"

namespace sanwise::cli {
namespace {

ExitCode run_states(const Arguments& arguments) {
    const bool json = arguments.format() == "json";
    const auto states =
        engine::find_states(arguments.workspace(), history_options(arguments), method_of(arguments),
                            count_of(arguments, "max-states", 0));
    return finish(arguments, states.history,
                  json
                      ? render_json(states)
                      : (arguments.format() == "html" ? render_html(states) : render_text(states)));
}

} // namespace

Command states_command() {
    return {"states",
            "Find the distinct states in monitoring data, and what marks them",
            "  sanwise states METRICS... [OPTIONS]\n\nMETRICS is a CSV with a time column, or the "
            "output of iostat, sadf, perfmon, esxtop or Prometheus.\n",
            R"(  sanwise states week.csv
  sanwise states week.csv --slo 'db/latency > 20' --max-states 6
  sanwise states week.csv --annotation incident --method cart --format json
)",
            {"text", "json", "html"},
            with_monitoring_options(
                {{"max-states", "N", "at most N states (default: the method chooses)"}}),
            run_states};
}

} // namespace sanwise::cli
