// Shell completion, from the same tables as --help.
#include "cli/commands.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

// What follows an option.
enum class Takes : std::uint8_t { nothing, format, folder, path, text };

Takes takes(const Option& option) {
    if (option.value == nullptr) {
        return Takes::nothing;
    }
    const std::string_view value = split(option.value, "[]=.").back();
    if (value == "FORMAT") {
        return Takes::format;
    }
    if (value == "DIR") {
        return Takes::folder;
    }
    return is_one_of(value, {"FILE", "FILES", "PATH", "INPUT", "METRICS", "SCRIPT"}) ? Takes::path
                                                                                     : Takes::text;
}

// The words in lower case that follow the command's name in its usage, parted by spaces.
std::string subcommands_of(const Command& command) {
    std::vector<std::string_view> names;
    for (const auto line : split(command.usage, "\n")) {
        const auto words = split(line.substr(0, line.find("  ", 2)));
        if (line.starts_with("  sanwise ") && words.size() > 2 && is_letter(words[2][0]) &&
            lower(words[2]) == words[2]) {
            for (const auto name : split(words[2], "|")) {
                if (!includes(names, name)) {
                    names.push_back(name);
                }
            }
        }
    }
    return join(names, " ");
}

std::string backslashed(std::string_view text, std::string_view special) {
    std::string result;
    for (const char c : text) {
        result.append(c == '\\' || contains(special, {&c, 1}) ? "\\" : "").push_back(c);
    }
    return result;
}

// As zsh and fish both read it.
std::string shell_word(std::string_view text) {
    std::string result = "'";
    for (const char c : text) {
        result += c == '\'' || c == '\\' ? std::string("'\\") + c + "'" : std::string(1, c);
    }
    return result + "'";
}

std::string bash_case(const Command& command) {
    std::map<Takes, Texts> names;
    Texts all;
    for (const Option& option : options_of(command)) {
        all.push_back(fmt::format("--{}", option.name));
        names[takes(option)].push_back(all.back());
    }
    return fmt::format(R"(    {})
        subcommands='{}' formats='{}'
        options='{}'
        with_path='{}' with_folder='{}'
        with_text='{}' ;;
)",
                       command.name, subcommands_of(command), join(command.formats, " "),
                       join(all, " "), join(names[Takes::path], " "),
                       join(names[Takes::folder], " "), join(names[Takes::text], " "));
}

std::string zsh_option(const Command& command, const Option& option) {
    const Takes value = takes(option);
    auto text = fmt::format("{}--{}{}[{}]", option.repeats ? "*" : "", option.name,
                            value == Takes::nothing ? "" : "=",
                            backslashed(help_of(command, option), "[]:"));
    if (value != Takes::nothing) {
        text += fmt::format(":{}:", backslashed(option.value, ":"));
        text += value == Takes::format   ? "(" + join(command.formats, " ") + ")"
                : value == Takes::folder ? "_files -/"
                : value == Takes::path   ? "_files"
                                         : " ";
    }
    return shell_word(text);
}

std::string fish_value(const Command& command, const Option& option) {
    switch (takes(option)) {
    case Takes::format: return " -x -a " + shell_word(join(command.formats, " "));
    case Takes::folder: return " -x -a '(__fish_complete_directories)'";
    case Takes::path: return " -r -F";
    case Takes::text: return " -x";
    case Takes::nothing: break;
    }
    return "";
}

} // namespace

std::string render_bash_completion() {
    std::string cases;
    Texts names;
    for (const Command& command : all_commands()) {
        cases += bash_case(command);
        names.emplace_back(command.name);
    }
    // With no match of its own, bash is left to complete a file's name, and to quote it.
    return fmt::format(R"sh(# Written by `sanwise generate bash`.
_sanwise() {{
    local current=$2 previous=$3 words=''
    local subcommands='' formats='' options='--help --version'
    local with_path='' with_folder='' with_text=''
    [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    case ${{COMP_WORDS[1]}} in
{}    esac
    if ((COMP_CWORD == 1)) || [[ ${{COMP_WORDS[1]}} == help ]]; then
        words='{} --help --version'
    elif [[ $previous == --format ]]; then
        words=$formats
    elif [[ " $with_path " == *" $previous "* ]]; then
        compopt -o default
    elif [[ " $with_folder " == *" $previous "* ]]; then
        compopt -o dirnames
    elif [[ " $with_text " == *" $previous "* ]]; then
        :
    elif [[ $current == -* ]]; then
        words=$options
    elif ((COMP_CWORD == 2)) && [[ -n $subcommands ]]; then
        words=$subcommands
    else
        compopt -o default
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -F _sanwise sanwise
)sh",
                       cases, join(names, " "));
}

std::string render_zsh_completion() {
    std::string summaries;
    std::string cases;
    for (const Command& command : all_commands()) {
        summaries +=
            "        " + shell_word(fmt::format("{}:{}", command.name, command.summary)) + "\n";
        cases += fmt::format("{})\n    _arguments", command.name);
        for (const Option& option : options_of(command)) {
            cases += " \\\n        " + zsh_option(command, option);
        }
        const auto subcommands = subcommands_of(command);
        cases += fmt::format(" \\\n        {}'*:file:_files' ;;\n",
                             subcommands.empty() ? "" : "'1:subcommand:(" + subcommands + ")' ");
    }
    return fmt::format(R"(#compdef sanwise
# Written by `sanwise generate zsh`.
if ((CURRENT == 2)); then
    local -a summaries=(
{}    )
    _describe command summaries
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       summaries, cases);
}

std::string render_fish_completion() {
    std::string text = R"(# Written by `sanwise generate fish`.
function __sanwise_after
    set -l words (commandline -opc)
    test "$words[2..-1]" = "$argv"
end
function __sanwise_within
    set -l words (commandline -opc)
    test "$words[2]" = "$argv"
end
)";
    for (const Command& command : all_commands()) {
        text += fmt::format("complete -c sanwise -n __sanwise_after -f -a {} -d {}\n", command.name,
                            shell_word(command.summary));
        if (const auto subcommands = subcommands_of(command); !subcommands.empty()) {
            text += fmt::format("complete -c sanwise -n '__sanwise_after {}' -f -a '{}'\n",
                                command.name, subcommands);
        }
        for (const Option& option : options_of(command)) {
            text += fmt::format("complete -c sanwise -n '__sanwise_within {}' -l {}{} -d {}\n",
                                command.name, option.name, fish_value(command, option),
                                shell_word(help_of(command, option)));
        }
    }
    return text;
}

} // namespace sanwise::cli
