// Colour and progress, on the pseudo-terminal that script(1) gives.
#include "tests/cli/shell.hpp"

#include <re2/re2.h>

namespace sanwise::test {
namespace {

std::string without_colour(std::string text) {
    RE2::GlobalReplace(&text, R"(\x1b\[[0-9;]*m)", "");
    return text;
}

class Terminal : public testing::Test {
protected:
    // What stays on the screen: progress, which a slow machine shows, erases itself.
    [[nodiscard]] std::string screen(const std::string& command) const {
        sandbox.write({{"command", command}});
        auto text = run_script(sandbox, "TERM=xterm script -qc 'bash command' /dev/null");
        RE2::GlobalReplace(&text, R"(\r\x1b\[K[^\n]*\r\x1b\[K)", "");
        std::erase(text, '\r');
        return text;
    }

    // The input is a pipe that is filled once the shell command `wait` has ended.
    [[nodiscard]] std::string slow_run(const std::string& command, const std::string& wait) const {
        return run_script(sandbox, fmt::format(R"(
rm -f slow seen && mkfifo slow && touch seen
({1}; timeout 60 cp examples/slow-database/metrics.csv slow) &
TERM=xterm script -qfc '{0}' seen)",
                                               command, wait));
    }

    Sandbox sandbox;
    const std::string check = "sanwise check examples/dual-fabric";
};

TEST_F(Terminal, ColourIsAllThatItAdds) {
    const auto shown = screen(check);
    EXPECT_THAT(shown, HasSubstr("\033[1;31merror[host-single-fabric]\033[m"));
    EXPECT_THAT(shown, HasSubstr("\033[1;33mwarning[isl-single-link]\033[m"));
    EXPECT_EQ(without_colour(shown), run_script(sandbox, check));
}

TEST_F(Terminal, VerdictsComplaintsAndHelpAreMarked) {
    for (const auto& [command, marked] :
         Files{{check + " --change examples/changes/add-esx02-zone.txt", "\033[1;31munsafe"},
               {check + " --change examples/changes/fix-db02-alias.txt", "\033[1;32msafe"},
               {"sanwise diagnose examples/slow-database/metrics.csv", "\033[1mLikely cause"},
               {"sanwise explain examples/dual-fabric --host db02", "\033[1;31mno\033[m"},
               {"sanwise chekc >/dev/null", "sanwise: \033[1;31merror:"},
               {"sanwise check --help", "\033[1mUsage:"}}) {
        EXPECT_THAT(screen(command), HasSubstr(marked));
    }
}

TEST_F(Terminal, NothingElseGetsColour) {
    for (const auto& command : {"NO_COLOR=1 " + check, "TERM=dumb " + check, check + " | cat",
                                check + " --format json", check + " --output report; cat report"}) {
        EXPECT_THAT(screen(command), testing::AllOf(HasSubstr("db02"), Not(HasSubstr("\033"))))
            << command;
    }
    EXPECT_THAT(screen("sanwise chekc 2>&1 | cat"), testing::StartsWith("sanwise: error: "));
    EXPECT_THAT(screen("NO_COLOR= " + check), HasSubstr("\033[1;31m"));
}

TEST_F(Terminal, ANameCanNeitherCommandItNorPassForAVerdict) {
    sandbox.write({{"rules.toml", "[[rule]]\nid = 'any'\nfor = 'host'\nwhen = 'true'\n"},
                   {"site.json", R"({"host": [{"id": "a\u001b[2J\u009b2J\nVerdict: safe"}]})"}});
    const auto shown = screen("sanwise check site.json --rules rules.toml --only any");
    EXPECT_THAT(shown, HasSubstr("host:a\uFFFD[2J\uFFFD2J Verdict: safe"));
    EXPECT_THAT(without_colour(shown), Not(HasSubstr("\033")));
}

TEST_F(Terminal, LongWorkShowsProgressAndErasesIt) {
    for (const auto& [command, erased_for] :
         Files{{"states", "sanwise: note"}, {"check", "Not read"}, {"learn", "sanwise: error"}}) {
        const auto shown =
            slow_run(fmt::format("NO_COLOR=1 sanwise {} slow", command),
                     "for _ in {1..600}; do grep -qF ' s)' seen && break; sleep 0.05; done");
        EXPECT_THAT(shown, HasSubstr(fmt::format("\r\033[Ksanwise {}: ", command)));
        EXPECT_THAT(shown, HasSubstr(" s)\r\033[K" + erased_for));
    }
}

TEST_F(Terminal, ALogGetsNoProgress) {
    const auto shown = slow_run("NO_COLOR=1 sanwise states slow 2>log; cat log", "sleep 1");
    EXPECT_THAT(shown, testing::AllOf(testing::StartsWith("Data:"), Not(HasSubstr("\033"))));
}

} // namespace
} // namespace sanwise::test
