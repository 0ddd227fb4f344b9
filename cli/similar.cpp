// sanwise similar
#include "cli/monitoring.hpp"
#include "cli/render/monitoring.hpp"
#include "support/error.hpp"

namespace sanwise::cli {
namespace {

ExitCode run_similar(const Arguments& arguments) {
    const bool json = arguments.format() == "json";
    const auto options = history_options(arguments);
    if (!arguments.has("at")) {
        throw Error("`sanwise similar` needs --at TIME or --at FROM..TO");
    }
    const auto top = count_of(arguments, "top", 10);
    const auto similar = engine::find_similar(arguments.workspace(), options, method_of(arguments),
                                              arguments.values("at"), top);
    return finish(arguments, similar.history,
                  json ? render_json(similar) : render_text(similar, top));
}

} // namespace

Command similar_command() {
    return {"similar",
            "Find the past rows of monitoring data that are most like a given time",
            "  sanwise similar METRICS... --at TIME [OPTIONS]\n",
            R"(  sanwise similar week.csv --at '2024-03-07 02:10'
  sanwise similar week.csv --at '2024-03-07 02:10..02:40' --top 20
)",
            {"text", "json"},
            with_monitoring_options(
                {{"at", "TIME", "a time or FROM..TO; rows before it are searched", true},
                 {"top", "N", "how many rows to find for each (default: 10)"}}),
            run_similar};
}

} // namespace sanwise::cli
