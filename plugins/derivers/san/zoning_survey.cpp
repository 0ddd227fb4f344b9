// Facts about expanded zoning that a rule could find only by comparing every row with every other.
#include "members.hpp"

#include <sanwise/text.hpp>

#include <boost/container_hash/hash.hpp>

#include <array>
#include <map>
#include <set>

namespace sanwise::san {
namespace {

struct EntryNames : Draft {
    explicit EntryNames(const Host& services) : Draft(services, "entry") {}
    References named_alias{*this, "named_alias"};
};

struct CoveredLogins : Draft {
    explicit CoveredLogins(const Host& services) : Draft(services, "covered_login") {}
    References entry{*this, "entry"};
    References login{*this, "login"};
};

struct ZoneOverlaps : Draft {
    explicit ZoneOverlaps(const Host& services) : Draft(services, "zone_overlap") {}
    References zone{*this, "zone"};
    References wider{*this, "wider"};
};

struct RoutedPairs : Draft {
    explicit RoutedPairs(const Host& services) : Draft(services, "routed_pair") {}
    References zone{*this, "zone"};
    References local{*this, "local"};
    References remote{*this, "remote"};
    Flags mirrored{*this, "mirrored"};
};

struct AbsentMembers : Draft {
    explicit AbsentMembers(const Host& services) : Draft(services, "absent_member") {}
    References fabric{*this, "fabric"};
    References zone{*this, "zone"};
    References port{*this, "port"};
    Texts member{*this, "member"};
    Flags logged_out{*this, "logged_out"};
};

struct ZoningObjects : Draft {
    explicit ZoningObjects(const Host& services) : Draft(services, "zoning_object") {}
    Texts type{*this, "type"};
    Texts name{*this, "name"};
    Texts scope{*this, "scope"};
    References fabric{*this, "fabric"};
    References zone{*this, "zone"};
    References alias{*this, "alias"};
    References zoneset{*this, "zoneset"};
    Numbers defined_digest{*this, "defined_digest"};
    Numbers enforced_digest{*this, "enforced_digest"};
    Numbers order_digest{*this, "order_digest"};
};

void follow_entries(San& san, EntryNames& names, CoveredLogins& covered) {
    const Entries& entries = san.entries;
    const Resolver resolver(san);
    covered.make_present();
    for (const Row entry : rows_of(entries)) {
        const Symbol kind = entries.kind[entry];
        const bool names_alias = kind == san.words.alias || kind == san.words.device_alias;
        names.named_alias.set(entry, names_alias ? resolver.named_by(entry) : missing);
        if (!is_one_of(san.text(kind), {"domain-index", "interface", "fwwn"})) {
            continue;
        }
        const Row fabric = value_or(san.zones.fabric[entries.zone[entry]],
                                    san.aliases.fabric[entries.alias[entry]]);
        for (const Row port : resolver.ports_at(fabric, entries.value[entry])) {
            const Row row = covered.add(entries.place(entry));
            covered.entry.set(row, entry);
            covered.login.set(row, port);
        }
    }
}

// Finds, for an enforced zone, another that permits each of its pairs, without listing the pairs.
class OverlapFinder {
public:
    explicit OverlapFinder(const San& san) : san_(&san) {
        const auto seat = [&](Row zone, Row member, Symbol side) {
            if (san.zones.active[zone] == yes && san.zones.special[zone] == missing &&
                member != missing) {
                seats_.push_back({zone, member, side});
            }
        };
        const ZoneMembers& members = san.zone_members;
        for (const Row row : rows_of(members)) {
            seat(members.zone[row], members.port[row], members.side[row]);
        }
        // Positions are numbered after the ports.
        const ZonePositions& positions = san.zone_positions;
        boost::unordered_flat_map<Symbol, Row> numbers;
        for (const Row row : rows_of(positions)) {
            const Row zone = positions.zone[row];
            const Row number =
                numbers.try_emplace(positions.position[row], numbers.size()).first->second;
            seat(zone, san.ports.size() + number, side_of(san, zone, positions.role[row]));
        }
        sort_seats(&Seat::member, san.ports.size() + numbers.size());
        sort_seats(&Seat::zone, san.zones.size());
        seats_.erase(std::ranges::unique(
                         seats_, {}, [](const Seat& one) { return pair_key(one.zone, one.member); })
                         .begin(),
                     seats_.end());
        by_zone_ = {san.zones.size(), seats_.size(), [&](Row row) { return seats_[row].zone; }};
        by_member_ = {san.ports.size() + numbers.size(), seats_.size(),
                      [&](Row row) { return seats_[row].member; }};
    }

    // Of zones that permit the same, each but the first has a wider one, so all such can go.
    [[nodiscard]] Row wider_than(Row zone) const {
        const auto own = by_zone_[zone];
        if (own.size() < 2) {
            return missing;
        }
        // A wider zone holds every member, so the one in the fewest zones gives the candidates.
        const Row rarest = std::ranges::min(
            own, {}, [&](Row seat) { return by_member_[seats_[seat].member].size(); });
        for (const Row seat : by_member_[seats_[rarest].member]) {
            const Row other = seats_[seat].zone;
            if (other != zone && san_->zones.fabric[other] == san_->zones.fabric[zone] &&
                covers(other, zone) && (other < zone || !covers(zone, other))) {
                return other;
            }
        }
        return missing;
    }

private:
    struct Seat {
        Row zone;
        Row member;
        Symbol side;
    };

    void sort_seats(Row Seat::*key, std::size_t keys) {
        const Groups groups(keys, seats_.size(), [&](Row row) { return seats_[row].*key; });
        std::vector<Seat> sorted;
        sorted.reserve(seats_.size());
        for (Row group = 0; group < keys; ++group) {
            for (const Row row : groups[group]) {
                sorted.push_back(seats_[row]);
            }
        }
        seats_ = std::move(sorted);
    }

    // False for a narrow zone that permits nothing.
    [[nodiscard]] bool covers(Row wide, Row narrow) const {
        const auto others = by_zone_[wide];
        if (others.size() < by_zone_[narrow].size()) {
            return false;
        }
        std::map<std::pair<Symbol, Symbol>, std::size_t> by_sides; // in the narrow and the wide one
        for (const Row seat : by_zone_[narrow]) {
            const Row member = seats_[seat].member;
            const auto there = std::ranges::lower_bound(
                others, member, {}, [&](Row row) { return seats_[row].member; });
            if (there == others.end() || seats_[*there].member != member) {
                return false;
            }
            ++by_sides[{seats_[seat].side, seats_[*there].side}];
        }
        bool any_pair = false;
        for (const auto& [a, count] : by_sides) {
            for (const auto& [b, other_count] : by_sides) {
                if ((a != b || count > 1) && permitted(*san_, a.first, b.first)) {
                    any_pair = true;
                    if (!permitted(*san_, a.second, b.second)) {
                        return false;
                    }
                }
            }
        }
        return any_pair;
    }

    const San* san_;
    std::vector<Seat> seats_;
    Groups by_zone_;
    Groups by_member_;
};

void find_overlaps(const San& san, ZoneOverlaps& overlaps) {
    const OverlapFinder finder(san);
    overlaps.make_present();
    for (const Row zone : rows_of(san.zones)) {
        if (const Row wider = finder.wider_than(zone); wider != missing) {
            const Row row = overlaps.add(san.zones.place(zone));
            overlaps.zone.set(row, zone);
            overlaps.wider.set(row, wider);
        }
    }
}

// A pair is mirrored if a routed zone of the remote port's own fabric holds it too.
void list_routed_pairs(const San& san, RoutedPairs& pairs) {
    pairs.make_present();
    const ZoneMembers& members = san.zone_members;
    const Symbol routed = san.host.intern("routed");
    std::map<Row, std::array<std::vector<Row>, 2>> ends; // a zone's local and remote ports
    std::map<Row, std::set<Row>> zones_of;
    for (const Row row : rows_of(members)) {
        const Row zone = members.zone[row];
        const Row port = members.port[row];
        if (san.zones.special[zone] == routed && san.zones.active[zone] == yes &&
            san.ports.logged_in[port] == yes && zones_of[port].insert(zone).second) {
            ends[zone][in_same_fabric(san, zone, port) ? 0 : 1].push_back(port);
        }
    }
    const auto is_mirrored = [&](Row local, Row remote) {
        const Row fabric = san.ports.fabric[remote];
        const bool fewer_here = zones_of[local].size() < zones_of[remote].size();
        const auto& many = zones_of[fewer_here ? remote : local];
        if (std::ranges::any_of(zones_of[fewer_here ? local : remote], [&](Row zone) {
                return san.zones.fabric[zone] == fabric && many.contains(zone);
            })) {
            return yes;
        }
        return san.all_active[fabric] && san.all_members[fabric] ? no : missing;
    };
    for (const auto& [zone, ports] : ends) {
        for (const Row remote : ports[1]) {
            for (const Row local : ports[0]) {
                const Row row = pairs.add(san.zones.place(zone));
                pairs.zone.set(row, zone);
                pairs.local.set(row, local);
                pairs.remote.set(row, remote);
                pairs.mirrored.set(row, is_mirrored(local, remote));
            }
        }
    }
}

void list_absent_members(const San& san, AbsentMembers& absent) {
    absent.make_present();
    const auto add = [&](Row zone, Row port, Symbol member, Truth logged_out, Place place) {
        if (san.zones.active[zone] == yes && logged_out != no) {
            const Row row = absent.add(place);
            absent.fabric.set(row, san.zones.fabric[zone]);
            absent.zone.set(row, zone);
            absent.port.set(row, port);
            absent.member.set(row, member);
            absent.logged_out.set(row, logged_out);
        }
    };
    const ZoneMembers& members = san.zone_members;
    for (const Row row : rows_of(members)) {
        const Row port = members.port[row];
        add(members.zone[row], port, value_or(san.ports.name[port], san.ports.id[port]),
            negate(san.ports.logged_in[port]), members.place(row));
    }
    // A node name that the switch does not match is still that of a device which is logged in.
    std::set<Symbol> node_names;
    for (const Row entry : rows_of(san.entries)) {
        if (san.entries.node_of[entry] != missing) {
            node_names.insert(san.entries.value[entry]);
        }
    }
    const ZonePositions& positions = san.zone_positions;
    for (const Row row : rows_of(positions)) {
        const Symbol position = positions.position[row];
        add(positions.zone[row], missing, position,
            node_names.contains(position) ? no : positions.vacant[row], positions.place(row));
    }
}

void digest_members(const Entries& entries, std::span<const Row> own, ZoningObjects& objects,
                    Row object) {
    std::array<std::vector<std::array<Symbol, 3>>, 2> forms; // defined and enforced
    for (const Row entry : own) {
        forms[entries.active[entry] == yes ? 1 : 0].push_back(
            {entries.kind[entry], entries.value[entry], entries.role[entry]});
    }
    const auto digest = [](const auto& members) {
        constexpr unsigned beyond_a_double = 11;
        return static_cast<double>(boost::hash_value(members) >> beyond_a_double);
    };
    objects.order_digest.set(object, digest(forms[0]));
    for (auto& form : forms) {
        std::ranges::sort(form);
    }
    objects.defined_digest.set(object, digest(forms[0]));
    objects.enforced_digest.set(object, digest(forms[1]));
}

void list_objects(const San& san, ZoningObjects& objects) {
    const auto list = [&](const auto& table, std::string_view type, Draft::References& column,
                          const Draft::References& owner) {
        const auto entries = group_by(san.entries, owner, table);
        if (table.present()) {
            objects.make_present();
        }
        const Symbol word = san.host.intern(type);
        for (const Row object : rows_of(table)) {
            const Row row = objects.add(table.place(object));
            column.set(row, object);
            objects.type.set(row, word);
            objects.name.set(row, value_or(table.name[object], table.id[object]));
            objects.fabric.set(row, table.fabric[object]);
            objects.scope.set(row, value_or(san.fabrics.id[table.fabric[object]],
                                            san.aliases.scope[objects.alias[row]]));
            if (san.entries.present()) {
                digest_members(san.entries, entries[object], objects, row);
            }
        }
    };
    list(san.zones, "zone", objects.zone, san.entries.zone);
    list(san.aliases, "alias", objects.alias, san.entries.alias);
    list(san.zonesets, "zoneset", objects.zoneset, san.entries.zoneset);
}

void pass_on_gaps(San& san, const Draft& table, std::string_view name, const Completeness& source) {
    for (const Row fabric : rows_of(san.fabrics)) {
        if (table.present() && !source[fabric]) {
            san.add_gap(name, "fabric", san.fabrics.id[fabric], source.gap(fabric));
        }
    }
}

} // namespace

void survey_zoning(const Host& host) {
    San san(host);
    EntryNames names(host);
    CoveredLogins covered(host);
    ZoneOverlaps overlaps(host);
    RoutedPairs routed(host);
    AbsentMembers absent(host);
    ZoningObjects objects(host);
    if (host.wanted("entry") && san.entries.present()) {
        follow_entries(san, names, covered);
    }
    if (host.wanted("zone_overlap") && san.zone_members.present()) {
        find_overlaps(san, overlaps);
    }
    if (host.wanted("routed_pair") && san.zone_members.present()) {
        list_routed_pairs(san, routed);
    }
    if (host.wanted("absent_member") && san.zone_members.present()) {
        list_absent_members(san, absent);
    }
    if (host.wanted("zoning_object")) {
        list_objects(san, objects);
    }
    pass_on_gaps(san, covered, "covered_login", san.all_logins);
    pass_on_gaps(san, absent, "absent_member", san.all_active);
    pass_on_gaps(san, objects, "zoning_object", san.all_defined);
    for (const Draft* table : std::initializer_list<const Draft*>{
             &names, &covered, &overlaps, &routed, &absent, &objects, &san.coverage}) {
        table->commit();
    }
}

} // namespace sanwise::san
