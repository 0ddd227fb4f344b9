// What each measured port is for, and what lies at the other end of its link.
#include "model.hpp"

#include <sanwise/text.hpp>

#include <set>

namespace sanwise::health {
namespace {

// The counters of a port channel are the sums of its members'.
void drop_port_channels(Health& health) {
    std::set<Row> channels;
    for (const End& end : health.ends) {
        channels.insert(health.sockets.channel[end.socket]);
    }
    std::erase_if(health.ends, [&](const End& end) {
        return end.socket != missing && channels.contains(end.socket) &&
               contains(lower(end.id), "port-channel");
    });
}

class Joiner {
public:
    explicit Joiner(Health& health) : health_(health), sockets_(health.sockets) {
        const san::Isls& isls = health.san.isls;
        for (const Row isl : rows_of(isls)) {
            add_side(isls.from[isl], isls.to[isl], isls.from_switch[isl], isls.to_switch[isl]);
            add_side(isls.to[isl], isls.from[isl], isls.to_switch[isl], isls.from_switch[isl]);
        }
        for (Row row = 0; row < health.ends.size(); ++row) {
            if (const End& end = health.ends[row]; end.socket != missing) {
                at_socket_[end.socket] = row;
                by_wwn_.emplace(sockets_.wwn[end.socket], row);
            }
        }
        by_wwn_.erase(missing);
    }

    void run() {
        for (Row row = 0; row < health_.ends.size(); ++row) {
            End& end = health_.ends[row];
            if (end.socket != missing) {
                join_socket(end);
            } else if (end.port != missing) {
                join_adapter(end, row);
            }
            if (const Course& speed = end.course("link_speed"); !speed.empty()) {
                end.speed = speed.pieces().back().low > 0 ? speed.pieces().back().low : end.speed;
            }
        }
    }

private:
    struct Side {
        Row socket = missing;
        Row on_switch = missing;
    };

    void add_side(Row own, Row far, Row own_switch, Row far_switch) {
        if (own != missing) {
            far_sides_[own] = {far, far_switch};
        }
        neighbours_[own_switch].insert(far_switch);
    }

    [[nodiscard]] Row end_at(Row socket) const {
        return socket == missing ? missing : at_socket_[socket];
    }

    void join_socket(End& end) {
        const Row bundle = health_.bundle_of(end.socket);
        const auto kind = lower(health_.text(sockets_.kind[end.socket]));
        end.on_switch = sockets_.owner[end.socket];
        end.speed = sockets_.speed[end.socket];
        end.far_switch =
            value_or(value_or(far_sides_[end.socket].on_switch, far_sides_[bundle].on_switch),
                     sockets_.neighbour[end.socket]);
        if (end.far_switch != missing || is_one_of(kind, {"e", "ex"})) {
            end.role = Role::isl;
            const auto peer = by_wwn_.find(sockets_.peer_wwn[end.socket]);
            end.far = peer != by_wwn_.end() ? peer->second : end_at(far_sides_[end.socket].socket);
            if (const auto& others = neighbours_[end.on_switch];
                others.size() == 1 && kind == "e" &&
                health_.san.switches.links_complete[end.on_switch] == yes) {
                end.far_switch = value_or(end.far_switch, *others.begin());
            }
        } else if (is_one_of(kind, {"n", "np"})) {
            end.role = Role::uplink;
        } else if (is_one_of(kind, {"f", "fl", "l"}) || !logins_[bundle].empty()) {
            end.role = Role::device;
        } else if (const Course& e_port = end.course("e_port"); !e_port.empty()) {
            end.role = e_port.pieces().back().low > 0 ? Role::isl : Role::device;
        }
    }

    void join_adapter(End& end, Row row) {
        const san::Ports& ports = health_.san.ports;
        end.far_switch = ports.on_switch[end.port];
        end.speed = ports.speed[end.port];
        end.far = end_at(ports.switch_port[end.port]);
        if (end.far != missing) {
            health_.ends[end.far].far = row;
        }
    }

    Health& health_;
    const Sockets& sockets_;
    const Groups logins_ =
        san::group_by(health_.san.ports, health_.san.ports.switch_port, sockets_);
    std::vector<Row> at_socket_ = std::vector<Row>(sockets_.size(), missing);
    std::vector<Side> far_sides_ = std::vector<Side>(sockets_.size());
    std::map<Row, std::set<Row>> neighbours_;
    std::map<Symbol, Row> by_wwn_;
};

// A reboot or a re-plugged cable makes errors that say nothing about the link.
void set_transitions_aside(Health& health) {
    for (End& end : health.ends) {
        std::vector<const Course*> transitions;
        for (const End* side : {&end, end.far == missing ? &end : &health.ends[end.far]}) {
            for (const Signal& signal : side->signals) {
                if (is_one_of(signal.name,
                              {"link_failures", "signal_losses", "state_changes", "offlines"})) {
                    transitions.push_back(&signal.course);
                }
            }
        }
        for (Signal& signal : end.signals) {
            if (is_one_of(signal.name,
                          {"crc_errors", "crc_good_eof", "invalid_words", "bad_ordered_sets",
                           "fec_corrected", "fec_uncorrected", "link_resets", "credit_losses",
                           "tx_timeouts", "discards", "undeliverable"})) {
                for (const Course* transition : transitions) {
                    signal.unsettled += signal.course.remove_during(*transition);
                }
            }
        }
    }
}

// A table's `tx_wait` states no unit. Where a port would wait many seconds in each second, the
// whole file is in the switches' own ticks.
void convert_ticks(Health& health) {
    constexpr double impossible_wait = 2;
    constexpr double seconds_a_tick = 2.5e-6;
    const Metrics& metrics = health.metrics;
    std::map<Symbol, std::vector<Signal*>> by_file;
    for (End& end : health.ends) {
        for (Signal& signal : end.signals) {
            if (signal.name == "tx_wait" && metrics.timed[signal.metric] == yes &&
                health.text(metrics.unit[signal.metric]).empty() &&
                equal_ignoring_case(health.text(metrics.label[signal.metric]), signal.name)) {
                by_file[metrics.place(signal.metric).file].push_back(&signal);
            }
        }
    }
    for (const auto& [file, waits] : by_file) {
        if (std::ranges::any_of(waits, [](const Signal* wait) {
                return wait->course.highest_mean(60).value > impossible_wait;
            })) {
            health.host.assume({file, 0}, "`tx_wait` rises too fast to be in seconds, so it is "
                                          "taken to be in ticks of 2.5 microseconds");
            for (Signal* wait : waits) {
                wait->course = wait->course.scaled(seconds_a_tick);
            }
        }
    }
}

void add_load(End& end) {
    // What a link carries for each Gb/s of its name, in bytes a second.
    constexpr double bytes_a_gigabit = 1e8;
    if (const Signal* sent = end.find("tx_bytes");
        sent != nullptr && end.speed > 0 && end.find("tx_load") == nullptr) {
        end.signals.push_back(
            {sent->metric, "tx_load", sent->course.scaled(100 / (end.speed * bytes_a_gigabit))});
    }
}

} // namespace

void join_ends(Health& health) {
    drop_port_channels(health);
    convert_ticks(health);
    Joiner(health).run();
    set_transitions_aside(health);
    std::ranges::for_each(health.ends, add_load);
}

} // namespace sanwise::health
