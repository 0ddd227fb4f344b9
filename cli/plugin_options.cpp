#include "cli/plugin_options.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

bool names_plugin(std::string_view setting) {
    return contains(setting, "=") && setting.find('.') < setting.find('=');
}

} // namespace

void set_plugin_options(const Arguments& arguments, bool has_method, Kernel& kernel) {
    for (const std::string_view setting : arguments.values("option")) {
        const auto dot = setting.find('.');
        const auto equals = setting.find('=');
        if (names_plugin(setting)) {
            kernel.set_option(trim(setting.substr(0, dot)),
                              trim(setting.substr(dot + 1, equals - dot - 1)),
                              trim(setting.substr(equals + 1)));
        } else if (!has_method) {
            throw Error(fmt::format("--option takes PLUGIN.NAME=VALUE, not `{}`", setting));
        }
    }
}

Texts method_options(const Arguments& arguments) {
    auto settings = arguments.values("option");
    std::erase_if(settings, names_plugin);
    return settings;
}

} // namespace sanwise::cli
