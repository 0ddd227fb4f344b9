#include "tests/knowledge-base/recorded.hpp"

#include "support/files.hpp"

namespace sanwise::test {
namespace {

class Symptoms : public testing::Test {
protected:
    Symptoms() {
        record_troubles(box,
                        {{"Failing SFP", "sw1/3/crc_errors", 1, 5, "--fix 'Replace the optic'"},
                         {"failing  sfp", "sw2/7/crc_errors", 9, 5},
                         {"Slow drain", "esx12/write_ms", 5, 30}});
    }

    [[nodiscard]] std::string json(const std::string& words) const {
        const auto outcome = box.run("symptoms --format json " + words);
        EXPECT_EQ(outcome.code, 0) << words << outcome.err;
        return outcome.out;
    }

    [[nodiscard]] std::string ids(const std::string& words) const {
        constexpr std::string_view key = R"({"id":)";
        const auto text = json(words);
        std::string found;
        for (auto at = text.find(key); at != std::string::npos; at = text.find(key, at + 1)) {
            found += text[at + key.size()];
        }
        return found;
    }

    [[nodiscard]] std::string all() const {
        return answer_to(box, "SELECT id, cause, seen FROM symptoms");
    }

    Sandbox box;
};

TEST_F(Symptoms, AreRankedAndFilteredByTheirIncidents) {
    EXPECT_THAT(json("list"), HasSubstr(R"("id":1,"cause":"Failing SFP","fix":"Replace the optic",)"
                                        R"("status":"accepted","seen":2,"seconds_lost":600,)"));
    EXPECT_EQ(ids("top"), "1221"); // by count, then by time lost
    EXPECT_EQ(ids("top --top 1"), "12");
    EXPECT_EQ(ids("list --since 2024-03-06"), "1");
    EXPECT_EQ(ids("list --since 2024-03-05 --until 2024-03-05"), "2");
    EXPECT_EQ(ids("list --since 30d"), "");
    EXPECT_EQ(ids("list --component 'ESX*'"), "2");
    EXPECT_EQ(ids("list --component esx1"), "");
    EXPECT_EQ(ids("list --component %"), "");
    EXPECT_THAT(json("top --component sw2"), HasSubstr(R"("seen":1,"seconds_lost":300)"));
    EXPECT_THAT(box.run("symptoms list --since 01/02/24").err, HasSubstr("the year first"));
    EXPECT_THAT(box.run("symptoms show 'slow drain'").out,
                HasSubstr("Incident 3: began 2024-03-05 10:20 UTC, lasted 30 min"));
}

TEST_F(Symptoms, AreFoundByWordsThatStayText) {
    EXPECT_EQ(ids("search replacing optics"), "1");
    EXPECT_EQ(ids("search esx"), "2");
    EXPECT_EQ(ids("search slow-drain"), "2");
    EXPECT_EQ(ids("search '\"slow' 'drain)'"), "2");
    EXPECT_EQ(ids("search slow - drain"), "2");
    for (const auto* words : {"slow OR sfp", "cause:slow", "'NEAR(slow drain)'", "'*'", "'\"'"}) {
        EXPECT_EQ(ids(fmt::format("search {}", words)), "") << words;
    }
}

TEST_F(Symptoms, MergingCountsASharedIncidentOnceAndKeepsBothFixes) {
    record_troubles(box, {{"Bad cable", "sw1/3/crc_errors", 1, 5, "--fix 'Clean it'"},
                          {"Bad cable", "sw1/3/crc_errors", 20, 5}});
    EXPECT_THAT(json("merge 1 3"), HasSubstr(R"("fix":"Replace the optic\nClean it")"));
    record_troubles(box, {{"bad cable", "sw1/3/crc_errors", 21, 5}});
    EXPECT_EQ(all(), "1,Failing SFP,4;2,Slow drain,1;");
    EXPECT_EQ(ids("search cable"), "1");
    EXPECT_EQ(box.run("kb verify").code, 0);
}

TEST_F(Symptoms, AreEditedAndForgottenWholeOrNotAtAll) {
    const auto before = read_bytes(box.path(usual_base));
    for (const auto* bad : {"forget 1 9", "merge 1 2 9", "merge 1 1", "edit 1 --cause 'slow drain'",
                            "edit 1 --cause ' '", "edit 1", "forget 1 --since 2024-03-06",
                            "forget 1 --incident 2", "forget --baseline none"}) {
        EXPECT_EQ(box.run(fmt::format("symptoms {}", bad)).code, 2) << bad;
    }
    EXPECT_TRUE(read_bytes(box.path(usual_base)) == before);
    EXPECT_EQ(ids("edit 1 --cause 'Dirty optic'"), "1");
    EXPECT_EQ(ids("search failing"), "");
    EXPECT_EQ(ids("forget --incident 1"), "");
    EXPECT_EQ(ids("forget 2"), "2");
    record_troubles(box, {{"Slow drain", "esx12/write_ms"}});
    EXPECT_EQ(all(), "1,Dirty optic,1;3,Slow drain,1;");
    EXPECT_EQ(box.run("kb verify").code, 0);
}

TEST_F(Symptoms, SqlOnlyReads) {
    const auto before = read_bytes(box.path(usual_base));
    for (const auto* sql :
         {"DELETE FROM symptom", "DELETE FROM symptom RETURNING id", "ATTACH 'new.db' AS x",
          "VACUUM INTO 'new.db'", "VACUUM", "PRAGMA user_version = 7", "PRAGMA journal_mode = WAL",
          "CREATE TEMP TABLE t (x)", "SELECT 1; DROP TABLE victim", "SELECT 1; SELECT 2", "BEGIN",
          "SELECT load_extension('none')", "ANALYZE", "REINDEX", "SELECT zeroblob(9e8) || 'x'",
          ""}) {
        EXPECT_EQ(box.run(fmt::format("kb sql \"{}\"", sql)).code, 2) << sql;
    }
    EXPECT_TRUE(read_bytes(box.path(usual_base)) == before);
    EXPECT_FALSE(std::filesystem::exists(box.path("new.db")));
    EXPECT_EQ(answer_to(box, "SELECT value FROM json_each('[4]'); -- a remark"), "4;");
    EXPECT_EQ(answer_to(box, "SELECT count(*) FROM pragma_table_info('victims')"), "2;");
    EXPECT_EQ(answer_to(box, "SELECT '=1+1', -2, 'a,b', NULL"), "'=1+1,-2,\"a,b\",;");
    EXPECT_THAT(box.run("kb sql 'SELECT char(27) AS x'").out, Not(HasSubstr("\x1b")));
    EXPECT_THAT(box.run("kb sql \"SELECT 1 AS a, '1' AS a, NULL AS b\" --format json").out,
                HasSubstr(R"({"a":1,"a:2":"1","b":null})"));
}

TEST(NoKnowledgeBase, IsCreatedByACommandThatReadsOrFails) {
    const Sandbox box;
    for (const auto* command : {"symptoms list", "symptoms top", "symptoms search x"}) {
        EXPECT_EQ(box.run(command).code, 0) << command;
    }
    for (const auto* command : {"symptoms show 1", "symptoms forget 1", "symptoms edit 1 --fix x",
                                "kb export", "kb verify", "kb backup b.db", "kb sql 'SELECT 1'",
                                "kb import none", "learn --from-incidents"}) {
        EXPECT_EQ(box.run(command).code, 2) << command;
    }
    EXPECT_FALSE(std::filesystem::exists(box.path(".local")));
}

/// At each of eight sites, the hosts with the `bad` value in a column are the victims.
void record_sites(const Sandbox& box, const char* column, const char* bad, const char* good) {
    for (int site = 1; site <= 8; ++site) {
        auto hosts = fmt::format("id,{}\n", column);
        std::string victims;
        for (int host = 0; host < 12 + site; ++host) {
            const bool suffers = (host + site) % 4 == 0;
            hosts += fmt::format("h{},{}\n", host, suffers ? bad : good);
            victims += suffers ? fmt::format(" --victim H{}", host) : "";
        }
        box.write({{"site/host.csv", hosts}});
        record_troubles(box,
                        {{"Stalls near zeus", "h1/write_ms", site, 10, "--config site" + victims}});
    }
}

TEST(IncidentsAsReports, TeachARuleThatCheckApplies) {
    const Sandbox box;
    record_sites(box, "os", "Plan9", "Linux");
    const Trouble mistyped{"Stalls near zeus", "h1/write_ms", 20, 10,
                           "--config site --victim host:h100"};
    EXPECT_THAT(record_trouble(box, mistyped).err, HasSubstr("has no `host:h100`"));
    EXPECT_EQ(answer_to(box, "SELECT seen FROM symptoms"), "8;");
    EXPECT_EQ(answer_to(box, "SELECT entity FROM victims WHERE incident = 1"),
              "host:h11;host:h3;host:h7;");

    std::filesystem::remove_all(box.path("site"));
    EXPECT_THAT(box.run("learn --from-incidents --accept").out,
                HasSubstr("1 rule from 8 reports at 8 sites"));
    ASSERT_EQ(box.run("kb export all.toml").code, 0);
    ASSERT_EQ(box.run("kb export shared.toml --anonymise").code, 0);
    EXPECT_THAT(read_bytes(box.path("shared.toml")), Not(HasSubstr("zeus")));
    ASSERT_EQ(box.run("kb import all.toml --kb copy.db").code, 0);
    ASSERT_EQ(box.run("kb import shared.toml --kb vendor.db").code, 0);
    EXPECT_TRUE(box.run("kb export --kb copy.db").out == read_bytes(box.path("all.toml")));
    EXPECT_THAT(box.run("learn --from-incidents --kb copy.db").out, HasSubstr("from 8 reports"));
    box.write({{"host.csv", "id,os\nnew,Plan9\nfine,Linux\n"}});
    EXPECT_THAT(box.run("check host.csv --only 'learned-*' --format json --kb vendor.db").out,
                HasSubstr(R"("affects":["host:new"])"));
}

TEST(IncidentsAsReports, ARuleAboutASitesOwnValueIsNotShared) {
    const Sandbox box;
    record_sites(box, "tenant", "acme", "globex");
    EXPECT_THAT(box.run("learn --from-incidents").out, HasSubstr("1 rule from 8 reports"));
    EXPECT_THAT(box.run("kb export").out, HasSubstr("Avoid any host"));
    EXPECT_THAT(box.run("kb export --anonymise").out, Not(HasSubstr("Avoid any host")));
}

} // namespace
} // namespace sanwise::test
