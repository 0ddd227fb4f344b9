// Recorded incidents as problem reports.
#pragma once

#include "engine/learning/reports.hpp"
#include "knowledge-base/incident.hpp"

namespace sanwise::engine {

/// Reads the snapshot and finds the victims in it as `learn` will, so that it cannot fail there.
/// `name` is for messages.
kb::Setting checked_setting(const Workspace& workspace, const std::string& name,
                            kb::Setting setting);

/// One for each incident that has a configuration and victims; its problem is its cause. An Error
/// if there is none.
std::vector<Report> incident_reports(const Workspace& workspace);

} // namespace sanwise::engine
