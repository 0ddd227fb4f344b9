// `check --metrics` and `diagnose --config`, as users call them.
#include "tests/health/health_harness.hpp"

namespace sanwise::test {
namespace {

const std::string drain_captures = SOURCE_DIR "/examples/slow-drain/captures";
const std::string drain_counters = SOURCE_DIR "/examples/slow-drain/counters";
const std::string check_drain = "check " + drain_captures + " --metrics " + drain_counters;

// An hour of a table whose cells `row` gives for each minute.
std::string hour_of(std::string_view header, const std::function<std::string(int)>& row,
                    int day = 14) {
    auto text = fmt::format("time,{}\n", header);
    for (int minute = 0; minute < 60; ++minute) {
        text += fmt::format("2026-03-{} 02:{:02},{}\n", day, minute, row(minute));
    }
    return text;
}

TEST(CheckMetrics, NamesTheSlowDeviceAndItsVictimsButNoBystander) {
    const auto outcome = Sandbox().run(check_drain + " --only 'slow-drain-*' --format json");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.out, HasSubstr(R"("severity":"error","entity":"switch_port:a-edge/2")"));
    EXPECT_THAT(outcome.out, HasSubstr(R"("affects":["host:backup01","host:esx11","host:esx12"])"));
    EXPECT_THAT(outcome.out, HasSubstr(R"("errors":1,"warnings":0,"notes":0)"));
}

TEST(CheckMetrics, IsAbsentFromAPlainCheck) {
    const Sandbox sandbox;
    const auto outcome = sandbox.run("check " + drain_captures + " --all");
    EXPECT_EQ(outcome.code, 0);
    EXPECT_THAT(outcome.out, Not(HasSubstr("crc")));
    EXPECT_THAT(sandbox.run("check " + drain_captures + " --only crc-at-source").err,
                HasSubstr("need --metrics"));
    EXPECT_THAT(sandbox.run("check " + drain_captures + " --time-zone UTC").err,
                HasSubstr("--time-zone needs --metrics"));
}

TEST(CheckMetrics, SaysWhichSwitchWasNotMeasured) {
    EXPECT_THAT(Sandbox().run(check_drain + "/b-core.log --only crc-at-source").out,
                HasSubstr("in switch:a-core, switch:a-edge"));
}

TEST(CheckMetrics, GivesNoVerdictOnMetricsThatNoRuleKnows) {
    const Sandbox sandbox;
    sandbox.write({{"m.csv", "time,shop/orders\n09:00,1\n09:01,2\n"}});
    const auto outcome = sandbox.run("check --metrics m.csv");
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.out, HasSubstr("[[metric]]"));
    EXPECT_THAT(sandbox.run("check --metrics m.csv --output m.csv").err, HasSubstr("m.csv"));
    EXPECT_EQ(sandbox.run("check --metrics m.csv").out, outcome.out);
}

TEST(CheckMetrics, TakesWaiversAndThresholdsFromTheSite) {
    const Sandbox sandbox;
    sandbox.write({{"sanwise.toml", R"(
[rules.crc-at-source]
per_minute = 5
[[waiver]]
rule = "slow-drain-device"
entity = "switch_port:a-edge/*"
reason = "replaced tomorrow"
owner = "storage team"
expires = 2999-01-01
)"}});
    const auto out = sandbox.run(check_drain + " --only 'crc-at-*,slow-drain-*'").out;
    EXPECT_THAT(out, HasSubstr("error[crc-at-source]"));
    EXPECT_THAT(out, Not(HasSubstr("error[slow-drain-device]")));
}

TEST(CheckMetrics, TakesTheUsualLevelFromAHealthyPeriod) {
    const Sandbox sandbox;
    sandbox.write({{"now.csv", hour_of("sda/await", [](int) { return "40"; })},
                   {"before.csv", hour_of(
                                      "sda/await", [](int) { return "2"; }, 13)}});
    EXPECT_THAT(sandbox.run("check --metrics now.csv").out, HasSubstr("0 warnings"));
    EXPECT_THAT(sandbox.run("check --metrics now.csv --healthy before.csv").out,
                HasSubstr("warning[array-slow-or-queue-full]"));
}

TEST(CheckMetrics, RecognisesARecordedFailure) {
    const Sandbox sandbox;
    const auto night = [](int start, int day) {
        return hour_of(
            "db/locks,db/cpu,web/errors",
            [=](int minute) {
                const bool failed = minute >= start && minute < start + 12;
                return fmt::format("{},{},{}", (failed ? 90 : 5) + minute % 3, 30 + minute * 7 % 5,
                                   (failed ? 40 : 0) + minute % 2);
            },
            day);
    };
    sandbox.write(
        {{"first.csv", night(20, 14)}, {"second.csv", night(35, 21)}, {"calm.csv", night(99, 22)}});
    ASSERT_EQ(sandbox.run("record first.csv --cause 'lock storm' --fix 'stop the report'").code, 0);
    const auto again = sandbox.run("check --metrics second.csv");
    EXPECT_EQ(again.code, 1);
    EXPECT_THAT(again.out, testing::AllOf(HasSubstr("error[recurrent-failure]"),
                                          HasSubstr("lock storm"), HasSubstr("stop the report")));
    EXPECT_EQ(sandbox.run("check --metrics calm.csv --fail-on note").code, 0);
}

TEST(CheckMetrics, ReportsAStateThatNoBaselineHas) {
    const Sandbox sandbox;
    const auto level = [](int locks) {
        return hour_of("db/locks,db/cpu", [=](int minute) {
            return fmt::format("{},{}", locks + minute % 3, 30 + minute * 7 % 5);
        });
    };
    sandbox.write({{"usual.csv", level(5)}, {"odd.csv", level(90)}});
    ASSERT_EQ(sandbox.run("states usual.csv --save db").code, 0);
    EXPECT_THAT(sandbox.run("check --metrics odd.csv").out, HasSubstr("warning[unseen-state]"));
    EXPECT_EQ(sandbox.run("check --metrics usual.csv --fail-on note").code, 0);
}

TEST(HealthAndChange, AFailureIsUnsafeIfOnlyABadLinkRemains) {
    const Sandbox sandbox;
    EXPECT_EQ(sandbox.run("check " + drain_captures + " --fail fabric:A").code, 0);
    const auto outcome = sandbox.run(check_drain + " --fail fabric:A --format csv");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.out, HasSubstr("this leaves esx12 only on fabric b-core/vsan20 to reach "
                                       "flash1, where its port b-core/fc1/7 logs CRC errors"));
    EXPECT_THAT(outcome.out, Not(HasSubstr("leaves esx11")));
    EXPECT_THAT(outcome.out, Not(HasSubstr("slow-drain-device")));
}

TEST(HealthAndChange, CountsAPathThatAScriptTakesAwayForAWhile) {
    const Sandbox sandbox;
    sandbox.write({{"tonight.txt", "cfgremove prod_a, esx12_flash1\ncfgenable prod_a\n"
                                   "cfgadd prod_a, esx12_flash1\ncfgenable prod_a\n"}});
    EXPECT_THAT(sandbox.run(check_drain + " --change tonight.txt").out,
                HasSubstr("this leaves esx12 only on fabric b-core/vsan20"));
}

TEST(HealthAndChange, IsUnknownIfWhatRemainsWasNotMeasured) {
    const auto outcome = Sandbox().run(check_drain + "/a-edge.log --fail fabric:A");
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("capture the counters"));
}

TEST(HealthAndChange, SymptomsAreNewBesideAnOlderCapture) {
    EXPECT_THAT(Sandbox().run(check_drain + " --before " + drain_captures).out,
                HasSubstr("error[slow-drain-device]"));
}

TEST(DiagnoseWithConfig, NamesTheSourceFromTwoCaptures) {
    const auto call = "diagnose " + drain_counters + " --config " + drain_captures;
    const Sandbox sandbox;
    const auto outcome = sandbox.run(call);
    EXPECT_EQ(outcome.code, 0);
    EXPECT_THAT(outcome.out, HasSubstr("Source:  switch_port:a-edge/2\n"));
    EXPECT_THAT(outcome.out, HasSubstr("Victims: host:backup01, host:esx11, host:esx12\n"));
    EXPECT_THAT(sandbox.run(call + " --format html").out,
                HasSubstr("Source: switch_port:a-edge/2"));
}

TEST(DiagnoseWithConfig, PutsTheSourceOfTheGivenFailureFirst) {
    const Sandbox sandbox;
    const auto row = [](int minute) {
        const bool early = minute >= 5 && minute < 15;
        const bool late = minute >= 40 && minute < 50;
        return fmt::format("{},{},{}", early || late ? 35 : 0.01 * (minute % 2), early ? 80 : 0,
                           late ? 36 + minute % 9 : 0.1 * (minute % 4));
    };
    sandbox.write({{"m.csv", hour_of("a-core/8/tx_wait_percent,a-edge/2/tx_wait_percent,"
                                     "a-edge/0/tx_wait_percent",
                                     row)}});
    const auto out =
        sandbox
            .run("diagnose m.csv --failure 02:40..02:49 --format json --config " + drain_captures)
            .out;
    EXPECT_THAT(out, HasSubstr(R"("source":{"entity":"switch_port:a-edge/0")"));
    EXPECT_THAT(out, HasSubstr(R"("other_sources":[])"));
    EXPECT_THAT(out, HasSubstr("\"components\":[\n{\"name\":\"a-edge/0\""));
}

TEST(QuietCounters, HaveNoSourceButOneCaptureHasNoAnswer) {
    const Sandbox sandbox;
    sandbox.write({{"one.csv", "time,a-edge/0/crc\n09:00,7"},
                   {"two.csv", "time,a-edge/0/crc\n09:00,7\n09:05,7"}});
    const auto quiet = sandbox.run("diagnose two.csv --format json --config " + drain_captures);
    EXPECT_EQ(quiet.code, 0);
    EXPECT_THAT(quiet.out, HasSubstr(R"("source":null)"));
    EXPECT_EQ(sandbox.run("diagnose one.csv --config " + drain_captures).code, 2);
}

TEST(RealCounters, RaiseNoAlarmAndNoteTheirOldErrors) {
    const std::string folder = SOURCE_DIR "/../shared/captures/brocade-rest/o1-g620-003-vc5-f1";
    if (!std::filesystem::exists(folder)) {
        GTEST_SKIP() << "there are no real captures";
    }
    const auto outcome = Sandbox().run("check --fail-on warning --format csv --metrics " + folder);
    EXPECT_EQ(outcome.code, 0);
    for (const auto* port : {"/45,", "/46,", "/47,"}) {
        EXPECT_THAT(outcome.out, HasSubstr(port));
    }
}

} // namespace
} // namespace sanwise::test
