// What the pages on monitoring data share.
#pragma once

#include "cli/html/page.hpp"
#include "engine/monitoring/recall.hpp"

namespace sanwise::cli::html {

Markup plot_row(const Markup& caption, const Markup& chart, std::string_view classes);
/// Nothing if there are no rows.
Markup plot_list(const Markup& rows);

/// For a headline; nothing if no failure was given or looked for.
Markup failure_line(const engine::History& history);
/// For a headline: whether it has happened before, and the fix if so.
Markup describe_recognition(const engine::Recognition& recognition);

/// The nearest stored incident beside the present one, and the nearest symptoms.
void add_matches(Page& page, const engine::History& history,
                 const engine::Recognition& recognition);
/// What was read and how, with the warnings and assumptions.
void add_data(Page& page, const engine::History& history, std::string_view method);

} // namespace sanwise::cli::html
