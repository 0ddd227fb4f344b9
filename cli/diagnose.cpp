// sanwise diagnose
#include "cli/html/pages.hpp"
#include "cli/incident_setting.hpp"
#include "cli/monitoring.hpp"
#include "cli/render/monitoring.hpp"
#include "engine/health/trace.hpp"

namespace sanwise::cli {
namespace {

engine::Diagnosis diagnosis_for(const Arguments& arguments) {
    const auto workspace = arguments.workspace();
    const auto named = arguments.values("config");
    if (named.empty()) {
        return engine::diagnose(workspace, history_options(arguments), method_of(arguments),
                                arguments.value("affected"), arguments.value("graph"));
    }
    const engine::InputOptions inputs{{named.begin(), named.end()}, arguments.value("encoding")};
    const auto site = arguments.site(inputs.paths);
    auto config = engine::load(workspace, engine::gather_files(workspace, inputs, site), site,
                               inputs.encoding);
    vet_config(config);
    return engine::trace(workspace, history_options(arguments), method_of(arguments),
                         arguments.value("affected"), arguments.value("graph"), std::move(config),
                         site);
}

ExitCode run_diagnose(const Arguments& arguments) {
    const bool json = arguments.format() == "json";
    const auto top = count_of(arguments, "top", json ? missing : 10);
    const auto diagnosis = diagnosis_for(arguments);
    return finish(arguments, diagnosis.history,
                  json ? render_json(diagnosis, top)
                       : (arguments.format() == "html" ? render_html(diagnosis, top)
                                                       : render_text(diagnosis, top)));
}

} // namespace

Command diagnose_command() {
    return {
        "diagnose",
        "Name the likely cause of a failure from monitoring data",
        "  sanwise diagnose METRICS... [OPTIONS]\n\nWithout --failure, --slo or --annotation, "
        "the failure is detected.\n",
        R"(  sanwise diagnose iostat.txt
  sanwise diagnose counters.log --config captures/
  sanwise diagnose night.csv --failure 02:10..02:40 --healthy last-week.csv
  sanwise diagnose night.csv --slo 'db/latency > 20' --graph graph.csv --affected db/latency
)",
        {"text", "json", "html"},
        with_monitoring_options(
            {{"affected", "METRIC", "the metric that suffered"},
             {"config", "INPUT", "the SAN's captures, to name one source and its victims", true},
             {"graph", "FILE", "a CSV of from,to: component `from` depends on `to`"},
             {"top", "N", "how many metrics and components to list (default: 10; all in JSON)"}}),
        run_diagnose};
}

} // namespace sanwise::cli
