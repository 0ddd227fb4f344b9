// Whatever a tool calls a port or a counter, its symptom is found on the right entity.
#include "tests/health/health_harness.hpp"

namespace sanwise::test {
namespace {

Texts damaged(const Files& config, const Files& metrics) {
    Texts entities;
    for (const auto& finding : check_metrics(config, metrics).verdicts.findings) {
        if (finding.rule->id.text == "crc-at-source") {
            entities.push_back(finding.entity);
        }
    }
    return entities;
}

Files with_ports(const std::string& ports) {
    return {{"switch.csv", "id\nsw"}, {"switch_port.csv", "id,switch,index\n" + ports}};
}

Files errors_on(std::string_view port) {
    return {{"m.csv", fmt::format("time,{}/crc\n09:00,0\n09:01,90", port)}};
}

TEST(PortNames, ACiscoInterfaceIsFoundByItsOrdinal) {
    EXPECT_THAT(damaged(with_ports("a,sw,1\nb,sw,2\nc,sw,3"), errors_on("sw/fc1/2")),
                ElementsAre("switch_port:b"));
    EXPECT_THAT(damaged(with_ports("a,sw,0\nb,sw,1\nc,sw,2"), errors_on("sw/fc1/1")),
                ElementsAre("switch_port:a"));
}

TEST(PortNames, ALaterSlotNeedsAllInterfaces) {
    const auto config = with_ports("a,sw,1\nb,sw,2\nc,sw,3");
    EXPECT_THAT(damaged(config, errors_on("sw/fc2/1")), ElementsAre("port_health:sw/fc2/1"));
    EXPECT_THAT(damaged(config, {{"m.csv", "time,sw/fc2/1/crc,sw/fc1/1/crc,sw/fc1/2/crc\n"
                                           "09:00,0,0,0\n09:01,90,0,0"}}),
                ElementsAre("switch_port:c"));
}

TEST(PortNames, AnIdThatEndsInTheInterfaceOutweighsAnOrdinal) {
    const auto config = with_ports("sw:fc1/7,sw,1\nsw:fc1/9,sw,2");
    EXPECT_THAT(damaged(config, errors_on("sw/fc1/7")), ElementsAre("switch_port:sw:fc1/7"));
    EXPECT_THAT(damaged(config, errors_on("sw/fc1/1")), ElementsAre("port_health:sw/fc1/1"));
}

TEST(PortNames, AnIndexIsWrittenInManyWays) {
    for (const auto* name : {"sw/2", "SW/port2", "sw/p2", "sw:2", "job/sw:9116/0/2"}) {
        EXPECT_THAT(damaged(with_ports("a,sw,1\nb,sw,2"), errors_on(name)),
                    ElementsAre("switch_port:b"))
            << name;
    }
}

TEST(PortNames, OutputWithoutAPromptIsOfTheSwitchThatItsFileNames) {
    const Files config{{"switch.csv", "id\nsan\nsan-2"},
                       {"switch_port.csv", "id,switch,index\na,san,4\nb,san-2,4"}};
    const std::string errors = "   frames      enc    crc\n tx     rx      in    err\n"
                               "  4:    1.5g   1.2g   0   90\n";
    EXPECT_THAT(damaged(config, {{"SAN-2_errors.txt", errors}}), ElementsAre("switch_port:b"));
    EXPECT_THAT(damaged(config, {{"san/errors.txt", errors}}), ElementsAre("switch_port:a"));
    EXPECT_THAT(damaged(config, {{"sandy.txt", errors}}), ElementsAre("port_health:unnamed/4"));
}

TEST(CounterNames, ASitesOwnLabelsHideNoSeries) {
    EXPECT_THAT(damaged({}, {{"m.json", R"({"status": "success", "data": {"resultType": "matrix",
        "result": [{"values": [[1777888800, "0"], [1777888860, "90"]], "metric": {"env": "prod",
        "__name__": "node_fibrechannel_invalid_crc_total", "instance": "db", "fc_host": "host3"}}]}})"}}),
                ElementsAre("port_health:db/host3"));
}

TEST(CounterNames, AColumnMayBeHeadedByASeries) {
    EXPECT_THAT(damaged({}, {{"m.csv", "time,\"node_fibrechannel_invalid_crc_total"
                                       "{fc_host=host3,instance=db}\"\n09:00,0\n09:01,90"}}),
                ElementsAre("port_health:db/host3"));
}

} // namespace
} // namespace sanwise::test
