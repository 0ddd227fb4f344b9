// The sections of the page of `check` that have files of their own.
#pragma once

#include "cli/html/findings.hpp"

namespace sanwise::cli::html {

/// Before and after for each affected host, the scripts with each command's effect, and what is
/// fixed.
void add_effects(Page& page, const Report& report);
void add_fabrics(Page& page, const Report& report);
void add_paths(Page& page, const Report& report);

} // namespace sanwise::cli::html
