// What a terminal leaves in a line: colour codes, pagers, line editing and no-break spaces.
#pragma once

#include <string>
#include <string_view>

namespace sanwise {

/// A quick test; `repair` may still find nothing to do.
bool needs_repair(std::string_view line);
std::string repair(std::string_view raw);

} // namespace sanwise
