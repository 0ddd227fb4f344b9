// Shell scripts that call `sanwise` as a user does.
#pragma once

#include "tests/harness.hpp"

#include "support/files.hpp"

#include <fmt/core.h>

namespace sanwise::test {

/// Runs the script in the sandbox, beside a copy of examples/, and gives all that it printed.
inline std::string run_script(const Sandbox& sandbox, const std::string& script) {
    std::filesystem::copy(SOURCE_DIR "/examples", sandbox.path("examples"),
                          std::filesystem::copy_options::recursive |
                              std::filesystem::copy_options::skip_existing);
    sandbox.write({{".script", script}});
    const auto command = fmt::format("cd '{0}' && env -i HOME='{0}' PATH='{1}/bin':\"$PATH\" "
                                     "bash .script </dev/null >.printed 2>&1",
                                     sandbox.path("").string(), BUILD_DIR);
    EXPECT_NE(std::system(command.c_str()), -1);
    return read_bytes(sandbox.path(".printed"));
}

} // namespace sanwise::test
