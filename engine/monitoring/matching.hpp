// Which stored symptoms an incident is like.
#pragma once

#include "engine/monitoring/profile.hpp"
#include "knowledge-base/knowledge_base.hpp"

namespace sanwise::engine {

/// Fills in the recognition's `symptoms` and `matches`. Its `component` must be set.
void match_symptoms(const Workspace& workspace, const Host& host, kb::KnowledgeBase& base,
                    const Profile& now, const RecallOptions& options, Recognition& recognition,
                    Notes& notes);

} // namespace sanwise::engine
