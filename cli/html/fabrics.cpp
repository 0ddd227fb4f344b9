// Draws each fabric: hosts on the left, then switches, and arrays on the right.
#include "cli/html/check.hpp"
#include "cli/html/rows.hpp"
#include "cli/html/topology.hpp"
#include "cli/output.hpp"
#include "cli/render/evidence.hpp"

#include <cmath>

namespace sanwise::cli::html {
namespace {

constexpr std::size_t fabrics_shown = 6;
constexpr std::size_t longest_label = 24;
constexpr std::size_t names_in_a_tip = 10;
constexpr double letter_width = 7;
constexpr double box_height = 24;
constexpr double box_pitch = 32;
constexpr double lane_pitch = 12;
constexpr double column_gap = 52;
constexpr double rim = 10;

std::string counted_as(Topology::Kind kind, std::size_t count) {
    return kind == Topology::Kind::fabric_switch
               ? counted(count, "switch", "switches")
               : counted(count, kind == Topology::Kind::host ? "host" : "array");
}

std::string label_of(const Topology::Node& node) {
    if (node.names.size() > 1) {
        return counted_as(node.kind, node.names.size());
    }
    return node.names[0].empty() ? "switch not known" : shortened(node.names[0], longest_label);
}

// The sign tells severities apart without colour.
Markup sign_at(double x, double y, std::string_view tone) {
    return Markup(
        R"(<circle class="mark {2}" cx="{0}" cy="{1}" r="7"/><text x="{0}" y="{1}" dy="3.5" text-anchor="middle">{3}</text>)",
        x, y, tone, tone == "error" ? "×" : "!");
}

Markup list_members(const Report& report, const Topology& topology) {
    Markup groups;
    for (const Topology::Node& node : topology.nodes) {
        if (node.names.size() > 1) {
            groups.add("<div>{}{}</div> ", badge(tone_of(report, node.mark), label_of(node)),
                       names(node.names));
        }
    }
    return groups.empty()
               ? groups
               : Markup(
                     R"(<details class="members"><summary>Who is in each group</summary>{}</details>)",
                     groups);
}

class Diagram {
public:
    Diagram(const Report& report, const Topology& topology) : report_(report), topology_(topology) {
        for (const Topology::Node& node : topology.nodes) {
            add_stop(node.column, box_pitch);
            double& width = columns_[node.column].width;
            width = std::max(
                {width, 64.0, 22 + letter_width * static_cast<double>(characters(label_of(node)))});
        }
        route_wires();
        place();
    }

    [[nodiscard]] Markup draw() const {
        // Trouble is drawn last, and so on top.
        Markup plain;
        Markup troubled;
        auto route = routes_.begin();
        for (const auto& [ends, wire] : topology_.wires) {
            (wire.mark == unmarked ? plain : troubled) += draw_wire(*route++, wire);
        }
        for (std::size_t i = 0; i < topology_.nodes.size(); ++i) {
            troubled += draw_node(topology_.nodes[i], stops_[i]);
        }
        return Markup(
            R"(<svg class="fabric" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" role="group" aria-label="Diagram of {2}">{3}{4}</svg>)",
            width_, height_ + 2 * rim, topology_.fabric, plain, troubled);
    }

private:
    // A node, or a lane in which wires cross a column between its nodes.
    struct Stop {
        std::size_t column;
        double pitch;
        double y = 0;
        std::vector<std::size_t> leads_to; // stops in the column that is placed before
    };

    struct Stack {
        std::vector<std::size_t> stops;
        double x = 0;
        double width = 0;
        double height = 0;
    };

    using Route = std::vector<std::size_t>; // from left to right

    std::size_t add_stop(std::size_t column, double pitch) {
        columns_.resize(std::max({columns_.size(), column + 1, std::size_t{2}}));
        columns_[column].stops.push_back(stops_.size());
        height_ = std::max(height_, columns_[column].height += pitch);
        stops_.push_back({column, pitch});
        return stops_.size() - 1;
    }

    void route_wires() {
        std::map<std::pair<std::size_t, std::size_t>, std::size_t>
            lanes; // by column and destination
        for (const auto& [ends, wire] : topology_.wires) {
            auto [left, right] = ends;
            if (stops_[left].column < stops_[right].column) {
                std::swap(left, right);
            }
            Route route{left};
            for (auto column = stops_[left].column - 1; column > stops_[right].column; --column) {
                if (!lanes.contains({column, right})) {
                    lanes[{column, right}] = add_stop(column, lane_pitch);
                }
                route.push_back(lanes[{column, right}]);
            }
            route.push_back(right);
            if (stops_[right].column == 0) {
                stops_[right].leads_to.push_back(left);
            } else if (stops_[left].column != stops_[right].column) {
                for (std::size_t i = 1; i < route.size(); ++i) {
                    stops_[route[i - 1]].leads_to.push_back(route[i]);
                }
            }
            routes_.push_back(std::move(route));
        }
    }

    // Outwards from the first switches, each stop goes near the mean of those that it leads to.
    void place() {
        for (std::size_t step = 1; step <= columns_.size(); ++step) {
            Stack& column = columns_[step % columns_.size()];
            for (const auto index : column.stops) {
                Stop& stop = stops_[index];
                for (const auto other : stop.leads_to) {
                    stop.y += stops_[other].y;
                }
                stop.y =
                    std::round(stop.y / std::max(1.0, static_cast<double>(stop.leads_to.size())));
            }
            std::ranges::stable_sort(column.stops, {},
                                     [&](std::size_t index) { return stops_[index].y; });
            double y = rim;
            for (const auto index : column.stops) {
                const double room =
                    stops_[index].pitch +
                    (height_ - column.height) / static_cast<double>(column.stops.size());
                stops_[index].y = std::round(y + room / 2) + 0.5;
                y += room;
            }
        }
        double x = rim + 0.5;
        for (auto column = columns_.rbegin(); column != columns_.rend(); ++column) {
            column->x = x;
            x += column->stops.empty() ? 0 : column->width + column_gap;
        }
        width_ = x - (columns_[0].stops.empty() ? 0 : column_gap) + rim;
    }

    [[nodiscard]] Markup linked(Mark mark, const std::string& tip, const Markup& shape) const {
        if (mark == unmarked) {
            return Markup("<g><title>{}</title>{}</g>", tip, shape);
        }
        const rules::Finding& finding = report_.result.verdicts.findings[mark];
        return Markup(R"(<a href="{}"><title>{}&#10;{}: {} {}</title>{}</a>)", link_to(mark), tip,
                      name_of(finding.severity), finding.entity, finding.message, shape);
    }

    // How far to the right a wire turns. Within a column it loops back.
    [[nodiscard]] double bend_of(std::size_t from, std::size_t to) const {
        return stops_[from].column == stops_[to].column
                   ? std::min(column_gap, 14 + std::abs(stops_[to].y - stops_[from].y) / 8)
                   : column_gap / 2;
    }

    [[nodiscard]] Markup draw_wire(const Route& route, const Topology::Wire& wire) const {
        const auto left_of = [&](std::size_t stop) { return columns_[stops_[stop].column].x; };
        const auto right_of = [&](std::size_t stop) {
            return left_of(stop) + columns_[stops_[stop].column].width;
        };
        auto path = fmt::format("M{} {}", right_of(route[0]), stops_[route[0]].y);
        for (std::size_t i = 1; i < route.size(); ++i) {
            const double from = stops_[route[i - 1]].y;
            const double to = stops_[route[i]].y;
            const bool loops = stops_[route[i]].column == stops_[route[0]].column;
            const double bend = right_of(route[i - 1]) + bend_of(route[i - 1], route[i]);
            path += fmt::format("C{0} {1} {0} {2} {3} {2}", bend, from, to,
                                loops ? right_of(route[i]) : left_of(route[i]));
            path += i + 1 < route.size() ? fmt::format("H{}", right_of(route[i])) : "";
        }
        const auto tip = fmt::format("{} to {}: {}{}", label_of(topology_.nodes[route[0]]),
                                     label_of(topology_.nodes[route.back()]),
                                     counted(wire.up + wire.down, "link"),
                                     wire.down == 0 ? "" : fmt::format(", {} down", wire.down));
        const auto tone = tone_of(report_, wire.mark);
        Markup shape(R"(<path class="wire {} {} {}" d="{}"/>)", tone, wire.down > 0 ? "down" : "",
                     wire.up > 1 ? "trunk" : "", path);
        // A device has the sign of its own links.
        if (wire.mark != unmarked &&
            topology_.nodes[route[0]].kind == topology_.nodes[route.back()].kind) {
            const double y = (stops_[route[0]].y + stops_[route[1]].y) / 2;
            const double reach = bend_of(route[0], route[1]) *
                                 (stops_[route[0]].column == stops_[route[1]].column ? 0.75 : 1);
            shape += sign_at(right_of(route[0]) + reach, y, tone);
        }
        return linked(wire.mark, tip, shape);
    }

    [[nodiscard]] Markup draw_node(const Topology::Node& node, const Stop& stop) const {
        const Stack& column = columns_[stop.column];
        const bool is_switch = node.kind == Topology::Kind::fabric_switch;
        const auto box = [&](double shift) {
            return Markup(R"(<rect x="{0}" y="{0}" width="{1}" height="{2}" rx="{3}"/>)", shift,
                          column.width, box_height,
                          node.kind == Topology::Kind::array ? box_height / 2 : 4);
        };
        const auto tone = tone_of(report_, node.mark);
        Markup shape(
            R"(<g class="node {} {} {}" transform="translate({} {}) ">{}{}<text x="{}" y="16" text-anchor="middle">{}</text>)",
            tone, is_switch ? "switch" : "", node.failed ? "down" : "", column.x,
            stop.y - box_height / 2, node.names.size() > 1 ? box(3) : Markup(), box(0),
            column.width / 2, label_of(node));
        if (node.mark != unmarked) {
            shape += sign_at(0, 1, tone);
        }
        return linked(node.mark,
                      first_few({node.names.begin(), node.names.end()}, names_in_a_tip) +
                          (node.failed ? " (failed)" : ""),
                      shape.add("</g>"));
    }

    const Report& report_;
    const Topology& topology_;
    std::vector<Stop> stops_; // the nodes first
    std::vector<Stack> columns_;
    std::vector<Route> routes_; // of each wire
    double width_ = 0;
    double height_ = 0;
};

} // namespace

void add_fabrics(Page& page, const Report& report) {
    Markup panels;
    std::size_t index = 0;
    for (const Topology& topology : chart_fabrics(report)) {
        Texts sizes;
        for (const auto kind :
             {Topology::Kind::host, Topology::Kind::fabric_switch, Topology::Kind::array}) {
            if (const auto count = topology.count(kind); count > 0) {
                sizes.push_back(counted_as(kind, count));
            }
        }
        panels.add("\n<div class=\"card {}\"><header><h3>{}</h3> <span class=\"soft\">{}</span> "
                   "<span class=\"aside\">{}</span></header>{}{}</div>",
                   item_class(index++, fabrics_shown),
                   topology.fabric.empty() ? "In no known fabric" : topology.fabric, join(sizes),
                   badge_of(report, topology.mark), Diagram(report, topology).draw(),
                   list_members(report, topology));
    }
    page.add("Fabrics",
             panels.empty() ? panels : Markup(R"(<div class="list panels">{}</div>)", panels),
             fmt::format("Hosts, switches and arrays{}. × marks an error and ! a warning; a dashed "
                         "line has a link that is down.{}",
                         report.result.change ? ", afterwards" : "",
                         Rows(report.result.input.snapshot, "isl").whole()
                             ? ""
                             : " Links between switches may be missing from the input."));
}

} // namespace sanwise::cli::html
