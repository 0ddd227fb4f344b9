// What the knowledge base recognises in monitoring data, as the table `recognition`.
#pragma once

#include "engine/health/health.hpp"

namespace sanwise::engine {

/// The table has no row if nothing is recorded.
void add_recurrences(const Workspace& workspace, Periods& periods, const HistoryOptions& options,
                     Recognise which, Snapshot& snapshot);

} // namespace sanwise::engine
