// Progress of long work: one line on standard error, if that is a terminal.
#pragma once

#include <string_view>

namespace sanwise::cli {

/// Silent for the first moments. The line then counts the seconds, until `end_progress`.
void begin_progress(std::string_view command);

/// Says what is being done and, unless `total` is 0, how much of it.
void show_progress(std::string_view activity, std::size_t done = 0, std::size_t total = 0);

/// Erases the line. Whatever writes results or complaints calls this first.
void end_progress();

} // namespace sanwise::cli
