#include "mesh.hpp"

#include "common/san/port_state.hpp"

namespace sanwise::health {

Mesh::Mesh(const Health& health, Row fabric) : health_(&health) {
    const san::Isls& isls = health.san.isls;
    const auto is_down = [&](Row socket) {
        return health.sockets.segmented[socket] == yes ||
               san::is_down_state(health.text(health.sockets.state[socket]));
    };
    for (const Row isl : rows_of(isls)) {
        const Row from = isls.from_switch[isl];
        const Row to = isls.to_switch[isl];
        if ((fabric == missing || value_or(isls.fabric[isl], fabric) == fabric) &&
            from != missing && to != missing && !is_down(isls.from[isl]) &&
            !is_down(isls.to[isl])) {
            neighbours_[from].insert(to);
            neighbours_[to].insert(from);
        }
    }
    for (Row row = 0; row < health.ends.size(); ++row) {
        const End& end = health.ends[row];
        if (end.role == Role::isl && !is_down(end.socket) &&
            neighbours_[end.on_switch].contains(end.far_switch)) {
            link_ends_.push_back(row);
        }
    }
}

const std::map<Row, int>& Mesh::hops_from(Row start) {
    auto& hops = hops_[start];
    std::vector<Row> order(hops.emplace(start, 0).second ? 1 : 0, start);
    for (std::size_t i = 0; i < order.size(); ++i) {
        for (const Row next : neighbours_[order[i]]) {
            if (hops.emplace(next, hops[order[i]] + 1).second) {
                order.push_back(next);
            }
        }
    }
    return hops;
}

const std::vector<Row>& Mesh::ends_between(Row from, Row to) {
    const auto [found, is_new] = between_.try_emplace({from, to});
    if (!is_new || from == missing || !hops_from(from).contains(to)) {
        return found->second;
    }
    const auto& out = hops_from(from);
    const auto& back = hops_from(to);
    for (const Row row : link_ends_) {
        const Row near = health_->ends[row].on_switch;
        const Row far = health_->ends[row].far_switch;
        if (out.contains(near) &&
            std::min(out.at(near) + back.at(far), out.at(far) + back.at(near)) + 1 == out.at(to)) {
            found->second.push_back(row);
        }
    }
    return found->second;
}

} // namespace sanwise::health
