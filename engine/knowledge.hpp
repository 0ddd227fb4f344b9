// The workspace's knowledge base.
#pragma once

#include "engine/workspace.hpp"
#include "knowledge-base/knowledge_base.hpp"

namespace sanwise::engine {

/// Creates the knowledge base if there is none.
kb::KnowledgeBase open_for_writing(const Workspace& workspace);

/// An Error if there is none.
kb::KnowledgeBase open_existing(const Workspace& workspace);

/// What problem reports have said for a rule, the latest first.
std::vector<kb::Evidence> evidence_for(const Workspace& workspace, const std::string& id);

} // namespace sanwise::engine
