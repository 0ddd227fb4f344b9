// examples/plugins, built with this tree's compiler. .ci/install builds them against an
// installation.
#include "tests/harness.hpp"

#include "support/files.hpp"

namespace sanwise::test {
namespace {

const engine::Workspace& with_examples() {
    static const engine::Workspace shared({.plugin_folders = {BUILD_DIR "/tests/example-plugins"},
                                           .knowledge_base = BUILD_DIR "/no-test-knowledge.db",
                                           .installation = BUILD_DIR});
    return shared;
}

engine::CheckResult check_with_examples(const Files& files) {
    static const auto all = engine::load_rules(with_examples(), {});
    std::vector<InputFile> inputs;
    inputs.reserve(files.size());
    for (const auto& [name, content] : files) {
        inputs.push_back({name, content});
    }
    return engine::check(with_examples(), engine::load(with_examples(), std::move(inputs), {}, ""),
                         all);
}

Files unity_answers(const std::filesystem::path& folder = SOURCE_DIR
                    "/examples/plugins/dell-unity/sample") {
    Files files;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".json") {
            files[entry.path().filename()] = read_bytes(entry.path());
        }
    }
    return files;
}

constexpr auto one_processor = "unity-host-one-processor";

TEST(FrozenPlugin, StillLoadsAndUsesTheServicesOfAbi1) {
    const auto result = check_with_examples(
        {{"list", source_file("examples/plugins/abi-1/sample.txt") + "one too many\n"}});
    EXPECT_THAT(rows(result.input, "cable", "id metres"),
                ElementsAre("A-0017 3", "A-0018 12.5", "B-0017 -"));
    EXPECT_THAT(described(result.input.understood()), ElementsAre("list:1: a cable list"));
    EXPECT_THAT(described(result.input.assumptions()),
                ElementsAre("list:1: lengths are in metres"));
    EXPECT_THAT(described(result.input.unread()),
                ElementsAre("list:5: expected a label and a length"));
}

TEST(DellUnity, ItsOwnRulesFindTheSamplesFaults) {
    const auto result = check_with_examples(unity_answers());
    EXPECT_THAT(findings(result),
                UnorderedElementsAre(
                    "unity-host-one-processor host_object:unity1/Host_2",
                    "unity-initiator-without-access unity_initiator:unity1/HostInitiator_4",
                    "unity-port-unhealthy unity_port:unity1/spb_fc5"));
    EXPECT_THAT(result.input.unread(), IsEmpty());
    EXPECT_THAT(rows(result.input, "mapping", "host volume lun"),
                UnorderedElementsAre("mail01 unity1/sv_1 0", "mail02 unity1/sv_2 0",
                                     "backup01 unity1/sv_1@38654705670 0"));
}

TEST(DellUnity, ShippedRulesApplyToIt) {
    auto files = unity_answers();
    files["hostLUN.json"] =
        replaced(files["hostLUN.json"], R"("lun": {"id": "sv_2"})", R"("lun": {"id": "sv_1"})");
    EXPECT_THAT(findings(check_with_examples(files)),
                Contains(HasSubstr("volume-shared-outside-cluster")));
}

TEST(DellUnity, AListThatMayLackRowsGivesNoFalseAlarm) {
    for (const auto& [from, to] :
         Files{{R"("&page=1"})", R"("&page=1"}, {"rel": "next", "href": "&page=2"})"},
               {"&page=1", "&page=2"},
               {R"({"id": "spb_fc4"})", R"({"id": "spb_fc9"})"},
               {"&compact", "&filter=id lk 1&compact"},
               {"fcPort,isLoggedIn", "isLoggedIn"},
               {R"(, "isLoggedIn": false)", ""},
               {"\n  ]\n}", ""}}) {
        auto files = unity_answers();
        files["hostInitiatorPath.json"] = replaced(files["hostInitiatorPath.json"], from, to);
        const auto result = check_with_examples(files);
        EXPECT_THAT(findings(result), Not(Contains(HasSubstr(one_processor)))) << from;
        EXPECT_THAT(unchecked(result), Contains(one_processor)) << from;
    }
}

TEST(DellUnity, PagesAreJoined) {
    auto files = unity_answers();
    const auto whole = files["hostInitiatorPath.json"];
    files["hostInitiatorPath.json"] =
        replaced(whole, R"("&page=1"})", R"("&page=1"}, {"rel": "next"})");
    files["more.json"] =
        replaced(whole.substr(0, whole.find("    {")), "&page=1", "&page=2") + "]}";
    EXPECT_THAT(findings(check_with_examples(files)), Contains(HasSubstr(one_processor)));
}

TEST(DellUnity, ABadOrContradictoryEntryIsNamedByItsLine) {
    auto files = unity_answers();
    files["hostInitiator.json"] = replaced(files["hostInitiator.json"], "71:0A:11", "71:0A:1G");
    files["older.json"] = replaced(files["host.json"], "backup01", "backup02");
    EXPECT_THAT(described(check_with_examples(files).input.unread()),
                UnorderedElementsAre("hostInitiator.json:6: `portWWN` is not a WWN",
                                     HasSubstr("older.json:7: another answer")));
}

// The four real answers come from three arrays, whose ids overlap.
TEST(DellUnity, RealAnswers) {
    const auto folder =
        std::filesystem::path(SOURCE_DIR).parent_path() / "shared/captures/dell-unity-vnx";
    if (!std::filesystem::exists(folder)) {
        GTEST_SKIP() << "no captures in " << folder;
    }
    const auto result = check_with_examples(unity_answers(folder));
    EXPECT_THAT(result.input.unread(), IsEmpty());
    EXPECT_THAT(findings(result), IsEmpty());
    for (const auto& [table, count] : std::map<std::string, std::size_t>{{"unity_port", 12},
                                                                         {"controller", 2},
                                                                         {"unity_login", 3},
                                                                         {"host_object_member", 3},
                                                                         {"masking", 2}}) {
        EXPECT_EQ(rows(result.input, table, "id").size(), count) << table;
    }
    EXPECT_THAT(rows(result.input, "port", "wwpn label online speed"),
                Contains("50:06:01:6c:47:e0:01:da spb_iom_1_fc0 true 8"));
    EXPECT_THAT(rows(result.input, "unity_initiator", "id wwpn"),
                Contains("10.244.223.61/HostInitiator_2 -"));
}

} // namespace
} // namespace sanwise::test
