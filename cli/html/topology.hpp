// Each fabric as a graph in columns, small enough to draw whatever its size.
#pragma once

#include "cli/html/findings.hpp"

namespace sanwise::cli::html {

struct Topology {
    enum class Kind : std::uint8_t { array, fabric_switch, host };

    /// One device, or several that are attached alike.
    struct Node {
        Kind kind;
        std::vector<std::string_view> names; // a switch that is not known has an empty one
        Mark mark = unmarked;
        bool failed = false;    // by --fail
        std::size_t column = 0; // arrays, then switches by their distance from one, then hosts
    };

    /// All the links between two nodes.
    struct Wire {
        unsigned up = 0;
        unsigned down = 0;
        Mark mark = unmarked;
    };

    std::string_view fabric;
    Mark mark = unmarked; // on the fabric or its zoning
    std::vector<Node> nodes;
    std::map<std::pair<std::size_t, std::size_t>, Wire> wires; // the lower node first

    [[nodiscard]] std::size_t count(Kind kind) const;
    [[nodiscard]] Mark worst() const;
};

/// The most troubled first. In a comparison, a link that is gone is down.
std::vector<Topology> chart_fabrics(const Report& report);

} // namespace sanwise::cli::html
