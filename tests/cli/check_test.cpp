#include "tests/harness.hpp"

#include "support/files.hpp"

#include <simdjson.h>

namespace sanwise::test {
namespace {

class Check : public testing::Test {
protected:
    Check() {
        for (const auto& [name, content] : demo_site()) {
            sandbox.write({{"site/" + name, content}});
        }
    }

    // The part of a command's JSON at a pointer such as `/findings/0`.
    [[nodiscard]] std::string json_at(const std::string& arguments,
                                      const std::string& pointer) const {
        simdjson::dom::parser parser;
        return simdjson::minify(
            parser.parse(sandbox.run(arguments).out).at_pointer(pointer).value());
    }

    Sandbox sandbox;
};

TEST_F(Check, TheDemoReadsAsExpected) {
    const auto outcome = sandbox.run("check site");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_EQ(outcome.out, source_file("tests/cli/demo.expected"));
    EXPECT_EQ(outcome.err, "");
}

TEST_F(Check, MendingTheTypoClearsTheThreeFindingsThatItCaused) {
    const auto files = demo_site();
    sandbox.write({{"site/b-core.log", replaced(files.at("b-core.log"), "3a:d1:43", "3a:1d:43")}});
    EXPECT_EQ(json_at("check site --format json --only 'host-*,wwn-*,device-*'", "/findings"),
              "[]");
}

TEST_F(Check, AFindingHasTheKeysOfTheInterface) {
    EXPECT_EQ(json_at("check site --format json", "/findings/0"),
              R"({"rule":"host-single-fabric","severity":"error","entity":"host:db02",)"
              R"("message":"reaches flash1 only through A; its other zoned paths are down",)"
              R"("fix":"Cable, zone and log in a port of this host in the other fabric.",)"
              R"("source":{"file":"site/a-core.log","line":92},"affects":["host:db02"]})");
}

TEST_F(Check, AnImportedSnapshotReadsBackToTheSameResult) {
    sandbox.write({{"site/cut.log", "c1:admin> cfgshow\nDefined configuration:\n zone:\tz\t1,1\n"},
                   {"site/rack.csv", "id,height\nr1,42\n"}});
    ASSERT_EQ(sandbox.run("import site --format json --output snapshot.json").code, 0);
    const auto direct = sandbox.run("check site --format json");
    const auto again = sandbox.run("check snapshot.json --format json");
    EXPECT_EQ(direct.code, 2);
    EXPECT_EQ(again.code, 2);
    EXPECT_EQ(again.out, direct.out);
}

TEST_F(Check, ExitCodesFollowFailOnAndPartialInput) {
    EXPECT_EQ(sandbox.run("check site --only 'zone-*'").code, 0);
    EXPECT_EQ(sandbox.run("check site --only 'zone-*' --fail-on warning").code, 1);
    EXPECT_EQ(sandbox.run("check site --fail-on never").code, 0);
    sandbox.write({{"site/notes.txt", "call the vendor"}});
    EXPECT_EQ(sandbox.run("check site").code, 1);
    EXPECT_EQ(
        json_at("check site --format json", "/unread"),
        R"([{"file":"site/notes.txt","line":1,"reason":"no source recognises this file","partial":false}])");
    sandbox.write({{"site/cut.log", "Defined configuration:\n zone:\tz\t1,1\n"}});
    const auto partial = sandbox.run("check site");
    EXPECT_EQ(partial.code, 2);
    EXPECT_THAT(partial.out, HasSubstr("zone-multiple-initiators"));
    EXPECT_EQ(sandbox.run("check site --allow-partial --fail-on warning").code, 1);
}

TEST_F(Check, BadCallsAndEmptyInputGetAClearMessage) {
    sandbox.write({{"notes.txt", "call the vendor"}, {"empty.json", R"({"host": []})"}});
    for (const auto& [arguments, message] :
         Files{{"check notes.txt", "nothing could be read"},
               {"check empty.json", "holds nothing"},
               {"check absent.log", "absent.log: No such file"},
               {"check", "needs a file"},
               {"chek site", "did you mean `check`?"},
               {"check site --fomat json", "did you mean `--format`?"},
               {"check site --format xml", "takes text, json"},
               {"check site --only nothing", "no rule matches"},
               {"check site --fabric A=nothing", "matches none"},
               {"check site --site absent.toml", "absent.toml"},
               {"check site --output site/a-core.log", "would overwrite an input"}}) {
        const auto outcome = sandbox.run(arguments);
        EXPECT_EQ(outcome.code, 2) << arguments;
        EXPECT_THAT(outcome.err, HasSubstr(message)) << arguments;
    }
}

TEST_F(Check, TheSiteFileSetsSeveritiesAndNamesFabrics) {
    sandbox.write(
        {{"site/sanwise.toml",
          "fabric = [{ name = 'B', files = 'b-*' }]\n"
          "rules.host-single-fabric.severity = 'note'\nrules.alias-unused.enabled = false\n"}});
    const auto outcome = sandbox.run("check site --fabric 'left=site/a-*'");
    EXPECT_EQ(outcome.code, 0);
    EXPECT_THAT(outcome.out,
                testing::AllOf(HasSubstr("note[host-single-fabric]"), HasSubstr("logged in to B "),
                               HasSubstr("fabric:left"), Not(HasSubstr("alias-unused")),
                               Not(HasSubstr("Not read"))));
}

TEST_F(Check, TheEndSaysWhatToCapture) {
    EXPECT_THAT(sandbox.run("check site/a-edge.log").out,
                testing::AllOf(HasSubstr(" need  `cfgshow` in fabric:A\n"),
                               HasSubstr(" more gaps; --all lists each")));
    for (const std::string option : {"--all", "--only alias-unused"}) {
        EXPECT_THAT(sandbox.run("check site/a-edge.log " + option).out,
                    testing::AllOf(HasSubstr("capture `cfgshow` in fabric:A\n    for: "),
                                   Not(HasSubstr("more gaps"))));
    }
}

TEST_F(Check, EveryFormatCarriesTheSameFindings) {
    EXPECT_EQ(json_at("check site --format sarif", "/version"), R"("2.1.0")");
    EXPECT_EQ(
        json_at("check site --format sarif", "/runs/0/results/0/locations/0/physicalLocation"),
        R"({"artifactLocation":{"uri":"site/a-core.log"},"region":{"startLine":92}})");
    EXPECT_EQ(json_at("check site --format sarif", "/runs/0/results/6/ruleId"),
              json_at("check site --format json", "/findings/6/rule"));
    EXPECT_THAT(sandbox.run("check site --format junit --fail-on warning").out,
                HasSubstr(R"(failures="5" errors="0")"));
    ASSERT_EQ(sandbox.run("check site --format csv --output out.csv").out, "");
    const auto csv = read_bytes(sandbox.path("out.csv"));
    EXPECT_EQ(std::count(csv.begin(), csv.end(), '\n'), 9);
}

TEST_F(Check, NamesStayTextInEveryFormat) {
    sandbox.write(
        {{"host.csv", "id,os\nh,\"=cmd|<b>\"\"\x1b[2J\"\n"},
         {"r.toml", "[[rule]]\nid = 'r'\nfor = 'host'\nwhen = 'true'\nmessage = '{os}'\n"}});
    const std::string call = "check host.csv --rules r.toml --only r --format ";
    EXPECT_THAT(sandbox.run(call + "text").out, Not(HasSubstr("\x1b")));
    EXPECT_THAT(sandbox.run(call + "csv").out, HasSubstr(R"(,"'=cmd|<b>"")"));
    EXPECT_THAT(sandbox.run(call + "junit").out,
                testing::AllOf(Not(HasSubstr("<b>")), Not(HasSubstr("\x1b"))));
    EXPECT_EQ(json_at(call + "json", "/findings/0/message"), R"("=cmd|<b>\"\u001b[2J")");
}

TEST_F(Check, EveryCommandHasHelpWithExamples) {
    for (const std::string command : {"", "check", "import", "rules", "plugins"}) {
        const auto outcome = sandbox.run(command + " --help");
        EXPECT_EQ(outcome.code, 0);
        EXPECT_THAT(outcome.out, HasSubstr("Examples:\n  sanwise " + command));
    }
    EXPECT_THAT(sandbox.run("rules show default-zone-open").out,
                testing::AllOf(HasSubstr("Why:"), HasSubstr("lab_fabrics = []")));
}

} // namespace
} // namespace sanwise::test
