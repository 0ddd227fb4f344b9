// examples/whole-site: clean as it stands, and with one fault planted at a time.
#include "tests/harness.hpp"

#include "support/files.hpp"
#include "support/toml_file.hpp"

#include <set>

namespace sanwise::test {
namespace {

Files whole_site() {
    Files files;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(SOURCE_DIR "/examples/whole-site")) {
        if (entry.path().extension() == ".log") {
            files[entry.path().filename()] = read_text(entry.path());
        }
    }
    return files;
}

void plant(const TomlTable& edit, Files& files) {
    std::string& text = files.at(edit.text("file").text + ".log");
    const auto from = edit.text("from").text;
    const auto to = edit.text("to").text;
    auto at = text.find(from, text.find(edit.text("after").text));
    ASSERT_NE(at, std::string::npos) << from;
    for (; at != std::string::npos;
         at = edit.find("after") ? std::string::npos : text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
}

Texts whole_site_findings(const Files& files, const std::string& more_site = "") {
    const auto result =
        check(files, "", source_file("examples/whole-site/sanwise.toml") + more_site);
    EXPECT_THAT(described(result.input.unread()), IsEmpty());
    return findings(result);
}

TEST(WholeSite, IsClean) {
    EXPECT_THAT(whole_site_findings(whole_site()), IsEmpty());
}

TEST(WholeSite, EachPlantedFaultDrawsItsFindingAndNoUnrelatedOne) {
    const auto clean = whole_site();
    std::set<std::string> rules;
    for (const auto& entry :
         TomlTable::parse("faults", source_file("tests/cli/whole_site_faults.toml"))
             .list("fault")) {
        const auto fault = entry.table();
        const auto finding = fault.text("finding").text;
        SCOPED_TRACE(finding);
        auto files = clean;
        for (const auto& edit : fault.list("edit")) {
            plant(edit.table(), files);
        }
        auto expected = fault.texts("related");
        expected.push_back(finding);
        EXPECT_THAT(whole_site_findings(files, fault.text("site").text),
                    testing::UnorderedElementsAreArray(expected));
        rules.insert(finding.substr(0, finding.find(' ')));
    }
    EXPECT_GE(rules.size(), 30);
}

class WholeSiteCommands : public testing::Test {
protected:
    void save(const std::string& folder, const Files& files) const {
        for (const auto& [name, text] : files) {
            sandbox.write({{std::filesystem::path(folder) / name, text}});
        }
    }

    Files site = whole_site();
    Sandbox sandbox;
};

TEST_F(WholeSiteCommands, AnExportGivesTheSameFindings) {
    site["flash1.log"] =
        replaced(site["flash1.log"], "WWPN 100000109B3A2D71", "WWPN 100000109B3A2D17");
    save("site", site);
    ASSERT_EQ(sandbox.run("import site --format json --output export.json").code, 0);
    const auto direct = sandbox.run("check site --format csv");
    EXPECT_THAT(direct.out, HasSubstr("host-object-wrong-members"));
    EXPECT_EQ(sandbox.run("check export.json --format csv").out, direct.out);
}

TEST_F(WholeSiteCommands, APortThatServesNoHostIsNoReplacement) {
    save("site", site);
    sandbox.write({{"change.txt", R"(zoneadd "db01_flash1", "flash1_n1_p1; flash1_n2_p1"
zoneremove "db01_flash1", "flash1_n1_p1_npiv; flash1_n2_p1_npiv"
cfgenable "prod_a"
)"}});
    const auto outcome = sandbox.run("check site --change change.txt");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.out, HasSubstr("db01 is left with one fabric to reach flash1"));
}

TEST_F(WholeSiteCommands, AVolumeCanLoseItsPathsWhileItsHostKeepsOthers) {
    plant(TomlTable::parse("edit", R"(file = "filer1"
after = "lun mapping show"
from = "filer1-01, filer1-02"
to = "filer1-01")"),
          site);
    save("site", site);
    const auto outcome = sandbox.run("check site --fail controller:filer1/filer1-01");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.out, HasSubstr("esx01 loses every path to the volume /vol/datastore1"));
}

TEST_F(WholeSiteCommands, ALostMappingIsUnsafeUnlessDeclared) {
    save("old", site);
    site["flash1.log"] = replaced(
        site["flash1.log"],
        "3:backup01:0:2:backup_spool:600507681081001C4800000000000A03:0:io_grp0:private:::scsi\n",
        "");
    save("new", site);
    const auto outcome = sandbox.run("check new --before old");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.out, HasSubstr("backup01 loses every path to the volume backup_spool"));
    EXPECT_EQ(sandbox.run("check new --before old --expect-loss host:backup01").code, 0);
    EXPECT_EQ(sandbox.run("check old --before old").code, 0);
}

TEST_F(WholeSiteCommands, ALaterCaptureThatEndsAmongItsLoginsIsNotSafe) {
    save("old", site);
    auto& log = site["a-core.log"];
    log.resize(log.find("Device type", log.find("filer1-02:0a")));
    save("new", site);
    const auto outcome = sandbox.run("check new --before old");
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.out, HasSubstr("esx01 may lose a path to filer1"));
}

TEST_F(WholeSiteCommands, APathThatFailedOnTheHostIsNotCountedOn) {
    for (const auto* path : {"sdb 8:16  ", "sdd 8:48  ", "sdf 8:80  ", "sdh 8:112 "}) {
        site["db01.log"] = replaced(site["db01.log"], std::string(path) + "active ready",
                                    std::string(path) + "failed faulty");
    }
    save("site", site);
    const auto outcome = sandbox.run("check site --fail switch:b-core");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.out, HasSubstr("db01 loses every path to flash1"));
}

TEST_F(WholeSiteCommands, AHostThatLacksAPathLeavesTheLossOfAnotherUnknown) {
    site["db01.log"] =
        replaced(site["db01.log"], "sdc 8:32  active ready", "sdc 8:32  failed faulty");
    save("site", site);
    EXPECT_THAT(sandbox.run("check site --fail switch:b-core").err,
                HasSubstr("db01 loses a path to flash1, and by its own account"));
}

TEST_F(WholeSiteCommands, APhysicalPortTakesItsVirtualOnesWithIt) {
    save("site", site);
    EXPECT_EQ(sandbox
                  .run("check site --fail switch:b-core --fail port:50:05:07:68:10:11:01:c4 --fail "
                       "port:50:05:07:68:10:11:02:c5")
                  .code,
              1);
}

TEST_F(WholeSiteCommands, AVolumeIsKnownByItsWwid) {
    save("old", site);
    const auto log = site["flash1.log"];
    const auto verdict_after = [&](const std::string& from, const std::string& to) {
        site["flash1.log"] = log;
        plant(TomlTable::parse("edit", "file = 'flash1'\nfrom = '" + from + "'\nto = '" + to + "'"),
              site);
        save("new", site);
        return sandbox.run("check new --before old").code;
    };
    EXPECT_EQ(verdict_after("backup_spool", "spool"), 0);
    EXPECT_EQ(verdict_after("0A03", "0A99"), 1);
    EXPECT_EQ(verdict_after("3:backup01:0:2", "3:backup01:5:2"), 2);
}

TEST_F(WholeSiteCommands, ADeclaredRetirementMayLeaveItsMappings) {
    save("site", site);
    sandbox.write({{"a.txt", "cfgremove prod_a, db03_flash1\ncfgenable prod_a\n"},
                   {"b.txt", "configure terminal\nno zone name db03_flash1 vsan 20\nzoneset "
                             "activate name prod_b vsan 20\nzone commit vsan 20\n"}});
    const auto outcome =
        sandbox.run("check site --change a.txt --change b.txt --expect-loss host:db03");
    EXPECT_EQ(outcome.code, 0) << outcome.out;
    EXPECT_THAT(outcome.out, HasSubstr("warning[mapped-but-not-zoned]"));
}

TEST_F(WholeSiteCommands, AScriptsPasswordIsNotQuoted) {
    save("site", site);
    sandbox.write({{"a.txt", "zonecreate x, db01_hba0\nuserconfig --add bob -p hunter2\n"}});
    const auto outcome = sandbox.run("check site --change a.txt");
    EXPECT_THAT(outcome.out, HasSubstr("a.txt:2: `userconfig ...` is not understood"));
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("hunter2")));
}

TEST(WholeSite, AStaleRegisteredNameDoesNotSplitAHost) {
    auto files = whole_site();
    files.erase("db01.log");
    files["b-core.log"] = replaced(files["b-core.log"], "HN:db01", "HN:oldbox");
    EXPECT_THAT(whole_site_findings(files), IsEmpty());
}

TEST(WholeSite, TheSitesNameForADeviceJoinsItsCapture) {
    const auto loaded = import(whole_site(), R"(
host = [{ name = "orders1", ports = ["10:00:00:10:9b:3a:1c:10"] }, { name = "db02.example.com", cluster = "own" }]
storage = [{ name = "gold", ports = ["50:05:07:68:10:15:01:c4"] }])");
    EXPECT_THAT(rows(loaded, "host", "id cluster captured"),
                UnorderedElementsAre("orders1 orders true", "db02.example.com own true",
                                     "db03 orders true", "backup01 - true", "esx01 - true",
                                     "esx02 - true"));
    EXPECT_THAT(rows(loaded, "volume", "name storage"), Contains("orders_data gold"));
    EXPECT_THAT(rows(loaded, "conflict", "text"), IsEmpty());
}

} // namespace
} // namespace sanwise::test
