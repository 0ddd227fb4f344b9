// Which measured ports each path crosses.
#include "common/san/change_tables.hpp"
#include "mesh.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

namespace sanwise::health {
namespace {

// A table that joins the rows of two others, after which its columns are named.
struct Association : Draft {
    Association(const Host& services, std::string_view name, std::string_view left_name,
                std::string_view right_name)
        : Draft(services, name), left(*this, left_name), right(*this, right_name) {
        make_present();
    }

    void join(Row a, Row b) {
        if (b != missing && seen.insert(san::pair_key(a, b)).second) {
            const Row row = add(nowhere);
            left.set(row, a);
            right.set(row, b);
        }
    }

    References left;
    References right;
    boost::unordered_flat_set<std::uint64_t> seen;
};

class Tracer {
public:
    explicit Tracer(const Health& health)
        : health_(health), ports_(health.san.ports), paths_(health.san.paths),
          at_bundle_(health.sockets.size(), health.ends.size(),
                     [&](Row end) { return health.bundle_of(health.ends[end].socket); }),
          at_port_(ports_.size(), health.ends.size(),
                   [&](Row end) { return health.ends[end].port; }) {}

    void write_users() {
        Association users(health_.host, "port_user", "port_health", "host");
        for (Row end = 0; end < health_.ends.size(); ++end) {
            users.join(end, health_.ends[end].host);
        }
        // A port that is failing may be logged out just now.
        for (const Row port : rows_of(ports_)) {
            visit_link(port, [&](Row end) { users.join(end, ports_.host[port]); });
        }
        for (const Row path : rows_of(paths_)) {
            if (paths_.live[path] != no) {
                visit_path(path, [&](Row end) { users.join(end, paths_.host[path]); });
            }
        }
        users.commit();
    }

    void write_fallbacks() {
        const san::Impacts impacts(health_.host);
        if (!impacts.present()) {
            return;
        }
        Association fallbacks(health_.host, "fallback", "change_impact", "path");
        Association hops(health_.host, "path_hop", "path", "port_health");
        const Groups by_host = san::group_by(paths_, paths_.host, health_.san.hosts);
        const Groups by_initiator = san::group_by(paths_, paths_.initiator, ports_);
        const auto lost = lost_pairs();
        for (const Row impact : rows_of(impacts)) {
            const Row host = impacts.host[impact];
            for (const Row path :
                 host != missing ? by_host[host] : by_initiator[impacts.initiator[impact]]) {
                if (impacts.loses[impact] == yes && paths_.live[path] != no &&
                    paths_.storage[path] == impacts.storage[impact] &&
                    !lost.contains(std::minmax(
                        {ports_.wwpn[paths_.initiator[path]], ports_.wwpn[paths_.target[path]]}))) {
                    fallbacks.join(impact, path);
                    visit_path(path, [&](Row end) { hops.join(path, end); });
                }
            }
        }
        fallbacks.commit();
        hops.commit();
    }

private:
    // A path that a script takes away and gives back is nothing to fall back on.
    [[nodiscard]] std::set<std::pair<Symbol, Symbol>> lost_pairs() const {
        const san::Pairs pairs(health_.host);
        std::set<std::pair<Symbol, Symbol>> lost;
        for (const Row pair : rows_of(pairs)) {
            if (health_.text(pairs.change[pair]) == "lost") {
                lost.insert(std::minmax({pairs.a[pair], pairs.b[pair]}));
            }
        }
        return lost;
    }

    template <class Visit>
    void visit_link(Row port, const Visit& visit) const {
        std::ranges::for_each(at_port_[port], visit);
        std::ranges::for_each(at_bundle_[health_.bundle_of(ports_.switch_port[port])], visit);
    }

    template <class Visit>
    void visit_path(Row path, const Visit& visit) {
        const Row from = paths_.initiator[path];
        const Row to = paths_.target[path];
        const Row fabric = paths_.fabric[path];
        Mesh& mesh = meshes_.try_emplace(fabric, health_, fabric).first->second;
        visit_link(from, visit);
        std::ranges::for_each(mesh.ends_between(ports_.on_switch[from], ports_.on_switch[to]),
                              visit);
        visit_link(to, visit);
    }

    const Health& health_;
    const san::Ports& ports_;
    const san::Paths& paths_;
    Groups at_bundle_;
    Groups at_port_;
    std::map<Row, Mesh> meshes_;
};

} // namespace

void write_crossings(const Health& health) {
    Tracer tracer(health);
    tracer.write_users();
    tracer.write_fallbacks();
}

} // namespace sanwise::health
