// The overview, the man page and completion, each held against what the commands really take.
#include "tests/harness.hpp"

#include "support/files.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::test {
namespace {

// The first word of each line that starts so.
Texts first_words(const std::string& text, std::string_view start) {
    Texts words;
    for (const auto line : split(text, "\n")) {
        if (line.starts_with(start) && !line.starts_with("   ") && !line.starts_with("  sanwise")) {
            words.emplace_back(split(line).front());
        }
    }
    return words;
}

class Manual : public testing::Test {
protected:
    [[nodiscard]] Texts commands() const { return first_words(sandbox.run("--help").out, "  "); }

    [[nodiscard]] Texts options(const std::string& command) const {
        return first_words(sandbox.run(command + " --help").out, "  --");
    }

    // What bash offers for the last word. A mode that it is left in, such as `default`, comes
    // first.
    [[nodiscard]] Texts completed(const std::string& words) const {
        sandbox.write({{"complete.sh", sandbox.run("generate bash").out + fmt::format(R"(
compopt() {{ echo "$2"; }}
COMP_WORDS=(sanwise {})
COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
_sanwise sanwise "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
echo "${{COMPREPLY[@]}}"
)",
                                                                                      words)}});
        const auto command =
            fmt::format("bash '{0}' >'{0}.out'", sandbox.path("complete.sh").string());
        EXPECT_EQ(std::system(command.c_str()), 0);
        const auto output = read_bytes(sandbox.path("complete.sh.out"));
        const auto offered = split(output, " \n");
        return {offered.begin(), offered.end()};
    }

    Sandbox sandbox;
};

TEST_F(Manual, EveryOptionIsInThePageAndEachCompletion) {
    auto page = sandbox.run("generate man").out;
    std::erase(page, '\\');
    const auto zsh = sandbox.run("generate zsh").out;
    const auto fish = sandbox.run("generate fish").out;
    ASSERT_THAT(commands(), testing::IsSupersetOf({"check", "diagnose", "rules", "generate"}));
    for (const auto& command : commands()) {
        EXPECT_THAT(page, HasSubstr(".SS sanwise " + command));
        const auto names = options(command);
        EXPECT_EQ(completed(command + " --"), names);
        for (const auto& option : names) {
            EXPECT_THAT(page, HasSubstr(fmt::format("\nfB{}fR", option)));
            EXPECT_THAT(zsh, HasSubstr(option));
            EXPECT_THAT(fish, HasSubstr(fmt::format("{}' -l {} ", command, option.substr(2))));
        }
    }
}

TEST_F(Manual, BashOffersTheSubcommandsThatACommandTakes) {
    constexpr std::string_view lead = "needs one of:";
    for (const auto& command : commands()) {
        const auto complaint = sandbox.run(command).err;
        Texts expected{"default"};
        if (const auto at = complaint.find(lead); at != std::string::npos) {
            const auto taken = split(std::string_view(complaint).substr(at + lead.size()), ", \n");
            expected.assign(taken.begin(), taken.end());
        }
        EXPECT_THAT(completed(command + " ''"), testing::UnorderedElementsAreArray(expected))
            << command;
    }
}

TEST_F(Manual, BashOffersWhatAnOptionTakes) {
    EXPECT_THAT(completed("ch"), ElementsAre("check"));
    EXPECT_THAT(completed("check --format j"), UnorderedElementsAre("json", "junit"));
    EXPECT_THAT(completed("check --format = s"), ElementsAre("sarif"));
    EXPECT_THAT(completed("check --change ''"), ElementsAre("default"));
    EXPECT_THAT(completed("check --plugin-path ''"), ElementsAre("dirnames"));
    EXPECT_THAT(completed("explain --host ''"), IsEmpty());
}

TEST_F(Manual, AMistypedCallGetsASuggestion) {
    sandbox.write(
        {{"captures/a.log", ""}, {"m.csv", source_file("examples/slow-database/metrics.csv")}});
    for (const auto& [call, hint] :
         Files{{"chekc", "did you mean `check`?"},
               {"rules lst", "did you mean `list`?"},
               {"check --formt json", "did you mean `--format`?"},
               {"check --format jsno", "did you mean `json`?"},
               {"check captures --only alias-unsued", "did you mean `alias-unused`?"},
               {"rules show alias-unsued", "did you mean `alias-unused`?"},
               {"states m.csv --method kmaens", "did you mean `kmeans`?"},
               {"diagnose m.csv --slo 'respnse_ms > 1'", "did you mean `orders/response_ms`?"},
               {"--verison", "did you mean `--version`?"},
               {"--format json", "no command is given"},
               {"captures", "did you mean `sanwise check captures`?"}}) {
        const auto outcome = sandbox.run(call);
        EXPECT_EQ(outcome.code, 2) << call;
        EXPECT_THAT(outcome.err, HasSubstr(hint));
    }
}

} // namespace
} // namespace sanwise::test
