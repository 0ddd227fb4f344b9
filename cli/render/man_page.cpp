// sanwise(1), from the same tables as --help.
#include "cli/commands.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

// One line, in which roff leaves alone whatever a reader might copy into a shell.
std::string roff(std::string_view line) {
    std::string text = line.starts_with('.') ? "\\&" : "";
    for (const char c : line) {
        switch (c) {
        case '\\': text += "\\e"; break;
        case '-': text += "\\-"; break;
        case '\'': text += "\\(aq"; break;
        case '`': text += "\\(ga"; break;
        case '~': text += "\\(ti"; break;
        case '^': text += "\\(ha"; break;
        default: text += c;
        }
    }
    return text;
}

// An indented line is a command, which its explanation may follow after a gap. The rest is prose.
std::string roff_usage(std::string_view usage) {
    std::string text;
    bool in_prose = false;
    for (const auto line : split(usage, "\n")) {
        const bool prose = !line.starts_with(' ');
        const auto words = trim(line);
        const auto gap = words.find("  ");
        if (prose) {
            text += fmt::format("{}{}\n", in_prose ? "" : ".PP\n", roff(words));
        } else if (gap == std::string_view::npos) {
            text += fmt::format(".PP\n\\fB{}\\fR\n", roff(words));
        } else {
            text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(words.substr(0, gap)),
                                roff(trim(words.substr(gap))));
        }
        in_prose = prose;
    }
    return text;
}

std::string roff_option(const Command& command, const Option& option) {
    return fmt::format(".TP\n\\fB\\-\\-{}\\fR{}\n{}{}\n", roff(option.name),
                       option.value == nullptr ? "" : " \\fI" + roff(option.value) + "\\fR",
                       roff(help_of(command, option)), option.repeats ? "; may be repeated" : "");
}

bool is_format(const Option& option) {
    return std::string_view(option.name) == "format";
}

std::string roff_command(const Command& command) {
    auto text = fmt::format(".SS sanwise {}\n{}.\n{}", roff(command.name), roff(command.summary),
                            roff_usage(command.usage));
    const auto options = options_of(command);
    for (std::size_t i = 0; i < options.size(); ++i) {
        if (i < command.options.size() || is_format(options[i])) {
            text += roff_option(command, options[i]);
        }
    }
    return text + ".PP\nExamples:\n.RS\n" + roff_usage(command.examples) + ".RE\n";
}

constexpr std::string_view man_opening = R"(.SH SYNOPSIS
.B sanwise
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
Sanwise reads the terminal logs of Fibre Channel switches, hosts and arrays, and monitoring data.
It reports what is wrong, which hosts are affected, the line that shows it and how to fix it.
What the input does not show is neither a pass nor a failure: it is reported as not checked.
.PP
Results go to standard output; progress and warnings go to standard error.
.SH OPTIONS
Every command takes these.
)";

constexpr std::string_view man_closing = R"(.SH EXIT STATUS
.TP
.B 0
Done, with nothing at or above \fB\-\-fail\-on\fR.
.TP
.B 1
There are such findings.
.TP
.B 2
A bad call, bad input, or no verdict is possible.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If set and not empty, there is no colour. Only a terminal gets any, and not with TERM=dumb.
.TP
.B SANWISE_KB
The knowledge base, unless \fB\-\-kb\fR names one.
.TP
.B SANWISE_PLUGIN_PATH
Folders with more plugins, parted by colons.
A plugin is trusted code: it runs with your rights.
.TP
.B SANWISE_THREADS
The most threads to use.
.SH FILES
.TP
.I sanwise.toml
The site's settings, inventory and waivers, in the working directory or an input folder.
.TP
.I $XDG_DATA_HOME/sanwise/knowledge.db
The knowledge base; under \fI\(ti/.local/share\fR if the variable is not set.
.SH SEE ALSO
The manual and examples are in \fIshare/doc/sanwise\fR of the installation, usually under \fI/usr\fR.
)";

} // namespace

std::string render_man_page() {
    auto text = fmt::format(".TH SANWISE 1 \"\" \"Sanwise {}\" \"User Commands\"\n.nh\n.ad l\n"
                            ".SH NAME\nsanwise \\- {}\n{}",
                            SANWISE_VERSION, product_summary, man_opening);
    const Command bare{};
    for (const Option& option : options_of(bare)) {
        text += is_format(option) ? "" : roff_option(bare, option);
    }
    for (const auto& [heading, commands] : command_groups()) {
        std::string capitals;
        for (const char c : heading) {
            capitals += static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
        }
        text += fmt::format(".SH {}\n", capitals);
        for (const Command& command : commands) {
            text += roff_command(command);
        }
    }
    return text.append(man_closing);
}

} // namespace sanwise::cli
