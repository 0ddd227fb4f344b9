#include "tests/counters/counters_harness.hpp"

namespace sanwise::test {
namespace {

TEST(BrocadeCounters, NamesEachColumnFromTheHeader) {
    const auto totals = totals_of_log("core:admin> porterrshow\n" + error_header +
                                      "  4: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19\n");
    EXPECT_THAT(totals.metrics,
                ElementsAre("core/4/tx_frames: 1", "core/4/rx_frames: 2", "core/4/enc_in: 3",
                            "core/4/crc_errors: 4", "core/4/crc_good_eof: 5", "core/4/too_short: 6",
                            "core/4/too_long: 7", "core/4/bad_eof: 8", "core/4/enc_out: 9",
                            "core/4/discards: 10", "core/4/link_failures: 11",
                            "core/4/sync_losses: 12", "core/4/signal_losses: 13",
                            "core/4/rejected_frames: 14", "core/4/busy_frames: 15",
                            "core/4/tx_timeouts: 16", "core/4/rx_timeouts: 17",
                            "core/4/pcs_errors: 18", "core/4/fec_uncorrected: 19"));
}

TEST(BrocadeCounters, ReadsOlderAndNewerColumns) {
    const auto totals = totals_of_log(R"(old:admin> porterrshow
       frames  enc  crc  too  too  bad  enc disc link loss loss frjt fbsy  new
       tx   rx   in  err shrt long  eof  out   c3 fail sync  sig           col
     =====================================================================
  0:  1.5m 2.1g   0    7    0    0    0  33k    0    2    0    0    0    0    9
)");
    EXPECT_THAT(totals.metrics, IsSupersetOf({"old/0/rx_frames: 2100000000", "old/0/crc_errors: 7",
                                              "old/0/enc_out: 33000", "old/0/link_failures: 2"}));
    EXPECT_THAT(totals.with("good_eof"), IsEmpty());
}

TEST(BrocadeCounters, LeavesOutARowThatIsCutShort) {
    const auto totals = totals_of_log(porterrshow("3") + "  5:  100 9 0 77\n");
    EXPECT_THAT(totals.with("crc_errors"), ElementsAre("core/4/crc_errors: 3"));
    EXPECT_THAT(totals.notes.warnings, ElementsAre(HasSubstr("a.log:5: this row of porterrshow")));
}

TEST(BrocadeCounters, PrefersTheExactCountToTheRoundedOne) {
    const auto totals = totals_of_log(porterrshow("1.2k") + R"(core:admin> portstatsshow 4
tim_txcrd_z             400000      Time TX Credit Zero (2.5Us ticks)
tim_txcrd_z_vc  0- 3:  0           0           400000      0
er_crc                  1234        Frames with CRC errors
er_single_credit_loss2             Single vcrdy/frame loss on link
er_multi_credit_loss    3           Multiple vcrdy/frame loss on link
)");
    EXPECT_THAT(totals.metrics, IsSupersetOf({"core/4/crc_errors: 1234", "core/4/tx_wait: 1",
                                              "core/4/credit_losses: 5"}));
}

TEST(BrocadeCounters, JoinsTheHalvesOfA64BitCounter) {
    EXPECT_THAT(totals_of_log(R"(core:admin> portstats64show 3/12
stat64_wtx      2           top_int : 4-byte words transmitted
                5           bottom_int : 4-byte words transmitted
er64_crc        0           top_int : Frames with CRC errors
                8           bottom_int : Frames with CRC errors
)")
                    .metrics,
                ElementsAre("core/3/12/tx_bytes: 34359738388", "core/3/12/crc_errors: 8"));
}

TEST(BrocadeCounters, DropsCountsOfWordsThatMayHaveWrapped) {
    const auto bytes = [](std::string_view words, std::string_view frames) {
        return totals_of_log(fmt::format("core:admin> portstatsshow 4\nstat_wtx {} words\n"
                                         "stat_ftx {} frames\n",
                                         words, frames))
            .with("bytes");
    };
    EXPECT_THAT(bytes("5000", "10"), ElementsAre("core/4/tx_bytes: 20000"));
    EXPECT_THAT(bytes("5000", "900000000"), IsEmpty());
    EXPECT_THAT(bytes("50000000000", "900000000"), ElementsAre("core/4/tx_bytes: 200000000000"));
}

TEST(BrocadeCounters, SaysHowLongAgoTheCountersWereCleared) {
    EXPECT_THAT(
        totals_of_log(date_at("10:00:00") + R"(core:admin> portstatsshow -i 8-9
port:  8
=========
er_crc               0      Frames with CRC errors
phy_stats_clear_ts   03-01-2024 UTC Fri 09:00:00     Timestamp of phy_port stats clear
port:  9
=========
er_crc               1      Frames with CRC errors
phy_stats_clear_ts   0      Timestamp of phy_port stats clear
)")
            .metrics,
        ElementsAre("core/8/crc_errors: 0", "core/8/since_clear: 3600", "core/9/crc_errors: 1"));
}

TEST(BrocadeCounters, ReadsTheLinkCountsOfPortshow) {
    EXPECT_THAT(totals_of_log(R"(core:admin> portshow 6
portIndex:   6
state transition count:    3
portId:    010600
Interrupts:        0          Link_failure: 1          Frjt:         0
Overrun:           0          Lr_in:        2
Suspended:         0          Lr_out:       13
)")
                    .metrics,
                IsSupersetOf({"core/6/state_changes: 3", "core/6/link_failures: 1",
                              "core/6/link_resets_in: 2", "core/6/link_resets_out: 13"}));
}

TEST(BrocadeCounters, ReadsAnOpticAndItsOwnLimits) {
    const auto totals = totals_of_log(R"(core:admin> sfpshow -all
=============
Slot  1/Port  2:
=============
                                           Alarm                  Warn
                                    low         high       low         high
Temperature: 41      Centigrade      -10        90         -5          85
Voltage:     3300.0  mVolts          2900.0     3700.0     3000.0      3600.0
RX Power:    -3.0    dBm (501.2uW)   10.0   uW  1258.9 uW  100.0  uW   1000.0 uW
=============
Slot  1/Port  3:
=============
Temperature: Not Available
RX Power:    -inf    dBm (0.0   uW)
TX Power:    100.0   uWatts
)");
    EXPECT_THAT(totals.metrics,
                IsSupersetOf({"core/1/2/temperature: 41", "core/1/2/temperature_high_alarm: 90",
                              "core/1/2/voltage_low_warning: 3", "core/1/2/rx_power: -3",
                              "core/1/2/rx_power_low_alarm: -20", "core/1/2/rx_power_high_alarm: 1",
                              "core/1/2/rx_power_low_warning: -10"}));
    EXPECT_THAT(totals.with("1/3/"),
                ElementsAre("core/1/3/rx_power: -40", "core/1/3/tx_power: -10"));
}

TEST(BrocadeCounters, ReadsASupportDumpOfADirector) {
    const auto totals = totals_of_log(R"(Date:
Fri Mar  1 10:00:00 CET 2024
CURRENT CONTEXT -- 0 , 128
/fabos/cliexec/switchshow :
switchName:	dir1
Index Slot Port Address Media  Speed        State    Proto
============================================================
 140    2   12   018c00   id    N16	  Online      FC  F-Port  10:00:00:00:c9:00:00:01
/fabos/cliexec/portlogdump :
Mon Jan  1 08:00:00 2024
/fabos/cliexec/porterrshow:
)" + error_header + error_row(140, "5", "6") +
                                      R"(portstatsshow 140
er_bad_os     12     Invalid ordered set
CURRENT CONTEXT -- 1 , 10
switchName:	dir1_tape
/fabos/cliexec/porterrshow:
)" + error_header + error_row(7, "5", "1"));
    EXPECT_THAT(totals.metrics,
                IsSupersetOf({"dir1/2/12/crc_errors: 6", "dir1/2/12/bad_ordered_sets: 12",
                              "dir1/2/12/speed: 16", "dir1_tape/7/crc_errors: 1"}));
    EXPECT_THAT(totals.times, ElementsAre("2024-03-01T10:00:00+01:00"));
}

TEST(BrocadeCounters, SaysWhenNothingNamesThePort) {
    EXPECT_THAT(error_of([] { totals_of_log("er_crc   4   Frames with CRC errors\n"); }),
                HasSubstr("a.log:1: nothing says which port"));
}

std::string statistics(int time, int errors) {
    return fmt::format(R"({{"Response": {{"fibrechannel-statistics": [{{"name": "0/4",
        "in-crc-errors": 0, "crc-errors": {0}, "out-octets": 77, "time-generated": {1}}}]}}}})",
                       errors, 1709287200 + time);
}

TEST(BrocadeCounters, ReadsPollsOfTheRestInterface) {
    const auto totals = totals_of(
        {{"1/statistics.json", statistics(0, 2)},
         {"1/switch.json", R"({"Response": {"fibrechannel-switch":
             {"name": "10:00:00:05:1e:00:00:01", "user-friendly-name": "core"}}})"},
         {"1/media.json", R"({"Response": {"media-rdp": [{"name": "fc/0/4", "rx-power": 100.0,
             "voltage": 3300, "remote-media-tx-power": 1000.0}]}})"},
         {"2/statistics.json", statistics(60, 5)}});
    EXPECT_THAT(totals.metrics,
                UnorderedElementsAre("core/4/crc_errors: 2 5", "core/4/tx_bytes: 77 77",
                                     "core/4/rx_power: -10 -", "core/4/voltage: 3.3 -",
                                     "core/4/remote_tx_power: 0 -"));
    EXPECT_THAT(totals.notes.warnings, IsEmpty());
    EXPECT_THAT(totals.notes.assumptions, ElementsAre(HasSubstr("taken to be `core`")));
}

} // namespace
} // namespace sanwise::test
