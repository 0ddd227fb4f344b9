// sanwise recall
#include "cli/render/recall.hpp"

#include "cli/html/pages.hpp"
#include "cli/monitoring.hpp"

namespace sanwise::cli {
namespace {

ExitCode run_recall(const Arguments& arguments) {
    const auto format = arguments.format();
    const auto result =
        engine::recall(arguments.workspace(), history_options(arguments), arguments.value("graph"),
                       {.method = method_of(arguments), .top = count_of(arguments, "top", 5)});
    return finish(arguments, result.history,
                  format == "json"
                      ? render_json(result)
                      : (format == "html" ? render_html(result) : render_text(result)));
}

} // namespace

Command recall_command() {
    return {
        "recall",
        "Say whether a failure has happened before, and what fixed it",
        "  sanwise recall METRICS... [OPTIONS]\n\nWithout --failure, --slo or --annotation, the "
        "failure is detected. Data without healthy rows\nare compared with the nearest healthy "
        "state that `states --save` has stored.\n",
        R"(  sanwise recall tonight.csv
  sanwise recall tonight.csv --slo 'db/latency > 20' --graph graph.csv
)",
        {"text", "json", "html"},
        with_monitoring_options(
            {{"graph", "FILE", "a CSV of from,to: component `from` depends on `to`"},
             {"top", "N", "how many symptoms to list (default: 5)"}}),
        run_recall};
}

} // namespace sanwise::cli
