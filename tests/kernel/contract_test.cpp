#include "tests/kernel/plugin_box.hpp"

namespace sanwise::test {
namespace {

void expect_breach(const Outcome& outcome, const std::string& check, const std::string& reason) {
    EXPECT_EQ(outcome.code, 1) << reason << outcome.err;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("FAILED   " + check), HasSubstr(reason)));
}

TEST(Contract, EveryShippedPluginKeepsIt) {
    const Files samples{{"brocade", "whole-site/switches/a-core.log"},
                        {"cisco", "whole-site/switches/b-core.log"},
                        {"esxi", "whole-site/hosts/esx01.log"},
                        {"linux", "whole-site/hosts/db01.log"},
                        {"netapp", "whole-site/arrays/filer1.log"},
                        {"ibm", "whole-site/arrays/flash1.log"},
                        {"metrics-csv", "slow-database/metrics.csv"},
                        {"brocade-script", "changes/fix-db02-alias.txt"}};
    const Sandbox box;
    for (const Manifest& plugin : workspace().kernel().plugins()) {
        auto command = "plugins test --timeout 120 '" + plugin.library.string() + "'";
        if (samples.contains(plugin.name)) {
            command += " '" SOURCE_DIR "/examples/" + samples.at(plugin.name) + "'";
        }
        const auto outcome = box.run(command);
        EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
    }
}

TEST(Contract, ASoundPluginPassesEveryCheck) {
    const auto outcome = PluginBox().run("plugins test p/faulty.so racks --format json");
    EXPECT_EQ(outcome.code, 0);
    EXPECT_THAT(outcome.out, HasSubstr("\"passed\":6,\n\"failed\":0,\n\"skipped\":0"));
}

TEST(Contract, EachFaultFailsItsCheckWithItsReason) {
    const PluginBox box;
    for (const auto& [fault, check, reason] : std::vector<std::array<std::string, 3>>{
             {"segv", "well-formed", "on racks: it crashed: a bad address"},
             {"vanish", "well-formed", "it ended the process with exit code 0"},
             {"throw", "well-formed", "the rack fell over"},
             {"hang --timeout 1", "well-formed", "it hangs"},
             {"print", "well-formed", "it writes to standard output"},
             {"malformed", "well-formed", "its table `rack` is malformed"},
             {"mistyped", "well-formed", "`many`"},
             {"forgets", "well-formed", "is a `commit` missing?"},
             {"strlen", "well-formed", "SIGSEGV"},
             {"needs-header", "empty", "on an empty file"},
             {"needs-end", "truncated", "on the first 5 bytes of racks"},
             {"counts", "repeatable", "a second call gives another result"},
             {"pid", "repeatable", "another process"}}) {
        expect_breach(box.run("plugins test p/faulty.so racks --option faulty.fault=" + fault),
                      "source: " + check, reason);
    }
    expect_breach(PluginBox("deriver").run("plugins test p/faulty.so --option faulty.fault=throw"),
                  "deriver", "it let an exception escape");
}

TEST(Contract, TheManifestAndTheLibraryMustAgree) {
    const PluginBox box;
    for (const auto& [from, to, check, reason] : std::vector<std::array<std::string, 4>>{
             {"abi = 1", "abi = 2", "manifest", "ABI 2"},
             {"'faulty'", "'other'", "manifest", "its library is not other.so"},
             {"starts", "# starts", "manifest", "it would get no file"},
             {R"(, description = "Where")", "", "manifest", "`thread` has no description"},
             {R"("number")", R"("integer")", "manifest", "has the type `integer`"},
             {"'source'", "'detector'", "library", "it has no interface detector/1"},
             {"RACKS", "SHELVES", "source", "it would get none of the samples"}}) {
        box.write({{"p/faulty.toml", replaced(box.manifest, from, to)}});
        expect_breach(box.run("plugins test p/faulty.so racks"), check, reason);
    }
    expect_breach(box.run("plugins test '" TEST_PLUGINS "/from_the_future/from_the_future.so'"),
                  "library", "ABI 99");
    EXPECT_EQ(box.run("plugins test p/absent.so").code, 2);
    EXPECT_EQ(box.run("plugins test p/faulty.so absent").code, 2);
}

TEST(Contract, TheExamplesOfItsRulesAreRunAndServeAsSamples) {
    const PluginBox box("source", "rules = ['racks.toml']");
    box.write({{"p/racks.toml", tall_rack_rule}});
    EXPECT_THAT(box.run("plugins test p/faulty.so").out, HasSubstr("7 checks passed."));
    box.write({{"p/racks.toml", replaced(tall_rack_rule, "> 40", "> 50")}});
    expect_breach(box.run("plugins test p/faulty.so"), "rules", "expected findings on [rack:r1]");
}

TEST(Contract, AMethodsResultMustBeInRange) {
    expect_breach(Sandbox().run("plugins test '" TEST_PLUGINS "/probe/probe.so'"), "clusterer",
                  "a row's state is out of range");
}

} // namespace
} // namespace sanwise::test
