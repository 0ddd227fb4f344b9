#include "cli/knowledge.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {

void allow_options(const Arguments& arguments, const Command& command, const Texts& allowed) {
    for (const Option& option : command.options) {
        if (arguments.has(option.name) && !includes(allowed, option.name)) {
            throw Error(fmt::format("`sanwise {} {}` takes no --{}", command.name,
                                    arguments.operands()[0], option.name));
        }
    }
}

} // namespace sanwise::cli
