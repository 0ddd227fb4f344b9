// sanwise generate
#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace sanwise::cli {
namespace {

ExitCode run_generate(const Arguments& arguments) {
    static_cast<void>(arguments.format());
    const auto wanted = arguments.subcommand({"man", "bash", "zsh", "fish"});
    deliver(arguments, wanted == "man"    ? render_man_page()
                       : wanted == "bash" ? render_bash_completion()
                       : wanted == "zsh"  ? render_zsh_completion()
                                          : render_fish_completion());
    return clean;
}

} // namespace

Command generate_command() {
    return {"generate",
            "Write the man page, or completion for a shell",
            R"(  sanwise generate man    the man page
  sanwise generate bash   completion for bash
  sanwise generate zsh    completion for zsh
  sanwise generate fish   completion for fish

An installation already has all four.
)",
            R"(  source <(sanwise generate bash)
  sanwise generate man | man -l -
)",
            {"text"},
            {},
            run_generate};
}

} // namespace sanwise::cli
