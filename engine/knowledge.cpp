#include "engine/knowledge.hpp"

namespace sanwise::engine {
namespace {

const std::filesystem::path& stated_path(const Workspace& workspace) {
    if (workspace.knowledge_base().empty()) {
        throw Error("say where the knowledge base is, with --kb FILE or $SANWISE_KB");
    }
    return workspace.knowledge_base();
}

} // namespace

kb::KnowledgeBase open_for_writing(const Workspace& workspace) {
    return kb::KnowledgeBase::open_or_create(stated_path(workspace));
}

kb::KnowledgeBase open_existing(const Workspace& workspace) {
    auto base = kb::KnowledgeBase::open(stated_path(workspace));
    if (!base) {
        throw Error(workspace.knowledge_base().string() + ": there is no knowledge base here yet");
    }
    return std::move(*base);
}

std::vector<kb::Evidence> evidence_for(const Workspace& workspace, const std::string& id) {
    auto base = kb::KnowledgeBase::open(workspace.knowledge_base());
    return base ? base->evidence(id) : std::vector<kb::Evidence>();
}

} // namespace sanwise::engine
