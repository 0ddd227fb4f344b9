// What the pages on monitoring data share.
#pragma once

#include "cli/html/page.hpp"
#include "engine/monitoring/history.hpp"

namespace sanwise::cli::html {

/// What was read and how, with the warnings and assumptions.
void add_data(Page& page, const engine::History& history, std::string_view method);

} // namespace sanwise::cli::html
