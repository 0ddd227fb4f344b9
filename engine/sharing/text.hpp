// Knowledge as TOML that people can read, edit and keep in Git.
#pragma once

#include "knowledge-base/knowledge.hpp"

namespace sanwise::engine {

inline constexpr int export_format = 1;

/// Equal knowledge gives equal text.
std::string knowledge_to_toml(const kb::Knowledge& knowledge);
/// Anything amiss is an Error at its line.
kb::Knowledge knowledge_from_toml(const std::string& name, std::string text);

/// The same keys and values, for other programs.
std::string toml_to_json(std::string_view text);
std::string json_to_toml(const std::string& name, const std::string& text);

} // namespace sanwise::engine
