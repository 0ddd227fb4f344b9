// Files of one device often share a folder.
#pragma once

#include <sanwise/plugin.hpp>
#include <sanwise/text.hpp>

namespace sanwise {

/// With its last slash; empty for a bare name.
inline std::string_view folder_of(const File& file) {
    return file.name.substr(0, file.name.size() - base_name(file.name).size());
}

} // namespace sanwise
