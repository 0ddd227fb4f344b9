// How captures are timed, told apart and turned into rates, whatever their vendor.
#include "tests/counters/counters_harness.hpp"

namespace sanwise::test {
namespace {

Texts crc_rates(const Files& files) {
    return Totals{columns_of(history_of(files))}.with("crc_errors");
}

TEST(Captures, TwoGiveARateInOneLogOrInTwoFiles) {
    const auto first = date_at("10:00:00") + porterrshow("10");
    const auto second = date_at("10:01:40") + porterrshow("60");
    for (const Files& files :
         {Files{{"a.log", first + second}}, Files{{"after.log", second}, {"before.log", first}},
          Files{{"a.log", first + second}, {"copy.log", first + second}},
          Files{{"a.log", porterrshow("10") + date_at("10:00:00") + porterrshow("60") +
                              date_at("10:01:40")}}}) {
        EXPECT_THAT(crc_rates(files), ElementsAre("core/4/crc_errors [/s]: - 0.5"));
    }
}

TEST(Captures, AClearGivesNoRate) {
    EXPECT_THAT(
        crc_rates({{"a.log", date_at("10:00:00") + porterrshow("4.2g") + date_at("10:00:10") +
                                 porterrshow("5") + date_at("10:00:20") + porterrshow("25")}}),
        ElementsAre("core/4/crc_errors [/s]: - - 2"));
}

TEST(Captures, ARateIsOverItsOwnSwitchsInterval) {
    const auto rates = crc_rates(
        {{"a.log", date_at("10:00:00") + porterrshow("0") + date_at("10:05:00") + porterrshow("0")},
         {"b.log", date_at("10:01:40", "edge") + porterrshow("0", "edge") +
                       date_at("10:05:00", "edge") + porterrshow("200", "edge")}});
    EXPECT_THAT(rates, Contains("edge/4/crc_errors [/s]: - 1"));
}

TEST(Captures, RoundedCountsGiveTheLeastRateThatTheyProve) {
    EXPECT_THAT(
        crc_rates({{"a.log", date_at("10:00:00") + porterrshow("1.2k") + date_at("10:00:10") +
                                 porterrshow("1.3k") + date_at("10:00:20") + porterrshow("2.4k")}}),
        ElementsAre("core/4/crc_errors [/s]: - 0 100"));
}

TEST(Captures, OneGivesTotalsAndANoteWhereRatesAreNeeded) {
    const Files files{{"a.log", porterrshow("7")}};
    EXPECT_THAT(totals_of(files).metrics, Contains("core/4/crc_errors: 7"));
    EXPECT_THAT(history_of(files).notes.assumptions, ElementsAre(HasSubstr("give no rates")));
}

TEST(Captures, WithoutAnyClockTheyAreNumbered) {
    const auto totals = totals_of_log(porterrshow("10") + porterrshow("60"));
    EXPECT_THAT(totals.with("crc_errors"), ElementsAre("core/4/crc_errors: 10 60"));
    EXPECT_THAT(totals.times, ElementsAre("1", "2"));
    EXPECT_THAT(totals.notes.assumptions, ElementsAre(HasSubstr("no capture has a `date`")));
}

TEST(Captures, OneWithoutAClockAmongOthersGivesOnlyTotals) {
    const auto totals =
        totals_of({{"a.log", date_at("10:00:00") + porterrshow("10") + porterrshow("60")},
                   {"b.log", porterrshow("7", "edge")}});
    EXPECT_THAT(totals.with("crc_errors"),
                ElementsAre("core/4/crc_errors: 10", "edge/4/crc_errors: 7"));
    EXPECT_THAT(totals.notes.warnings,
                ElementsAre(HasSubstr("a.log:7: these counters are left out")));
}

TEST(Captures, AShellTimesTheSwitchesThatItCalls) {
    std::string log;
    for (const auto* minute : {"0", "1"}) {
        log += fmt::format("me@jump:~$ date -Is\n2024-03-01T10:0{0}:00+05:30\n"
                           "me@jump:~$ ssh -q admin@core porterrshow\n{1}{2}",
                           minute, error_header, error_row(4, "1", minute));
    }
    const auto totals = totals_of_log(log);
    EXPECT_THAT(totals.with("crc_errors"), ElementsAre("core/4/crc_errors: 0 1"));
    EXPECT_EQ(totals.times[1], "2024-03-01T10:01:00+05:30");
}

TEST(Captures, AChangeToSummerTimeDoesNotLengthenTheInterval) {
    EXPECT_THAT(
        crc_rates({{"a.log", "core:admin> date\nSun Mar 31 01:59:30 CET 2024\n" + porterrshow("0") +
                                 "core:admin> date\nSun Mar 31 03:00:30 CEST 2024\n" +
                                 porterrshow("60")}}),
        ElementsAre("core/4/crc_errors [/s]: - 1"));
}

TEST(Captures, NamelessOnesAreOneSwitchOnlyIfTheirCountersContinue) {
    const auto bare = [](std::string_view time, std::array<std::string_view, 6> frames) {
        auto text = fmt::format("Fri Mar  1 {} CST 2024\n{}", time, error_header);
        for (int port = 0; const auto count : frames) {
            text += error_row(port++, count, "0");
        }
        return text;
    };
    const auto totals = totals_of({{"1.txt", bare("10:00:00", {"9", "1", "9", "1", "9", "1"})},
                                   {"2.txt", bare("10:00:10", {"2", "8", "2", "8", "2", "8"})},
                                   {"3.txt", bare("10:05:00", {"10", "1", "11", "2", "9", "1"})}});
    EXPECT_THAT(totals.with("/0/tx_frames"),
                UnorderedElementsAre("unnamed/0/tx_frames: 9 10", "unnamed-2/0/tx_frames: 2 -"));
}

TEST(Captures, AConfigurationAloneIsRefusedForWhatItIs) {
    for (const auto* name : {"a-core.log", "b-core.log"}) {
        EXPECT_THAT(error_of([&] {
                        totals_of_log(source_file(std::string("examples/dual-fabric/") + name));
                    }),
                    HasSubstr("a.log: this holds no port counters, optic readings or events"));
    }
    EXPECT_THAT(
        error_of([] { totals_of_log("device-alias name db01 pwwn 10:00:00:00:c9:00:00:01\n"); }),
        HasSubstr("it looks like a configuration"));
}

TEST(Captures, ATableThatNamesSuchCountersIsStillATable) {
    EXPECT_THAT(totals_of_log("time,er_crc,mAmps,fc_host/host0/nos_count\n0,1,2,3\n").metrics,
                ElementsAre("er_crc: 1", "mAmps: 2", "fc_host/host0/nos_count: 3"));
}

TEST(Captures, CountersAmongAConfigurationAreNotUnread) {
    const std::string zoning = "Effective configuration:\n cfg:\tprod\n zone:\tz1\n"
                               "\t\t10:00:00:00:c9:00:00:01\n\t\t50:00:00:00:c9:00:00:02\n\n";
    const std::string ports = "switchName:\tcore\nIndex Port Address Media Speed State Proto\n"
                              "  4   4   010400   id    N16   No_Light    FC\n";
    const std::string zones = "zoneset name prod vsan 10\n  zone name z1 vsan 10\n"
                              "  * fcid 0x010100 [pwwn 10:00:00:00:c9:00:00:01]\n";
    const std::string interface = "fc1/3\n    5 minutes input rate 0 bits/sec\n"
                                  "    100 frames input, 2000 bytes\n";
    const auto errors = error_header + error_row(4, "1", "2");
    const std::string statistics = "stat_wtx   5   4-byte words transmitted\n";
    for (const auto& text :
         {porterrshow("1"), errors, zoning + errors + "switchName:\tcore\n", ports + errors,
          ports + statistics, (ports + "porterrshow:\n").append(errors), interface,
          zones + interface, "mds# show interface counters\n" + interface,
          std::string("/sys/class/fc_host/host3/statistics/invalid_crc_count:0x2\n"),
          std::string("2024/03/01-10:02:00, [FW-1424], 73, FID 128, INFO, core, Changed.\n")}) {
        EXPECT_THAT(described(import_log(text).unread()), IsEmpty()) << text;
    }
}

} // namespace
} // namespace sanwise::test
