// From the name of a component to the port, host or array that it is.
#include "common/wwn.hpp"
#include "model.hpp"

#include <fmt/core.h>

namespace sanwise::health {
namespace {

using Index = std::map<std::string, Row, std::less<>>;

// A name that two rows share stands for neither.
void enter(Index& index, std::string name, Row row) {
    if (!name.empty()) {
        Row& entry = index.emplace(std::move(name), row).first->second;
        entry = entry == row ? row : missing;
    }
}

Row look_up(const Index& index, std::string_view name) {
    const auto found = index.find(name);
    return found == index.end() ? missing : found->second;
}

// Without a domain or an exporter's port. An address stays whole.
std::string_view short_name(std::string_view name) {
    name = name.substr(0, name.find(':'));
    return name.find_first_not_of("0123456789.") == std::string_view::npos
               ? name
               : name.substr(0, name.find('.'));
}

class Names {
public:
    Names(const Health& health, const Draft& table, const Draft::Texts& ids)
        : only_(table.size() == 1 ? 0 : missing) {
        for (const Row row : rows_of(table)) {
            const auto name = lower(health.text(ids[row]));
            enter(whole_, name, row);
            enter(short_, std::string(short_name(name)), row);
        }
    }

    Row operator[](std::string_view name) const {
        return value_or(look_up(whole_, name), look_up(short_, short_name(name)));
    }
    /// The only row, for a capture that does not name its device.
    [[nodiscard]] Row only() const { return only_; }

private:
    Index whole_;
    Index short_;
    Row only_;
};

bool is_adapter_name(std::string_view name) {
    const auto stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    return stem != name && is_one_of(stem, {"host", "vmhba", "fcs", "hba"});
}

class Finder {
public:
    explicit Finder(Health& health) : health_(health), san_(health.san) {
        for (const Row row : rows_of(health.sockets)) {
            const Row owner = health.sockets.owner[row];
            enter(sockets_, lower(health.text(health.sockets.id[row])), row);
            enter(by_label_, key(owner, lower(health.text(health.sockets.label[row]))), row);
            enter(by_index_, key(owner, fmt::format("{}", health.sockets.index[row])), row);
        }
        for (const Row row : rows_of(san_.ports)) {
            enter(ports_, lower(health.text(san_.ports.id[row])), row);
            enter(ports_, lower(health.text(san_.ports.wwpn[row])), row);
            const auto label = lower(health.text(san_.ports.label[row]));
            enter(host_ports_, key(san_.ports.host[row], label), row);
            enter(array_ports_, key(san_.ports.storage[row], label), row);
        }
    }

    void run() {
        const Metrics& metrics = health_.metrics;
        const Groups readings = san::group_by(health_.readings, health_.readings.metric, metrics);
        std::map<std::pair<std::string_view, std::string_view>, std::vector<Signal>> components;
        for (const Row metric : rows_of(metrics)) {
            const auto name = health_.text(metrics.name[metric]);
            components[{table_of(name), health_.text(metrics.component[metric])}].push_back(
                {metric, name, course_of(readings[metric])});
        }
        for (auto& [component, signals] : components) {
            if (Subject* subject = subject_of(component.first, component.second, signals)) {
                subject->place = metrics.place(signals.front().metric);
                std::ranges::move(signals, std::back_inserter(subject->signals));
            }
        }
        report_strangers();
    }

private:
    static std::string key(Row owner, std::string_view name) {
        return owner == missing || name.empty() ? "" : fmt::format("{}/{}", owner, name);
    }
    static Row within(const Index& index, Row owner, std::string_view name) {
        return look_up(index, key(owner, name));
    }

    // A site's own metrics are left to the rules on `metric`.
    [[nodiscard]] std::string_view table_of(std::string_view name) const {
        if (is_one_of(name, {"wwpn_high", "wwpn_low", "online", "link_speed"})) {
            return "port_health";
        }
        for (const auto* table : {"port_health", "system_health", "circuit_health"}) {
            if (health_.host.declares(table, name)) {
                return table;
            }
        }
        return {};
    }

    [[nodiscard]] Course course_of(std::span<const Row> rows) const {
        const Readings& readings = health_.readings;
        std::vector<Piece> pieces;
        pieces.reserve(rows.size());
        for (const Row row : rows) {
            pieces.push_back(
                {readings.from[row], readings.to[row], readings.low[row], readings.high[row], row});
        }
        return Course(std::move(pieces));
    }

    Subject* subject_of(std::string_view table, std::string_view component,
                        const std::vector<Signal>& signals) {
        const auto file = base_name(health_.text(health_.metrics.place(signals[0].metric).file));
        const auto stem = file.substr(0, file.find('.'));
        if (table == "port_health") {
            // A server has a temperature and a network card sends bytes, but neither is a port.
            const auto is_common = [](const Signal& signal) {
                return is_one_of(signal.name, {"temperature", "link_speed", "online", "logins",
                                               "tx_bytes", "rx_bytes", "discards"});
            };
            End placed;
            place_end(lower(component), placed);
            if (std::ranges::all_of(signals, is_common) && placed.socket == missing &&
                placed.port == missing) {
                return nullptr;
            }
            return add_end(component.empty() ? stem : component, signals);
        }
        if (table == "system_health") {
            return &add_system(component, stem);
        }
        return table.empty() ? nullptr
                             : &health_.circuits.emplace_back(
                                   Subject{std::string(component.empty() ? stem : component)});
    }

    // A collector may put its job before the name of the device.
    void place_end(std::string_view name, End& end) const {
        for (; !name.empty() && end.socket == missing && end.port == missing;
             name.remove_prefix(std::min(name.size() - 1, name.find('/')) + 1)) {
            const auto device = name.substr(0, name.find('/'));
            const auto rest = name.substr(std::min(name.size(), device.size() + 1));
            const Row owner = device == "unnamed" ? switches_.only() : switches_[device];
            const Row host = device == "unnamed-host" ? hosts_.only() : hosts_[device];
            const auto wwpn = parse_wwn(name);
            end.socket = value_or(look_up(sockets_, name), socket_on(owner, rest));
            end.port = value_or(look_up(ports_, wwpn ? format_wwn(*wwpn) : std::string(name)),
                                value_or(within(host_ports_, host, rest),
                                         within(array_ports_, storages_[device], rest)));
            end.on_switch = value_or(end.on_switch, owner);
            end.host = value_or(end.host, host);
        }
    }

    // Brocade's REST interface puts the slot 0 before the ports of a switch that has no slots.
    [[nodiscard]] Row socket_on(Row owner, std::string_view port) const {
        const auto bare = port.starts_with("0/") ? port.substr(2) : port;
        return value_or(value_or(within(by_label_, owner, port), within(by_label_, owner, bare)),
                        within(by_index_, owner, port));
    }

    [[nodiscard]] Row port_by_wwpn(const Subject& subject) const {
        const Course& high = subject.course("wwpn_high");
        const Course& low = subject.course("wwpn_low");
        if (high.empty() || low.empty()) {
            return missing;
        }
        const auto half = [](const Course& course) {
            return static_cast<Cell>(std::clamp<double>(course.pieces().back().low, 0, missing));
        };
        return look_up(ports_, format_wwn(san::pair_key(half(high), half(low))));
    }

    End* add_end(std::string_view component, const std::vector<Signal>& signals) {
        End end{{std::string(component)}};
        const auto name = lower(component);
        place_end(name, end);
        if (end.socket == missing && end.port == missing) {
            end.port = port_by_wwpn({.signals = signals});
        }
        const bool is_adapter = end.port != missing || end.host != missing ||
                                is_adapter_name(base_name(name)) || parse_wwn(base_name(name));
        if (end.socket != missing) {
            end.port = end.host = missing;
            end.id = health_.text(health_.sockets.id[end.socket]);
        } else if (is_adapter) {
            end.role = Role::adapter;
            end.on_switch = missing;
            end.host = value_or(san_.ports.host[end.port], end.host);
        } else if (is_bare_) {
            // So that a port is called the same with and without a configuration.
            end.socket = health_.sockets.add(health_.metrics.place(signals[0].metric));
            health_.sockets.id.set(end.socket, health_.host.intern(end.id));
        } else {
            strangers_.push_back(end.id);
        }
        // Two tools may measure one port.
        const auto identity = end.port == missing ? end.id : key(end.port, "port");
        const auto [known, is_new] = end_rows_.try_emplace(identity, health_.ends.size());
        return is_new ? &health_.ends.emplace_back(std::move(end)) : &health_.ends[known->second];
    }

    // A disk belongs to the machine that its name starts with, or else to that of its file.
    System& add_system(std::string_view component, std::string_view file) {
        const auto slash = component.rfind('/');
        System system{
            {std::string(slash == std::string_view::npos ? file : component.substr(0, slash))}};
        const auto path = lower(fmt::format("{}/{}", component, file));
        for (const auto name : split(path, "/")) {
            system.host = hosts_[name];
            system.storage = system.host == missing ? storages_[name] : missing;
            if (system.host != missing || system.storage != missing) {
                system.id = health_.text(
                    value_or(san_.hosts.id[system.host], san_.storages.id[system.storage]));
                break;
            }
        }
        const auto [known, is_new] = system_rows_.try_emplace(system.id, health_.systems.size());
        return is_new ? health_.systems.emplace_back(std::move(system))
                      : health_.systems[known->second];
    }

    // What a simulated failure has removed is no stranger.
    void report_strangers() const {
        if (!strangers_.empty() && health_.host.earlier().find("metric") == nullptr) {
            health_.host.assume(
                health_.ends[end_rows_.at(strangers_[0])].place,
                fmt::format("the configuration has no port `{}`{}, so what is attached there is "
                            "unknown",
                            strangers_[0],
                            strangers_.size() > 1
                                ? fmt::format(", nor {} others", strangers_.size() - 1)
                                : ""));
        }
    }

    Health& health_;
    const san::San& san_;
    const bool is_bare_ =
        san_.switches.size() + san_.ports.size() + san_.fabrics.size() + health_.sockets.size() ==
        0;
    const Names switches_{health_, san_.switches, san_.switches.id};
    const Names hosts_{health_, san_.hosts, san_.hosts.id};
    const Names storages_{health_, san_.storages, san_.storages.id};
    Index sockets_;
    Index by_label_;
    Index by_index_;
    Index ports_;
    Index host_ports_;
    Index array_ports_;
    std::map<std::string, std::size_t> end_rows_;
    std::map<std::string, std::size_t> system_rows_;
    std::vector<std::string> strangers_;
};

} // namespace

const Signal* Subject::find(std::string_view name) const {
    const auto rank = [](const Signal& signal) {
        const Course& course = signal.course;
        return course.empty() ? std::tuple(false, signal.unsettled, 0.0)
                              : std::tuple(true, course.sum(), course.sum(&Piece::high));
    };
    const Signal* best = nullptr;
    for (const Signal& signal : signals) {
        if (signal.name == name && (best == nullptr || rank(signal) > rank(*best))) {
            best = &signal;
        }
    }
    return best;
}

const Course& Subject::course(std::string_view name) const {
    static const Course none;
    const Signal* signal = find(name);
    return signal == nullptr ? none : signal->course;
}

void find_subjects(Health& health) {
    Finder(health).run();
}

} // namespace sanwise::health
