#include "tests/counters/counters_harness.hpp"

namespace sanwise::test {
namespace {

const std::string errdump = R"(core:admin> errdump
Fabric OS: v8.2.3

2024/03/01-10:00:05, [AN-1014], 71, FID 128, INFO, core, Frame timeout detected, tx port 4 rx port 9, sid 10900, did 10400, timestamp 2024-03-01 10:00:05 .

2024/03/01-10:00:40, [AN-1014], 72, FID 128, INFO, core, Frame timeout detected, tx port 4 rx port 9, sid 10900, did 10400, timestamp 2024-03-01 10:00:40 .

2024/03/01-10:02:00:123456, [ZONE-1022], 73, SLOT 6 | FID 128, INFO, core, The effective configuration has changed to prod.
)";

TEST(EventLogs, CountsEachCodeInEachMinute) {
    const auto totals = totals_of_log(errdump);
    EXPECT_THAT(totals.metrics,
                ElementsAre("core/event_ZONE-1022: 0 0 1", "core/4/event_AN-1014: 2 0 0",
                            "core/4/logged_timeouts: 2 0 0"));
    EXPECT_EQ(totals.times[0], "2024-03-01T10:00:00");
}

TEST(EventLogs, CountsRunOnToTheTimeOfTheListing) {
    EXPECT_THAT(totals_of_log(date_at("10:04:30") + errdump).with("AN-1014"),
                ElementsAre("core/4/event_AN-1014: 2 0 0 0 0"));
}

TEST(EventLogs, AnEventInTwoListingsCountsOnce) {
    const auto once = totals_of_log(errdump).metrics;
    EXPECT_EQ(totals_of_log(errdump + errdump).metrics, once);
    EXPECT_EQ(totals_of({{"monday.log", errdump}, {"tuesday.log", errdump}}).metrics, once);
}

TEST(EventLogs, ReadsShowLogging) {
    const std::string down = "2024 Mar  1 10:00:05 mds %PORT-5-IF_DOWN_LINK_FAILURE: %$VSAN 10%$ "
                             "Interface fc1/5 is down (Link failure loss of signal)\n";
    EXPECT_THAT(totals_of_log("mds# show logging logfile\n" + down + down +
                              "2024 Mar  1 10:01:00 mds last message repeated 3 times\n")
                    .metrics,
                ElementsAre("mds/fc1/5/event_PORT-5-IF_DOWN_LINK_FAILURE: 2 3",
                            "mds/fc1/5/logged_link_failures: 2 3"));
}

TEST(EventLogs, ReadsBothVendorsFromOneSyslogByTheirOwnClocks) {
    const auto totals = totals_of_log(
        "Mar  1 11:00:01 web1 sshd[7]: Accepted publickey\n"
        "Mar  1 11:00:02 mds : 2024 Mar  1 10:00:01 UTC: %PORT-5-IF_UP: Interface fc1/5 is up\n"
        "<188>Mar  1 11:00:03 192.0.2.7 raslogd: 2024/03/01-10:00:02 (GMT), [C3-1014], 9, WWN "
        "10:00:00:05:1e:00:00:01 | CHASSIS, WARNING, dir1, Link Reset on Port S3,P12(44) vc_no=0\n"
        "<190>1 2024-03-01T10:00:04Z edge raslogd - - [timestamp@1588 "
        "value=\"2024-03-01T10:00:04.5\"]"
        "[msgid@1588 value=\"SEC-1203\"][swname@1588 value=\"edge\"] Login via SSH on port 22\n");
    EXPECT_THAT(totals.with("event_"),
                UnorderedElementsAre("mds/fc1/5/event_PORT-5-IF_UP: 1", "edge/event_SEC-1203: 1",
                                     "dir1/3/12/event_C3-1014: 1"));
}

TEST(EventLogs, TakesTheSwitchFromThePromptAndPassesOverThePager) {
    EXPECT_THAT(
        totals_of_log("mds# show logging last 9\n\x1b[7m--More--\x1b[m\r2024-03-01T10:00:00 "
                      "%PORT-5-IF_UP: Interface\u00A0fc1/5 is up\n")
            .with("event_"),
        ElementsAre("mds/fc1/5/event_PORT-5-IF_UP: 1"));
}

TEST(EventLogs, BlamesNeitherAPortsNameNorTheReceivingPort) {
    const std::string start = "2024/03/01-10:00:05, [";
    EXPECT_THAT(
        totals_of_log(
            start +
            "MAPS-1003], 7, FID 128, WARNING, core, esx-port2, F-Port 3/12, "
            "Condition=ALL_PORTS(DEV_LATENCY_IMPACT==IO_PERF_IMPACT)\n" +
            start +
            "AN-1014], 8, FID 128, INFO, core, Frame timeout detected, tx port -1 rx port 9\n")
            .with("logged_"),
        ElementsAre("core/logged_timeouts: 1", "core/3/12/logged_latency: 1"));
}

TEST(EventLogs, AveragesALongLogOverLongerSteps) {
    const auto totals = totals_of_log(
        errdump + "2024/05/01-10:00:00, [FW-1424], 99, FID 128, WARNING, core, Status changed.\n");
    EXPECT_THAT(totals.with("AN-1014"), ElementsAre(HasSubstr("AN-1014: 0.4 0 0")));
    EXPECT_THAT(totals.notes.assumptions, ElementsAre(HasSubstr("averaged over 5 minutes")));
}

TEST(EventLogs, SaysWhenAnEventHasNoYear) {
    EXPECT_THAT(error_of([] { totals_of_log("Mar  1 10:00:02 mds %PORT-5-IF_UP: fc1/5 is up\n"); }),
                HasSubstr("a.log:1: this event is left out"));
}

} // namespace
} // namespace sanwise::test
