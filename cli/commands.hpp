// All the commands, for what describes them: the overview, the man page and shell completion.
#pragma once

#include "cli/arguments.hpp"

namespace sanwise::cli {

struct CommandGroup {
    std::string_view heading;
    std::vector<Command> commands;
};

inline constexpr std::string_view product_summary =
    "check storage area networks, diagnose their failures and learn from them";

std::vector<CommandGroup> command_groups();
std::vector<Command> all_commands();
Command generate_command();

/// The command's own options, then those of every command.
std::vector<Option> options_of(const Command& command);
std::string help_of(const Command& command, const Option& option);

std::string render_man_page();
std::string render_bash_completion();
std::string render_zsh_completion();
std::string render_fish_completion();

} // namespace sanwise::cli
