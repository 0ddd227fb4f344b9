// A slow device on random fabrics, through each vendor's captures.
#include "tests/health/health_harness.hpp"

#include <random>

namespace sanwise::test {
namespace {

using Hop = std::pair<int, int>; // from one switch to the next

struct Device {
    std::string name;
    int on_switch = 0;
    int target = -1; // of a host
};

struct SimulatedPort {
    int device = -1;
    int far_switch = -1;
    int far_port = 0;
    double wait = 0; // shares of the time and of the speed
    double load = 0;
};

// A tree of switches with single and double links, in which each host uses one array port.
class SimulatedFabric {
public:
    explicit SimulatedFabric(unsigned seed) : random_(seed) {
        const int switches = 3 + below(6);
        ports.resize(switches);
        for (int child = 1; child < switches; ++child) {
            const int parent = parents_.emplace_back(below(child));
            for (int links = 1 + below(2); links > 0; --links) {
                ports[child].push_back({.far_switch = parent, .far_port = count(parent)});
                ports[parent].push_back({.far_switch = child, .far_port = count(child) - 1});
            }
        }
        const int arrays = 3 + below(4);
        for (int i = 0; i < arrays; ++i) {
            attach({fmt::format("array{}", i), below(switches)});
        }
        // The slow host lies behind at least one link. The last is alone with its array.
        attach({"slow", (devices[0].on_switch + 1 + below(switches - 1)) % switches, 0});
        for (int i = 6 + below(20); i > 0; --i) {
            attach({fmt::format("host{}", i), below(switches), below(arrays - 1)});
        }
        attach({"local", devices[arrays - 1].on_switch, arrays - 1});
        stall(arrays);
    }

    std::vector<Device> devices;
    std::vector<std::vector<SimulatedPort>> ports; // of each switch
    std::pair<int, int> source;                    // a switch and its port
    std::set<std::string> victims;

private:
    int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
    double between(double low, double high) { return low + (high - low) * below(1000) / 1000; }
    [[nodiscard]] int count(int place) const { return static_cast<int>(ports[place].size()); }

    void attach(Device device) {
        ports[device.on_switch].push_back({.device = static_cast<int>(devices.size())});
        devices.push_back(std::move(device));
    }

    // The way that data take from a host's array to it. A parent has a lower number.
    [[nodiscard]] std::vector<Hop> route_to(const Device& host) const {
        std::vector<Hop> up;
        std::vector<Hop> down;
        for (int from = devices[host.target].on_switch, to = host.on_switch; from != to;) {
            if (from > to) {
                from = up.emplace_back(from, parents_[from]).second;
            } else {
                to = down.emplace_back(parents_[to], to).first;
            }
        }
        up.insert(up.end(), down.rbegin(), down.rend());
        return up;
    }

    // Waiting moves back along every flow that meets it, and weakens with each hop.
    [[nodiscard]] std::map<Hop, double> spread(std::size_t slow, double wait) const {
        std::map<Hop, double> waits;
        for (std::size_t round = 0; round < ports.size(); ++round) {
            for (std::size_t host = slow; host < devices.size(); ++host) {
                const auto route = route_to(devices[host]);
                double ahead = host == slow ? wait : 0;
                for (auto hop = route.rbegin(); hop != route.rend(); ++hop) {
                    ahead = waits[*hop] = std::max(waits[*hop], 0.85 * ahead);
                }
            }
        }
        return waits;
    }

    void stall(int slow) {
        const double wait = between(0.32, 0.8);
        auto waits = spread(slow, wait);
        for (int place = 0; place < std::ssize(ports); ++place) {
            for (int index = 0; index < count(place); ++index) {
                SimulatedPort& port = ports[place][index];
                // Some bystanders are busy, and all wait now and then.
                port.load = port.device >= 0 && below(6) == 0 ? 0.85 : between(0, 0.15);
                port.wait = std::max(between(0, 0.004), waits[{place, port.far_switch}]);
                if (port.device == slow) {
                    port = {.device = slow, .wait = wait, .load = 0.1};
                    source = {place, index};
                }
            }
        }
        for (const Device& host : std::span(devices).subspan(slow)) {
            const auto is_held = [&](Hop hop) {
                return waits[hop] > 0 || waits[{hop.second, hop.first}] > 0;
            };
            if (host.target == 0 || std::ranges::any_of(route_to(host), is_held)) {
                victims.insert(host.name);
            }
        }
    }

    std::mt19937 random_;
    std::vector<int> parents_{0};
};

std::string wwpn_of(int device) {
    return fmt::format("10:00:00:00:c9:00:00:{:02x}", device + 1);
}

std::string site_of(const SimulatedFabric& fabric) {
    std::string text;
    for (int i = 0; i < std::ssize(fabric.devices); ++i) {
        const Device& device = fabric.devices[i];
        text += fmt::format("[[{}]]\nname = '{}'\nports = ['{}']\n",
                            device.target < 0 ? "storage" : "host", device.name, wwpn_of(i));
    }
    return text;
}

// `form` has places for a zone's name and its two members.
std::string zones_of(const SimulatedFabric& fabric, std::string_view form) {
    std::string text;
    for (int i = 0; i < std::ssize(fabric.devices); ++i) {
        if (const Device& host = fabric.devices[i]; host.target >= 0) {
            text += fmt::format(fmt::runtime(form), host.name, wwpn_of(i), wwpn_of(host.target));
        }
    }
    return text;
}

std::string brocade_capture(const SimulatedFabric& fabric, int place) {
    const auto wwn = [](int number) { return fmt::format("10:00:00:05:1e:00:00:{:02x}", number); };
    auto text = fmt::format("sw{0}:admin> switchshow\nswitchName: sw{0}\nswitchDomain: {1}\n"
                            "switchWwn: {2}\nzoning: ON (prod)\n\n"
                            "Index Port Address Media Speed State Proto\n=====\n",
                            place, place + 1, wwn(place));
    std::string links;
    for (int index = 0; const SimulatedPort& port : fabric.ports[place]) {
        text += fmt::format("  {0} {0} {1:02x}{0:02x}00 id N16 Online FC {2}\n", index, place + 1,
                            port.device >= 0 ? "F-Port " + wwpn_of(port.device)
                                             : "E-Port " + wwn(port.far_switch));
        if (port.device < 0) {
            links += fmt::format("  {}: {}-> {} {} {} sw{} sp: 16.000G bw: 16.000G\n", index + 1,
                                 index, port.far_port, wwn(port.far_switch), port.far_switch + 1,
                                 port.far_switch);
        }
        ++index;
    }
    return text + fmt::format("sw{0}:admin> islshow\n{1}sw{0}:admin> cfgactvshow\n"
                              "Effective configuration:\n cfg: prod\n{2}\nsw{0}:admin> exit\n",
                              place, links, zones_of(fabric, " zone: {}\n\t\t{}\n\t\t{}\n"));
}

std::string cisco_capture(const SimulatedFabric& fabric, int place) {
    std::string interfaces;
    std::string links;
    std::string logins;
    for (int index = 1; const SimulatedPort& port : fabric.ports[place]) {
        interfaces += fmt::format("fc1/{} 10 auto off up swl {} 16 -- edge\n", index,
                                  port.device >= 0 ? 'F' : 'E');
        if (port.device >= 0) {
            logins += fmt::format("fc1/{0} 10 0x{1:02x}{0:02x}00 {2} {2}\n", index, place + 1,
                                  wwpn_of(port.device));
        } else {
            links += fmt::format("  fc1/{0} 0x{1:02x}({1}) fc1/{2} 192.0.2.{1}(sw{3})\n", index,
                                 port.far_switch + 1, port.far_port + 1, port.far_switch);
        }
        ++index;
    }
    return fmt::format(
        "sw{0}# show interface brief\nInterface Vsan Admin Admin Status SFP Oper Oper Port\n{1}"
        "sw{0}# show topology\nFC Topology for VSAN 10 :\n{2}sw{0}# show flogi database\n{3}"
        "sw{0}# show zoneset active\nzoneset name prod vsan 10\n{4}sw{0}# exit\n",
        place, interfaces, links, logins,
        zones_of(fabric, "  zone name {} vsan 10\n    pwwn {}\n    pwwn {}\n\n"));
}

// Two captures, five minutes apart and later on each switch, on top of large old totals.
std::string counters_of(const SimulatedFabric& fabric, int place, bool is_cisco) {
    constexpr double ticks = 300 * 400'000;
    constexpr double bytes = 300 * 1.6e9;
    std::string text;
    for (const int round : {0, 1}) {
        const auto time = fmt::format("02:{}:{:02}", 10 + 5 * round, 7 * place);
        text += is_cisco ? fmt::format("sw{0}# show clock\n{1}.000 UTC Sat Mar 14 2026\n"
                                       "sw{0}# show interface counters detailed\n",
                                       place, time)
                         : fmt::format("sw{}:admin> date\nSat Mar 14 {} UTC 2026\n", place, time);
        for (int index = 0; const SimulatedPort& port : fabric.ports[place]) {
            const double waited = 3e7 * (index + 1) + round * port.wait * ticks;
            const double sent = 1e13 + round * port.load * bytes;
            text += is_cisco
                        ? fmt::format("fc1/{}\n    9 frames, {:.0f} bytes transmitted\n"
                                      "    4711 invalid CRCs, 0 Delimiter Errors\n"
                                      "    {:.0f} 2.5us TxWait due to lack of transmit credits\n",
                                      index + 1, sent, waited)
                        : fmt::format("sw{}:admin> portstatsshow {}\nstat_wtx {:.0f} words\n"
                                      "er_crc 4711 Frames\ntim_txcrd_z {:.0f} Time\n",
                                      place, index, sent / 4, waited);
            ++index;
        }
    }
    return text;
}

void expect_source_and_victims(unsigned seed, bool is_cisco) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const SimulatedFabric fabric(seed);
    Files config;
    Files counters;
    for (int place = 0; place < std::ssize(fabric.ports); ++place) {
        config[fmt::format("sw{}.log", place)] =
            is_cisco ? cisco_capture(fabric, place) : brocade_capture(fabric, place);
        counters[fmt::format("counters{}.log", place)] = counters_of(fabric, place, is_cisco);
    }
    const auto result = check_metrics(config, counters, site_of(fabric));
    const auto [place, index] = fabric.source;
    const auto source = is_cisco ? fmt::format("switch_port:sw{}/fc1/{}", place, index + 1)
                                 : fmt::format("switch_port:sw{}/{}", place, index);
    ASSERT_THAT(findings(result),
                ElementsAre("slow-drain-device " + source, "congestion-spreading " + source));
    const auto& finding = result.verdicts.findings[0];
    EXPECT_EQ(finding.severity, rules::Severity::error);
    EXPECT_THAT(finding.affects, testing::ElementsAreArray(fabric.victims));
    EXPECT_THAT(finding.affects, Not(Contains("local")));
}

constexpr unsigned fabrics_tried = 25;

TEST(SlowDrain, IsTheOneSourceOnRandomBrocadeFabrics) {
    for (unsigned seed = 1; seed <= fabrics_tried; ++seed) {
        expect_source_and_victims(seed, false);
    }
}

TEST(SlowDrain, IsTheOneSourceOnRandomCiscoFabrics) {
    for (unsigned seed = 1; seed <= fabrics_tried; ++seed) {
        expect_source_and_victims(1000 + seed, true);
    }
}

} // namespace
} // namespace sanwise::test
