// The knowledge base as a file: creating, recognising, checking and copying it.
#pragma once

#include "knowledge-base/knowledge_base.hpp"

namespace sanwise::kb {

/// An empty file, and any missing folders above it, private to their owner. Leaves one that exists.
void create_private(const std::filesystem::path& path);

/// By its header alone. Reading that drops this process's locks, so never ask in a transaction.
bool is_knowledge_base(const std::filesystem::path& path);

struct Census {
    std::int64_t format = 0;
    std::int64_t practices = 0;
    std::int64_t symptoms = 0;
    std::int64_t incidents = 0;
    std::int64_t baselines = 0;
};

/// Reads every page, index, reference and checksum. Damage is an Error.
Census verify(KnowledgeBase& base);

/// A verified copy of one moment, which appears whole or not at all. The only file that it replaces
/// is an earlier backup of this knowledge base.
Census back_up(KnowledgeBase& base, const std::filesystem::path& target);

/// Digests under a key that never leaves the knowledge base, so that no guess can be tried.
class KeyedDigest {
public:
    explicit KeyedDigest(KnowledgeBase& base);
    std::string operator()(std::string_view bytes) const;

private:
    std::string key_;
};

} // namespace sanwise::kb
