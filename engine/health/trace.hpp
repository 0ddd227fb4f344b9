// A diagnosis that follows the SAN's topology.
#pragma once

#include "engine/monitoring/workflows.hpp"
#include "engine/rule_set.hpp"

namespace sanwise::engine {

/// As `diagnose`, with the `origins` that the symptom rules find; the first leads the components.
/// Data too few for a ranking, such as two captures, give these alone. `config` is not derived yet.
Diagnosis trace(const Workspace& workspace, const HistoryOptions& options, const Method& method,
                const std::string& affected, const std::filesystem::path& graph, Loaded config,
                const Site& site);

} // namespace sanwise::engine
