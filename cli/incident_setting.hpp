// The configuration and victims with which an incident is recorded.
#pragma once

#include "cli/arguments.hpp"
#include "knowledge-base/incident.hpp"

namespace sanwise::cli {

/// Refuses a --config of which nothing was read, and warns of one that was read in part.
void vet_config(const engine::Loaded& loaded);

/// What --config and --victim name; empty if neither is given. Unreadable input, or a victim that
/// it lacks, is an Error.
kb::Setting incident_setting(const Arguments& arguments, const engine::Workspace& workspace);

} // namespace sanwise::cli
