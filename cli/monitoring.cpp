#include "cli/monitoring.hpp"

#include "cli/output.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {

std::vector<Option> with_monitoring_options(std::vector<Option> options) {
    options.insert(
        options.end(),
        {
            {"failure", "FROM..TO", "the rows of the failure, with both ends", true},
            {"slo", "'METRIC > VALUE'", "the rows in which this is true are failed", true},
            {"annotation", "COLUMN", "the rows in which COLUMN is not 0 are failed"},
            {"healthy", "METRICS", "a further healthy period", true},
            {"method", "NAME", "the plugin to use; see `sanwise plugins list`"},
            {"option", "NAME=VALUE", "set an option of the method", true},
            {"counter", "METRIC", "read these (a name or wildcard) as cumulative counters", true},
            {"gauge", "METRIC", "never read these (a name or wildcard) as counters", true},
            {"time-column", "COLUMN", "the column with the time, if its name does not say so"},
            {"time-zone", "ZONE",
             "the zone of times that state none, and of the results: Europe/Berlin, +01:00"},
            {"date-order", "ORDER", "dmy, mdy or ymd, for dates such as 01/02/24"},
            {"decimal-mark", "MARK", "point or comma, for numbers such as 1,250"},
            {"encoding", "NAME",
             "the encoding of files that have no byte-order mark (default: utf-8)"},
        });
    return options;
}

engine::HistoryOptions history_options(const Arguments& arguments) {
    engine::ReadingOptions reading{.encoding = arguments.value("encoding"),
                                   .time_zone = arguments.value("time-zone"),
                                   .time_column = arguments.value("time-column"),
                                   .annotation = arguments.value("annotation")};
    if (arguments.has("date-order")) {
        using enum engine::DateOrder;
        const auto order = arguments.choice("date-order", {"dmy", "mdy", "ymd"});
        reading.date_order = order == "dmy" ? dmy : (order == "mdy" ? mdy : ymd);
    }
    if (arguments.has("decimal-mark")) {
        reading.decimal_mark =
            arguments.choice("decimal-mark", {"point", "comma"}) == "point" ? "." : ",";
    }
    const auto healthy = arguments.values("healthy");
    return {
        arguments.inputs().paths,    {healthy.begin(), healthy.end()}, reading,
        arguments.values("counter"), arguments.values("gauge"),        arguments.values("failure"),
        arguments.values("slo")};
}

Method method_of(const Arguments& arguments) {
    return {arguments.value("method"), arguments.values("option")};
}

std::uint32_t count_of(const Arguments& arguments, const std::string& option,
                       std::uint32_t fallback) {
    if (!arguments.has(option)) {
        return fallback;
    }
    const auto count = parse_integer<std::uint32_t>(trim(arguments.value(option)));
    if (count.value_or(0) == 0) {
        throw Error(fmt::format("--{} takes a whole number from 1, not `{}`", option,
                                arguments.value(option)));
    }
    return *count;
}

ExitCode finish(const Arguments& arguments, const engine::History& history,
                std::string_view results) {
    for (const auto& warning : history.notes.warnings) {
        complain("warning", warning);
    }
    for (const auto& assumption : history.notes.assumptions) {
        complain("note", assumption);
    }
    std::vector<InputFile> inputs(history.files.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        inputs[i].name = history.files[i];
    }
    deliver(arguments, results, inputs);
    return clean;
}

} // namespace sanwise::cli
