#include "tests/counters/counters_harness.hpp"

namespace sanwise::test {
namespace {

TEST(CiscoCounters, ReadsThePlainLayout) {
    const auto totals = totals_of_log(R"(mds# show clock
Time source is NTP
10:00:00.123 UTC Fri Mar 01 2024
mds# sh int counters
fc1/3
    5 minutes input rate 352 bits/sec, 44 bytes/sec, 0 frames/sec
    100 frames input, 2000 bytes
      0 class-2 frames, 0 bytes
      100 class-3 frames, 2000 bytes
      1 discards, 7 errors, 7 CRC/FCS
      0 unknown class, 2 too long, 0 too short
    300 frames output, 4000 bytes
      10 discards, 0 errors
    9 timeout discards, 1 credit loss
    3 input OLS, 7 LRR, 0 NOS, 36 loop inits
    6 output OLS, 1 LRR, 1 NOS, 4 loop inits
    4 link failures, 5 sync losses, 6 signal losses
     14 Transmit B2B credit transitions to zero
      800000 2.5us TxWait due to lack of transmit credits
      Percentage Tx credits not available for last 1s/1m/1h/72h: 0%/0%/0%/0%
    Last clearing of "show interface" counters : 1d02h
mgmt0
    55 frames input, 66 bytes
)");
    EXPECT_THAT(totals.metrics,
                IsSupersetOf({"mds/fc1/3/rx_frames: 100", "mds/fc1/3/rx_bytes: 2000",
                              "mds/fc1/3/tx_bytes: 4000", "mds/fc1/3/discards: 11",
                              "mds/fc1/3/crc_errors: 7", "mds/fc1/3/tx_timeouts: 9",
                              "mds/fc1/3/credit_losses: 1", "mds/fc1/3/link_resets_out: 7",
                              "mds/fc1/3/link_resets_in: 1", "mds/fc1/3/signal_losses: 6",
                              "mds/fc1/3/tx_wait: 2", "mds/fc1/3/since_clear: 93600"}));
    EXPECT_THAT(totals.with("mgmt"), IsEmpty());
    EXPECT_THAT(totals.times, ElementsAre("2024-03-01T10:00:00Z"));
}

TEST(CiscoCounters, BothDetailedLayoutsGiveTheSameMetrics) {
    const auto older = totals_of_log(R"(mds# show interface fc1/3 counters detailed
fc1/3
    100 frames, 2000 bytes received
    90 class-3 frames, 1900 bytes received
    1 discards, 0 errors received
    300 frames, 4000 bytes transmitted
    10 discards, 0 errors transmitted
    9 timeout discards, 1 credit loss
    4 link failures, 5 sync losses, 6 signal losses
    21 invalid transmission words
    7 invalid CRCs, 0 Delimiter Errors
    8 link reset responses received
    800000 2.5us TxWait due to lack of transmit credits
    3 fec uncorrected blocks
)");
    const auto newer = totals_of_log(R"(mds# show interface fc1/3 counters detailed
fc1/3
    Rx 5 min rate bit/sec:                                                0
Total Stats:
    Rx total frames:                                                    100
    Tx total frames:                                                    300
    Rx total bytes:                                                    2000
    Tx total bytes:                                                    4000
    Rx total discards:                                                    1
    Tx total discards:                                                   10
Link Stats:
    Rx Link failures:                                                     4
    Rx Sync losses:                                                       5
    Rx Signal losses:                                                     6
    Rx Invalid transmission words:                                       21
    Rx Invalid CRCs:                                                      7
    Rx FEC uncorrected blocks:                                            3
    Rx Link Reset Responses(LRR):                                         8
Congestion Stats:
    Tx Timeout discards:                                                  9
    Tx Credit loss:                                                       1
    TxWait 2.5us due to lack of transmit credits:                    800000
Last clearing of "show interface" counters:                           never
)");
    EXPECT_EQ(newer.metrics.size(), 15);
    EXPECT_THAT(older.metrics, testing::UnorderedElementsAreArray(newer.metrics));
}

TEST(CiscoCounters, ReadsSeveralCommandsOfATechSupportAsOneCapture) {
    const auto totals = totals_of_log(R"(`show switchname`
mds-b
`show interface`
port-channel 2 is trunking
    Speed is 32 Gbps
    Transmit B2B Credit is 64
    10 frames input,20 bytes
      3 invalid CRC/FCS,0 unknown class
`show interface counters brief`
-------------------------------------------------------------------------------
Interface          Input (rate is 5 min avg)      Output (rate is 5 min avg)
                   Rate     Total                 Rate     Total
                   MB/s     Frames                MB/s     Frames
-------------------------------------------------------------------------------
fc1/1              12       500                   0        600
port-channel2      0        11                    0        40
)");
    EXPECT_THAT(
        totals.metrics,
        IsSupersetOf({"mds-b/fc1/1/rx_frames: 500", "mds-b/fc1/1/tx_frames: 600",
                      "mds-b/port-channel2/crc_errors: 3", "mds-b/port-channel2/speed: 32",
                      "mds-b/port-channel2/tx_credits: 64", "mds-b/port-channel2/online: 1"}));
}

TEST(CiscoCounters, ReadsATransceiverAndItsOwnLimits) {
    const auto totals = totals_of_log(R"(mds# show interface transceiver details
fc1/3 sfp is present
                                     Alarms                  Warnings
                                High        Low         High          Low
  Temperature   35.10 C        75.00 C     -5.00 C     70.00 C        0.00 C
  Tx Power       -2.50 dBm       1.70 dBm  -13.00 dBm   -1.30 dBm     -9.00 dBm
  Rx Power      -16.20 dBm --    3.00 dBm  -15.90 dBm    0.00 dBm    -11.90 dBm
  Note: ++  high-alarm; +  high-warning; --  low-alarm; -  low-warning
fc1/4 sfp is present
  Rx Power          N/A     --   3.00 dBm  -15.90 dBm    0.00 dBm    -11.90 dBm
fc1/5 sfp is present
        Temperature        : 30.50 C
        Optical Rx Power   : -4.10 dBm
)");
    EXPECT_THAT(totals.metrics,
                IsSupersetOf({"mds/fc1/3/rx_power: -16.2", "mds/fc1/3/rx_power_low_alarm: -15.9",
                              "mds/fc1/3/tx_power_high_warning: -1.3",
                              "mds/fc1/3/temperature_high_alarm: 75", "mds/fc1/5/rx_power: -4.1",
                              "mds/fc1/5/temperature: 30.5"}));
    EXPECT_THAT(totals.with("fc1/4"), IsEmpty());
}

} // namespace
} // namespace sanwise::test
