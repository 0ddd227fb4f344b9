// The commands that query and tend the knowledge base.
#pragma once

#include "cli/arguments.hpp"

namespace sanwise::cli {

Command symptoms_command();
Command kb_command();

/// An Error if one of the command's own options is given that is not among those of the action.
void allow_options(const Arguments& arguments, const Command& command, const Texts& allowed);

} // namespace sanwise::cli
