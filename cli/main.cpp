// Finds the command and turns every failure into a message and exit code 2.
#include "cli/arguments.hpp"
#include "cli/learn.hpp"
#include "cli/monitoring.hpp"
#include "cli/output.hpp"
#include "support/suggest.hpp"

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

std::vector<Command> all_commands() {
    std::vector<Command> commands;
    commands.push_back(check_command());
    commands.push_back(explain_command());
    commands.push_back(import_command());
    commands.push_back(learn_command());
    commands.push_back(states_command());
    commands.push_back(similar_command());
    commands.push_back(diagnose_command());
    commands.push_back(rules_command());
    commands.push_back(plugins_command());
    return commands;
}

std::string overview(const std::vector<Command>& commands) {
    std::string text = "Sanwise checks storage area networks against best practices.\n\n"
                       "Usage:\n  sanwise COMMAND [OPTIONS]\n\nCommands:\n";
    for (const Command& command : commands) {
        text += fmt::format("  {:9}{}\n", command.name, command.summary);
    }
    return text + R"(
Examples:
  sanwise check switch-a.log switch-b.log    check two terminal logs
  sanwise check captures/ --change new.txt   predict a zoning script
  sanwise import captures/                   see what was understood
  sanwise diagnose iostat.txt                find what moved in a failure
  sanwise rules show host-single-fabric      read why a rule matters
  sanwise check --help                       a command's options

Exit codes: 0 clean, 1 findings at or above --fail-on, 2 bad call, bad input or no verdict.
)";
}

ExitCode run(Texts words) {
    const auto commands = all_commands();
    for (auto& word : words) {
        word = word == "-h" || (word == "help" && &word == words.data()) ? "--help" : word;
    }
    // Options may come first; each but --help has a value.
    auto name = words.begin();
    while (name != words.end() && name->starts_with("--") && *name != "--version") {
        name += *name == "--help" || name->find('=') != std::string::npos || name + 1 == words.end()
                    ? 1
                    : 2;
    }
    if (name == words.end()) {
        const bool asked = std::find(words.begin(), words.end(), "--help") != words.end();
        fmt::print(asked ? stdout : stderr, "{}", overview(commands));
        return asked ? clean : no_verdict;
    }
    if (*name == "--version") {
        fmt::print("sanwise {}\n", SANWISE_VERSION);
        return clean;
    }
    Texts names;
    for (const Command& command : commands) {
        names.emplace_back(command.name);
        if (command.name == *name) {
            words.erase(name);
            const Arguments arguments(command, words);
            if (!arguments.has("help")) {
                return command.run(arguments);
            }
            fmt::print("{}", arguments.help());
            return clean;
        }
    }
    throw Error(fmt::format("there is no command `{}`{}", *name, suggestion(*name, names)));
}

} // namespace
} // namespace sanwise::cli

int main(int argc, char** argv) {
    using namespace sanwise::cli;
    try {
        return run({argv + 1, argv + argc});
    } catch (const std::filesystem::filesystem_error& error) {
        complain("error", error.path1().string() + ": " + error.code().message());
    } catch (const std::bad_alloc&) {
        complain("error", "out of memory");
    } catch (const std::exception& error) {
        complain("error", error.what());
    }
    return no_verdict;
}
