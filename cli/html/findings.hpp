// Findings on a page: their list, and the marks elsewhere that lead to it.
#pragma once

#include "cli/html/page.hpp"
#include "cli/render/report.hpp"

namespace sanwise::cli::html {

/// The worst error or warning on something, by its place among the findings. They are sorted by
/// severity, so the least mark is the worst.
using Mark = std::size_t;
inline constexpr Mark unmarked = std::numeric_limits<Mark>::max();

/// The severity's name, or "plain".
std::string_view tone_of(const Report& report, Mark mark);
/// The fragment that leads to the finding.
std::string link_to(Mark mark);
/// A badge with the rule's name that leads to the finding, or nothing.
Markup badge_of(const Report& report, Mark mark);

/// The entity and the message.
Markup statement_of(const rules::Finding& finding);

/// Every finding under its rule, with evidence and fix, after a filter by severity.
Markup list_findings(const Report& report);
Markup list_waived(const Report& report);
/// The commands to capture, and the rules that could not judge everything.
Markup list_unchecked(const Report& report);

} // namespace sanwise::cli::html
