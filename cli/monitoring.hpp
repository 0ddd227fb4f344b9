// The commands for monitoring data, and the options that they share.
#pragma once

#include "cli/arguments.hpp"
#include "engine/monitoring/history.hpp"

namespace sanwise::cli {

Command states_command();
Command similar_command();
Command diagnose_command();

std::vector<Option> with_monitoring_options(std::vector<Option> options);
engine::HistoryOptions history_options(const Arguments& arguments);
Method method_of(const Arguments& arguments);
/// A whole number from 1.
std::uint32_t count_of(const Arguments& arguments, const std::string& option,
                       std::uint32_t fallback);

/// Writes the history's notes, and delivers the results.
ExitCode finish(const Arguments& arguments, const engine::History& history,
                std::string_view results);

} // namespace sanwise::cli
