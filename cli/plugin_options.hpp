// --option, whose values go to the plugin that they name, or else to the command's method.
#pragma once

#include "cli/arguments.hpp"

namespace sanwise::cli {

/// Sets each PLUGIN.NAME=VALUE. A bare NAME=VALUE is an Error unless the command has a method.
void set_plugin_options(const Arguments& arguments, bool has_method, Kernel& kernel);

/// Each bare NAME=VALUE.
Texts method_options(const Arguments& arguments);

} // namespace sanwise::cli
