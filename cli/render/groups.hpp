// How findings and gaps are grouped for people.
#pragma once

#include "cli/render/report.hpp"

#include <set>

namespace sanwise::cli {

/// The runs of sorted findings that share a rule and a severity.
std::vector<std::span<const rules::Finding>>
group_by_rule(std::span<const rules::Finding> findings);

/// The message as it reads after the entity: without the entity's id, if it starts with that.
std::string_view message_after_entity(const rules::Finding& finding);

/// Where a command is to be run, and which rules need its output.
struct WantedCapture {
    std::set<std::string_view> scopes;
    std::vector<std::string_view> rules;
};

std::map<std::string_view, WantedCapture> wanted_captures(const Report& report);

} // namespace sanwise::cli
