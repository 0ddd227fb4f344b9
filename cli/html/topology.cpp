#include "cli/html/topology.hpp"

#include "cli/html/rows.hpp"

#include <cmath>
#include <set>

namespace sanwise::cli::html {
namespace {

using Kind = Topology::Kind;
using Indices = std::vector<std::size_t>;

constexpr std::size_t most_switch_columns = 4;
constexpr std::size_t most_in_a_column = 14;
constexpr std::size_t tones = 3; // error, warning and none

class Surveyor {
public:
    explicit Surveyor(const Report& report) {
        const auto& findings = report.result.verdicts.findings;
        for (Mark mark = 0;
             mark < findings.size() && findings[mark].severity != rules::Severity::note; ++mark) {
            const std::string_view entity = findings[mark].entity;
            const auto colon = entity.find(':');
            marks_.try_emplace({entity.substr(0, colon), entity.substr(colon + 1)}, mark);
        }
        const Snapshot& snapshot = report.result.input.snapshot;
        const Rows requests(snapshot, "run_request");
        for (Row row = 0; row < requests.size(); ++row) {
            if (requests.text("kind", row) == "fail") {
                failed_.insert(lower(requests.text("value", row)));
            }
        }
        add_switches(snapshot);
        add_devices(snapshot);
        add_links(snapshot);
        mark_the_rest(snapshot);
        earlier_ = true;
        add_devices(report.result.earlier);
        add_links(report.result.earlier);
    }

    std::map<std::string_view, Topology> fabrics;

private:
    using Name = std::pair<std::string_view, std::string_view>; // a table and an id

    [[nodiscard]] Mark mark_of(std::string_view table, std::string_view id) const {
        const auto found = marks_.find({table, id});
        return found == marks_.end() ? unmarked : found->second;
    }

    std::size_t node(std::string_view fabric, Kind kind, Name name) {
        Topology& topology = fabrics[fabric];
        const auto [found, is_new] = nodes_[fabric].try_emplace(name, topology.nodes.size());
        if (is_new) {
            topology.fabric = fabric;
            topology.nodes.push_back({kind,
                                      {name.second},
                                      mark_of(name.first, name.second),
                                      !failed_.empty() && failed_.contains(lower(fmt::format(
                                                              "{}:{}", name.first, name.second)))});
        }
        return found->second;
    }

    std::size_t switch_node(std::string_view fabric, std::string_view id) {
        return node(fabric, Kind::fabric_switch, {"switch", id});
    }

    // What the earlier snapshot has up and the later one lacks is down.
    void link(std::string_view fabric, std::size_t a, std::size_t b, Topology::Wire more) {
        Topology::Wire& wire = fabrics[fabric].wires[std::minmax(a, b)];
        if (earlier_) {
            const unsigned before = up_before_[&wire] += more.up;
            wire.down = std::max(wire.down, before - std::min(before, wire.up));
        } else {
            wire = {wire.up + more.up, wire.down + more.down, std::min(wire.mark, more.mark)};
        }
    }

    void add_switches(const Snapshot& snapshot) {
        const Rows ids(snapshot, "fabric");
        const Rows switches(snapshot, "switch");
        const Rows domains(snapshot, "switch_domain");
        for (Row row = 0; row < domains.size(); ++row) {
            switch_node(ids.id(domains.cell("fabric", row)),
                        switches.id(domains.cell("switch", row)));
        }
    }

    void add_devices(const Snapshot& snapshot) {
        const Rows ids(snapshot, "fabric");
        const Rows ports(snapshot, "port");
        const Rows switches(snapshot, "switch");
        const auto named = [&](std::string_view table, Row port) {
            return Name(table, Rows(snapshot, table).id(ports.cell(table, port)));
        };
        for (Row port = 0; port < ports.size(); ++port) {
            const Truth up = ports.cell("logged_in", port);
            const auto at = switches.id(ports.cell("switch", port));
            if (ports.cell("infrastructure", port) == yes ||
                (up != yes && (at.empty() || earlier_))) {
                continue;
            }
            Name owner = named(ports.cell("storage", port) == missing ? "host" : "storage", port);
            const bool is_target =
                owner.first == "storage" ||
                (owner.second.empty() && ports.text("likely_role", port) == "target");
            if (owner.second.empty()) {
                owner = {"port", ports.id(port)};
            }
            Mark mark = mark_of("port", ports.id(port));
            for (const auto* table : {"hba", "controller", "switch_port"}) {
                const Name part = named(table, port);
                mark = std::min(mark, mark_of(part.first, part.second));
            }
            wired_.insert(named("switch_port", port).second);
            const auto fabric = ids.id(ports.cell("fabric", port));
            const auto device = node(fabric, is_target ? Kind::array : Kind::host, owner);
            link(fabric, device, switch_node(fabric, at),
                 {up != no ? 1U : 0U, up == no ? 1U : 0U, mark});
            Mark& own = fabrics[fabric].nodes[device].mark;
            own = std::min(own, mark);
        }
    }

    void add_links(const Snapshot& snapshot) {
        const Rows ids(snapshot, "fabric");
        const Rows isls(snapshot, "isl");
        const Rows switches(snapshot, "switch");
        const Rows sockets(snapshot, "switch_port");
        for (Row isl = 0; isl < isls.size(); ++isl) {
            const auto from = switches.id(isls.cell("from_switch", isl));
            const auto to = switches.id(isls.cell("to_switch", isl));
            if (from.empty() || to.empty() || from == to) {
                continue;
            }
            Mark mark = mark_of("isl", isls.id(isl));
            for (const auto* end : {"from", "to"}) {
                const auto socket = sockets.id(isls.cell(end, isl));
                mark = std::min(mark, mark_of("switch_port", socket));
                wired_.insert(socket);
            }
            const auto fabric = ids.id(isls.cell("fabric", isl));
            const double links = isls.number("links", isl);
            const auto up =
                std::isnan(links) ? 1U : static_cast<unsigned>(std::clamp(links, 0.0, 1e6));
            const auto first = switch_node(fabric, from);
            link(fabric, first, switch_node(fabric, to), {up, up == 0 ? 1U : 0U, mark});
        }
    }

    // A port with nothing drawn on it marks its switch, and zoning marks its fabric.
    void mark_the_rest(const Snapshot& snapshot) {
        const Rows switches(snapshot, "switch");
        const Rows sockets(snapshot, "switch_port");
        for (Row row = 0; row < sockets.size(); ++row) {
            const Mark mark = mark_of("switch_port", sockets.id(row));
            if (mark == unmarked || wired_.contains(sockets.id(row))) {
                continue;
            }
            for (auto& [fabric, nodes] : nodes_) {
                if (const auto found =
                        nodes.find({"switch", switches.id(sockets.cell("switch", row))});
                    found != nodes.end()) {
                    Mark& own = fabrics[fabric].nodes[found->second].mark;
                    own = std::min(own, mark);
                }
            }
        }
        const Rows ids(snapshot, "fabric");
        for (const std::string_view table : {"fabric", "zone", "zoneset", "alias"}) {
            const Rows rows(snapshot, table);
            for (Row row = 0; row < rows.size(); ++row) {
                if (const auto found =
                        fabrics.find(ids.id(table == "fabric" ? row : rows.cell("fabric", row)));
                    found != fabrics.end()) {
                    found->second.mark = std::min(found->second.mark, mark_of(table, rows.id(row)));
                }
            }
        }
    }

    std::map<Name, Mark> marks_;
    std::set<std::string> failed_;
    std::map<std::string_view, std::map<Name, std::size_t>> nodes_; // by fabric
    std::set<std::string_view> wired_;                              // switch ports
    std::map<const Topology::Wire*, unsigned> up_before_;
    bool earlier_ = false;
};

std::vector<Indices> neighbours_in(const Topology& topology) {
    std::vector<Indices> neighbours(topology.nodes.size());
    for (const auto& [ends, wire] : topology.wires) {
        neighbours[ends.first].push_back(ends.second);
        neighbours[ends.second].push_back(ends.first);
    }
    return neighbours;
}

// Returns the nodes of each column.
std::vector<Indices> assign_columns(Topology& topology, const std::vector<Indices>& neighbours) {
    auto& nodes = topology.nodes;
    Indices reached;
    Indices switches;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i].kind != Kind::host) {
            (nodes[i].kind == Kind::array ? reached : switches).push_back(i);
        }
    }
    std::size_t next = 0;
    std::size_t last = 0;
    const auto spread = [&] {
        for (; next < reached.size(); ++next) {
            const auto column = nodes[reached[next]].column;
            last = std::max(last, column);
            for (const auto other : neighbours[reached[next]]) {
                if (nodes[other].kind == Kind::fabric_switch && nodes[other].column == 0) {
                    nodes[other].column = std::min(column + 1, most_switch_columns);
                    reached.push_back(other);
                }
            }
        }
    };
    spread();
    // Where no array is reached, the switch with most links to others is taken as the core.
    std::ranges::stable_sort(switches, std::greater(), [&](std::size_t i) {
        return std::ranges::count(neighbours[i], Kind::fabric_switch,
                                  [&](std::size_t other) { return nodes[other].kind; });
    });
    for (const auto core : switches) {
        if (nodes[core].column == 0) {
            nodes[core].column = 1;
            reached.push_back(core);
            spread();
        }
    }
    std::vector<Indices> columns(last + 2);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        nodes[i].column = nodes[i].kind == Kind::host ? last + 1 : nodes[i].column;
        columns[nodes[i].column].push_back(i);
    }
    return columns;
}

class Folder {
public:
    Folder(const Report& report, Topology whole) : report_(report), whole_(std::move(whole)) {}

    Topology run() {
        auto columns = assign_columns(whole_, neighbours_);
        // Devices are grouped by their switches' groups, so the switches go first.
        std::rotate(columns.begin(), columns.begin() + 1, columns.end());
        for (const Indices& column : columns) {
            for (const Indices& group : groups_of(column)) {
                merge(group);
            }
        }
        for (const auto& [ends, more] : whole_.wires) {
            const std::pair<std::size_t, std::size_t> groups =
                std::minmax(group_of_[ends.first], group_of_[ends.second]);
            if (groups.first != groups.second) {
                Topology::Wire& wire = folded_.wires[groups];
                wire = {wire.up + more.up, wire.down + more.down, std::min(wire.mark, more.mark)};
            }
        }
        return std::move(folded_);
    }

private:
    static constexpr std::size_t ungrouped = std::numeric_limits<std::size_t>::max();

    // With its links', since those would be lost in a bundle.
    [[nodiscard]] Mark trouble_of(std::size_t node) const {
        Mark mark = whole_.nodes[node].mark;
        for (const auto other : neighbours_[node]) {
            if (group_of_[other] != ungrouped) {
                mark = std::min(mark, whole_.wires.at(std::minmax(node, other)).mark);
            }
        }
        return mark;
    }

    [[nodiscard]] std::vector<Indices> attached_alike(const Indices& column) const {
        using Attachment =
            std::set<std::pair<std::size_t, bool>>; // to a group, and whether it is down
        std::map<std::tuple<std::string_view, bool, Attachment>, Indices> alike;
        for (const auto node : column) {
            Attachment attachment;
            for (const auto other : neighbours_[node]) {
                if (group_of_[other] != ungrouped || whole_.nodes[other].kind == Kind::array) {
                    attachment.emplace(group_of_[other],
                                       whole_.wires.at(std::minmax(node, other)).up == 0);
                }
            }
            alike[{tone_of(report_, trouble_of(node)), whole_.nodes[node].failed, attachment}]
                .push_back(node);
        }
        std::vector<Indices> groups;
        groups.reserve(alike.size());
        for (auto& [key, group] : alike) {
            groups.push_back(std::move(group));
        }
        std::ranges::stable_sort(groups, {}, [&](const Indices& group) {
            return std::tuple(!whole_.nodes[group[0]].failed, trouble_of(group[0]),
                              column.size() - group.size());
        });
        return groups;
    }

    [[nodiscard]] std::vector<Indices> groups_of(const Indices& column) const {
        const auto alike = attached_alike(column);
        std::vector<Indices> groups;
        std::map<std::string_view, Indices> others;
        for (std::size_t i = 0; i < alike.size(); ++i) {
            const Indices& group = alike[i];
            const auto still_to_come = alike.size() - i - 1;
            if (groups.size() + group.size() + still_to_come <= most_in_a_column) {
                for (const auto node : group) {
                    groups.push_back({node});
                }
            } else if (alike.size() <= most_in_a_column ||
                       groups.size() + tones < most_in_a_column) {
                groups.push_back(group);
            } else {
                std::ranges::copy(
                    group, std::back_inserter(others[tone_of(report_, trouble_of(group[0]))]));
            }
        }
        for (auto& [tone, group] : others) {
            groups.push_back(std::move(group));
        }
        std::ranges::sort(groups);
        return groups;
    }

    void merge(const Indices& group) {
        Topology::Node& merged = folded_.nodes.emplace_back(whole_.nodes[group[0]]);
        merged.names.clear();
        for (const auto index : group) {
            const Topology::Node& node = whole_.nodes[index];
            merged.names.push_back(node.names[0]);
            merged.mark = std::min(merged.mark, node.mark);
            group_of_[index] = folded_.nodes.size() - 1;
        }
    }

    const Report& report_;
    Topology whole_;
    Topology folded_{whole_.fabric, whole_.mark};
    std::vector<Indices> neighbours_ = neighbours_in(whole_);
    Indices group_of_ = Indices(whole_.nodes.size(), ungrouped);
};

} // namespace

std::size_t Topology::count(Kind kind) const {
    std::size_t sum = 0;
    for (const Node& node : nodes) {
        sum += node.kind == kind && !node.names[0].empty() ? node.names.size() : 0;
    }
    return sum;
}

Mark Topology::worst() const {
    Mark least = mark;
    for (const Node& node : nodes) {
        least = std::min(least, node.mark);
    }
    for (const auto& [ends, wire] : wires) {
        least = std::min(least, wire.mark);
    }
    return least;
}

std::vector<Topology> chart_fabrics(const Report& report) {
    Surveyor surveyor(report);
    std::vector<Topology> charts;
    charts.reserve(surveyor.fabrics.size());
    for (auto& [name, topology] : surveyor.fabrics) {
        charts.push_back(Folder(report, std::move(topology)).run());
    }
    const auto& findings = report.result.verdicts.findings;
    std::ranges::stable_sort(charts, {}, [&](const Topology& chart) {
        const Mark worst = chart.worst();
        return std::pair(worst == unmarked ? rules::Severity::note : findings[worst].severity,
                         chart.wires.empty());
    });
    return charts;
}

} // namespace sanwise::cli::html
