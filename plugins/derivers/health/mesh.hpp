// The switches as a graph, in which frames take the shortest routes.
#pragma once

#include "model.hpp"

#include <set>

namespace sanwise::health {

class Mesh {
public:
    /// Of one fabric's links, or of all if it is missing.
    Mesh(const Health& health, Row fabric);

    /// The hops from a switch to each that it reaches.
    const std::map<Row, int>& hops_from(Row start);
    /// The measured ports, on both sides, of the links between two switches' shortest routes.
    const std::vector<Row>& ends_between(Row from, Row to);

private:
    const Health* health_;
    std::vector<Row> link_ends_;
    std::map<Row, std::set<Row>> neighbours_;
    std::map<Row, std::map<Row, int>> hops_;
    std::map<std::pair<Row, Row>, std::vector<Row>> between_;
};

} // namespace sanwise::health
