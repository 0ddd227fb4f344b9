#include "tests/kernel/plugin_box.hpp"

#include "support/files.hpp"

namespace sanwise::test {
namespace {

Outcome import_with(const std::string& plugin, const std::string& content) {
    const Sandbox sandbox;
    sandbox.write({{"input", content}});
    return sandbox.run("import input --format json --plugin-path '" TEST_PLUGINS "/" + plugin +
                       "'");
}

TEST(Plugins, ASourceInPlainCBringsItsOwnTable) {
    const auto outcome = import_with("racks", "RACKS");
    EXPECT_EQ(outcome.code, 0);
    EXPECT_THAT(outcome.out, HasSubstr(R"({"id":"r1","units":42,)"));
}

TEST(Plugins, ALibraryOfTheWrongAbiIsRefusedByNameWhenItIsNeeded) {
    const auto outcome = import_with("from_the_future", "RACKS");
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("plugin `from_the_future`"),
                                            HasSubstr("built for plugin ABI 99")));
    EXPECT_EQ(import_with("from_the_future", R"({"host": [{"id": "db"}]})").code, 0);
}

TEST(Plugins, ListingRunsNoCodeAndNamesWhatIsRefused) {
    const Sandbox sandbox;
    const auto manifest = read_bytes(TEST_PLUGINS "/racks/racks.toml");
    sandbox.write(
        {{"p/racks.so", "not a library"},
         {"p/racks.toml", manifest},
         {"p/bare.so", ""},
         {"p/old.so", ""},
         {"p/old.toml", replaced(replaced(manifest, "abi = 1", "abi = 0"), "racks", "old")},
         {"input", "RACKS"}});
    const auto listed = sandbox.run("plugins list --plugin-path p --format json");
    EXPECT_EQ(listed.code, 0);
    EXPECT_THAT(listed.out, HasSubstr(R"("name":"racks","kind":"source","version":"1.0")"));
    EXPECT_THAT(listed.err, testing::AllOf(HasSubstr("plugin `bare`"), HasSubstr("plugin `old`"),
                                           HasSubstr("ABI 0")));
    EXPECT_EQ(sandbox.run("import input --plugin-path p").code, 2);
}

TEST(Plugins, OptionsComeFromTheSiteFileAndThenTheCommandLine) {
    const PluginBox box;
    box.write({{"sanwise.toml", "[plugins.faulty]\nfault = 'throw'\nheight = 7\n"}});
    EXPECT_THAT(box.use("import racks").err, HasSubstr("the rack fell over"));
    EXPECT_EQ(box.use("import racks --option faulty.fault=").code, 0);
    EXPECT_THAT(box.use("plugins show faulty").out,
                HasSubstr("height: a whole number from 1 to 48; default 42\n"
                          "      Set to 7\n      Units of a rack\n"));
}

TEST(Plugins, AWrongOptionIsExplained) {
    const PluginBox box;
    for (const auto& [setting, complaint] :
         Files{{"fauty.height=1", "there is no plugin `fauty`; did you mean `faulty`?"},
               {"faulty.hieght=1", "`faulty` has no option `hieght`; did you mean `height`?"},
               {"faulty.height=tall", "`tall` is not a whole number from 1 to 48"},
               {"faulty.height=49", "`49` is not a whole number from 1 to 48"},
               {"faulty.height=1.5", "`1.5` is not a whole number"},
               {"faulty.thread=mine", "`mine` is not a choice"},
               {"height=1", "--option takes PLUGIN.NAME=VALUE"}}) {
        const auto outcome = box.use("import racks --option " + setting);
        EXPECT_EQ(outcome.code, 2) << setting;
        EXPECT_THAT(outcome.err, HasSubstr(complaint));
    }
    box.write({{"sanwise.toml", "[plugins.faulty]\n\nheight = 0\n"}});
    EXPECT_THAT(box.use("import racks").err,
                AllOf(HasSubstr("sanwise.toml:3"), HasSubstr("`0` is not a whole number from 1")));
}

TEST(Plugins, APluginBringsRulesAndProfiles) {
    const PluginBox box("source", "rules = ['racks.toml']");
    box.write({{"p/racks.toml", tall_rack_rule + std::string(R"(
[[profile]]
name = "rack-maker"
match = { vendor = "Racks Inc" }
rules.too-many-paths = { limit = 3 }
)")}});
    const auto outcome = box.use("check racks");
    EXPECT_EQ(outcome.code, 1) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("rack-too-tall"));
    EXPECT_THAT(box.use("rules list rack-too-tall --format json").out,
                HasSubstr(R"("origin":"plugin")"));
    EXPECT_THAT(box.use("rules show too-many-paths").out, HasSubstr("rack-maker"));
    EXPECT_EQ(box.use("rules retire rack-too-tall").code, 0);
    EXPECT_EQ(box.use("check racks").code, 0);
}

TEST(Plugins, APluginBringsSymptomsAndTheNamesOfItsMetrics) {
    const PluginBox box("source", "rules = ['symptoms.toml']\nmetric_names = ['names.toml']");
    box.write(
        {{"p/names.toml", "metric = [{ name = 'crc_errors', is = 'total', from = ['oops'] }]"},
         {"p/symptoms.toml",
          "[[rule]]\nid = 'any-crc'\nfor = 'port_health'\nwhen = 'crc_errors.rise > 0'"},
         {"m.csv", "time,s1/4/oops\n2026-03-14 02:00,5\n2026-03-14 02:01,9\n"}});
    const auto outcome = box.use("check --metrics m.csv --only any-crc");
    EXPECT_THAT(outcome.out, HasSubstr("warning[any-crc]")) << outcome.err;
    box.write({{"p/names.toml", "metric = [{ nmae = 'crc_errors' }]"}});
    EXPECT_THAT(box.run("plugins test p/faulty.so").out, HasSubstr("FAILED   metric names"));
}

TEST(Plugins, APluginsRuleCannotReplaceAShippedOne) {
    const PluginBox box("source", "rules = ['racks.toml']");
    box.write({{"p/racks.toml", replaced(tall_rack_rule, "rack-too-tall", "too-many-paths")}});
    EXPECT_THAT(box.use("check racks").err, HasSubstr("a shipped rule has this id"));
}

TEST(Plugins, ADeriverRunsOnlyWhenItsTableIsThere) {
    const PluginBox box("deriver", "when = 'rack'");
    box.write({{"rack.csv", "id\nr1\n"}, {"host.csv", "id\nh1\n"}});
    EXPECT_EQ(box.use("import host.csv --option faulty.fault=throw").code, 0);
    EXPECT_EQ(box.use("import rack.csv --option faulty.fault=throw").code, 2);
}

} // namespace
} // namespace sanwise::test
