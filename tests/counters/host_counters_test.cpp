#include "tests/counters/counters_harness.hpp"

namespace sanwise::test {
namespace {

TEST(HostCounters, ReadsWhatGrepPrints) {
    const auto capture = [](std::string_view time, std::string_view errors) {
        return fmt::format(R"([root@db01 ~]# date
Fri Mar  1 {} UTC 2024
[root@db01 ~]# grep -r . /sys/class/fc_host/host*/statistics/
/sys/class/fc_host/host3/statistics/invalid_crc_count:{}
/sys/class/fc_host/host3/statistics/dumped_frames:0xffffffffffffffff
/sys/class/fc_host/host3/statistics/tx_words:0x10
grep: /sys/class/fc_host/host3/statistics/reset_statistics: Permission denied
)",
                           time, errors);
    };
    EXPECT_THAT(totals_of_log(capture("10:00:00", "0x2") + capture("10:01:00", "0x1a")).metrics,
                ElementsAre("db01/host3/crc_errors: 2 26", "db01/host3/tx_bytes: 64 64"));
}

TEST(HostCounters, ReadsCatTailLoopsAndSystool) {
    for (const std::string output : {
             "cat /sys/class/fc_host/host3/statistics/link_failure_count\n0x5\n",
             "tail statistics/*\n==> /sys/class/fc_host/host3/statistics/link_failure_count "
             "<==\n0x5\n",
             "./loop\n/sys/class/fc_host/host3/statistics/link_failure_count\n0x5\n",
             "./loop\n/sys/class/fc_host/host3/statistics/link_failure_count = 0x5\n",
             "cd /sys/class/fc_host/host3/statistics; grep . *\nlink_failure_count:0x5\n",
             "systool -c fc_host -v\n  Class Device = \"host3\"\n    link_failure_count  = "
             "\"0x5\"\n",
         }) {
        EXPECT_THAT(totals_of_log("root@db01:~# " + output).metrics,
                    ElementsAre("db01/host3/link_failures: 5"))
            << output;
    }
}

TEST(HostCounters, RefusesValuesWithoutNames) {
    EXPECT_THAT(error_of([] {
                    totals_of_log("root@db01:~# cat /sys/class/fc_host/host*/statistics/nos_count\n"
                                  "0x0\n0x4\n");
                }),
                HasSubstr("a.log:2: `cat` does not say which value is which"));
}

TEST(HostCounters, ReadsTwoSosreportsAndNothingElseInThem) {
    Files files;
    for (const std::string minute : {"0", "5"}) {
        const auto top = "sosreport-db01-" + minute;
        const auto adapter = top + "/sys/devices/pci0000:00/host3/fc_host/host3/";
        files[top + "/sos_commands/date/date"] = "Fri Mar  1 10:0" + minute + ":00 UTC 2024\n";
        files[top + "/sos_commands/host/hostname"] = "db01.example.org\n";
        files[top + "/etc/os-release"] = "NAME=Linux\n";
        files[top + "/var/log/table.csv"] = "time,x\n1,2\n";
        files[adapter + "statistics/invalid_crc_count"] = "0x" + minute + "\n";
        files[adapter + "port_name"] = "0x1000000000000002\n";
    }
    const auto totals = totals_of(files);
    EXPECT_THAT(totals.metrics,
                UnorderedElementsAre("db01.example.org/host3/crc_errors: 0 5",
                                     "db01.example.org/host3/wwpn_high: 268435456 268435456",
                                     "db01.example.org/host3/wwpn_low: 2 2"));
    EXPECT_THAT(totals.times, ElementsAre("2024-03-01T10:00:00Z", "2024-03-01T10:05:00Z"));
    EXPECT_THAT(totals.notes.warnings, IsEmpty());
}

TEST(HostCounters, ReadsScrapesOfTheNodeExporter) {
    const auto scrape = [](std::string_view time, int errors) {
        return fmt::format(R"(# TYPE node_fibrechannel_info gauge
node_fibrechannel_info{{fc_host="host0",port_state="Online",speed="16 Gbit",supported_speeds="8 Gbit, 16 Gbit"}} 1
node_fibrechannel_invalid_crc_total{{fc_host="host0"}} {}
node_fibrechannel_rx_words_total{{fc_host="host0"}} 1.5e+06
node_load1 0.5
node_time_seconds {}
node_uname_info{{machine="x86_64",nodename="db01"}} 1
)",
                           errors, time);
    };
    const auto totals = totals_of_log(scrape("1.7092872001e+09", 1) + scrape("1.70928726e+09", 4));
    EXPECT_THAT(totals.metrics,
                UnorderedElementsAre("db01/host0/crc_errors: 1 4", "db01/host0/online: 1 1",
                                     "db01/host0/rx_bytes: 6000000 6000000",
                                     "db01/host0/speed: 16 16"));
    EXPECT_THAT(totals.times, ElementsAre("2024-03-01T10:00:00Z", "2024-03-01T10:01:00Z"));
}

} // namespace
} // namespace sanwise::test
