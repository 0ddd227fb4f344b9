// A file as a plugin sees it.
#pragma once

#include "kernel/inputs.hpp"

#include <sanwise/cell.hpp>

namespace sanwise {

/// Valid until the file changes.
inline sanwise_file lend(InputFile& file) {
    file.content.reserve(file.content.size() + SANWISE_FILE_PADDING);
    return {to_abi(file.name), to_abi(file.content), to_abi(file.group)};
}

} // namespace sanwise
