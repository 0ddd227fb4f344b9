// Writes the project of a new plugin, from the installed templates.
#pragma once

#include "engine/workspace.hpp"

namespace sanwise::engine {

/// The kinds that have a template.
std::vector<std::string> project_kinds(const Workspace& workspace);

/// Returns the names of the files. It overwrites nothing: if one exists, none is written.
std::vector<std::string> write_project(const Workspace& workspace,
                                       const std::filesystem::path& folder, const std::string& kind,
                                       const std::string& name);

} // namespace sanwise::engine
