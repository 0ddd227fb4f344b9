// Recorded incidents as problem reports.
#pragma once

#include "engine/learning/reports.hpp"
#include "engine/load.hpp"
#include "knowledge-base/incident.hpp"

namespace sanwise::engine {

/// Reads and links a snapshot that was stored as JSON.
Loaded load_stored(const Workspace& workspace, const std::string& name, const std::string& json);

/// Reads the snapshot and finds the victims in it as `learn` will, so that it cannot fail there.
/// For messages, `name` is the snapshot's, and `place` is where the victims were named.
kb::Setting checked_setting(const Workspace& workspace, const std::string& name,
                            const std::string& place, kb::Setting setting);

/// One for each incident that has a configuration and victims; its problem is its cause. An Error
/// if there is none.
std::vector<Report> incident_reports(const Workspace& workspace);

} // namespace sanwise::engine
