// The commands for monitoring data, and the options that they share.
#pragma once

#include "cli/arguments.hpp"
#include "engine/monitoring/history.hpp"

namespace sanwise::cli {

Command states_command();
Command similar_command();
Command diagnose_command();
Command record_command();
Command recall_command();
Command watch_command();

/// Adds how to ask a server.
std::vector<Option> with_server_options(std::vector<Option> options);
/// Adds those, and how to read METRICS.
std::vector<Option> with_reading_options(std::vector<Option> options);
/// Adds those, the failure and the method.
std::vector<Option> with_monitoring_options(std::vector<Option> options);

engine::ReadingOptions reading_options(const Arguments& arguments);
/// For the operands, or for other paths and URLs.
engine::HistoryOptions history_options(const Arguments& arguments);
engine::HistoryOptions history_options(const Arguments& arguments, const Texts& paths);
/// In seconds. A plain number is seconds too.
double duration_of(const Arguments& arguments, const std::string& option, double fallback);
Method method_of(const Arguments& arguments);
/// A whole number from 1.
std::uint32_t count_of(const Arguments& arguments, const std::string& option,
                       std::uint32_t fallback);

/// Writes the history's notes, and delivers the results.
ExitCode finish(const Arguments& arguments, const engine::History& history,
                std::string_view results);

} // namespace sanwise::cli
