// Knowledge that can leave the site.
#pragma once

#include "engine/workspace.hpp"
#include "knowledge-base/file.hpp"
#include "knowledge-base/knowledge.hpp"

namespace sanwise::engine {

/// Replaces names by pseudonyms, and removes what would lose its meaning that way. Returns what
/// the user should know was left out.
std::vector<std::string> anonymise(const Workspace& workspace, const kb::KeyedDigest& digest,
                                   std::span<const std::string> kept_words,
                                   kb::Knowledge& knowledge);

} // namespace sanwise::engine
