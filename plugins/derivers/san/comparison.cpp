// Compares a snapshot with an earlier one: replays each step that a simulator recorded, and then
// whatever still differs.
#include "impacts.hpp"
#include "members.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <deque>
#include <map>
#include <set>

namespace sanwise::san {
namespace {

using ZonesByFabric = std::map<Row, std::vector<Revision>>;

class Comparison {
public:
    explicit Comparison(San& san) : san_(san), host_(san.host) {}

    void run() {
        for (const Row row : rows_of(events_)) {
            const auto kind = san_.text(events_.kind[row]);
            if (kind == "reroutes") {
                rerouted_.push_back(events_.fabric[row]);
            } else if (kind == "repeat") {
                requested_.insert(events_.object[row]);
            }
        }
        for (const Row row : rows_of(before_.drifts)) {
            const Drifts& drifts = before_.drifts;
            const Node node = drifts.port[row] == missing
                                  ? drifts.member[row]
                                  : Snapshots::node(before_, drifts.port[row]);
            staged_.insert({before_.zones.id[drifts.zone[row]], node,
                            san_.text(drifts.change[row]) == "gains"});
        }
        if (cause_ != "failure") {
            earlier_zones_ = enforced_zones(before_, true);
            replay_steps();
            reach_later_zoning();
            write_pairs();
        }
        impacts_.finish(rerouted_,
                        [&](Row fabric, Node a, Node b) { return is_still_zoned(fabric, a, b); });
        for (Draft* table :
             std::initializer_list<Draft*>{&events_, &steps_, &pairs_, &snapshots_.doubts}) {
            table->make_present();
            table->commit();
        }
    }

private:
    struct Record {
        Row fabric;
        PairChange first;
        Symbol zone_name;
        Symbol cause;
        Row step;
        Place place;
        bool lasting = true;
        bool omitted = false;
    };

    [[nodiscard]] std::string_view find_cause() const {
        if (!snapshots_.requests.of("fail").empty()) {
            return "failure";
        }
        return snapshots_.requests.of("script").empty() ? "snapshot" : "script";
    }

    [[nodiscard]] ZonesByFabric enforced_zones(const San& san, bool earlier) const {
        std::vector<std::vector<NodeSeat>> seats(san.zones.size() + 1);
        const auto seats_of = [&](Row zone) -> auto& {
            return seats[std::min(zone, san.zones.size())];
        };
        for (const Row row : rows_of(san.zone_members)) {
            if (const Row port = san.zone_members.port[row]; port != missing) {
                seats_of(san.zone_members.zone[row])
                    .push_back({Snapshots::node(san, port), san.zone_members.side[row]});
            }
        }
        for (const Row row : rows_of(san.zone_positions)) {
            const Row zone = san.zone_positions.zone[row];
            seats_of(zone).push_back({san.zone_positions.position[row],
                                      side_of(san, zone, san.zone_positions.role[row])});
        }
        ZonesByFabric zones;
        for (const Row zone : rows_of(san.zones)) {
            if (const Row fabric = san.zones.fabric[zone]; san.zones.active[zone] == yes) {
                zones[earlier ? snapshots_.fabric(fabric) : fabric].push_back(
                    {san.zones.id[zone], value_or(san.zones.name[zone], san.zones.id[zone]), asked_,
                     std::move(seats[zone])});
            }
        }
        return zones;
    }

    struct State {
        Permitted permitted;
        Truth default_live;
        Row earlier_row;
        std::vector<Node> present;
        // Only a later step asks for a pair again, so the last step's records are not in the index.
        boost::unordered_flat_map<std::uint64_t, std::size_t> record_index;
        std::pair<std::size_t, std::size_t> unindexed_records;
    };

    State& state_of(Row fabric) {
        if (const auto known = states_.find(fabric); known != states_.end()) {
            return known->second;
        }
        Row old = missing;
        for (const Row row : rows_of(before_.fabrics)) {
            old = snapshots_.fabric(row) == fabric ? row : old;
        }
        const Truth open = old == missing ? no : before_.fabrics.default_live[old];
        std::vector<Node> present;
        for (const Row port : rows_of(san_.ports)) {
            if (san_.ports.fabric[port] == fabric && san_.ports.logged_in[port] != no) {
                present.push_back(Snapshots::node(san_, port));
            }
        }
        return states_
            .emplace(
                fabric,
                State{{san_, earlier_zones_[fabric], open == yes}, open, old, std::move(present)})
            .first->second;
    }

    void replay_steps() {
        if (steps_.size() == 0) {
            return;
        }
        const StepZones zones(host_);
        const StepMembers members(host_);
        const auto zones_of = group_by(zones, zones.step, steps_);
        const auto members_of = group_by(members, members.zone, zones);
        const Resolver resolver(san_);
        // Each simulator records its own scripts, which the user may have given in turns.
        const auto scripts = snapshots_.requests.of("script");
        std::vector<std::pair<long, Row>> order;
        for (const Row step : rows_of(steps_)) {
            order.emplace_back(
                std::find(scripts.begin(), scripts.end(), san_.text(steps_.place(step).file)) -
                    scripts.begin(),
                step);
        }
        std::sort(order.begin(), order.end());
        for (const auto& [script, step] : order) {
            const Row fabric = steps_.fabric[step];
            std::vector<Revision> revisions;
            for (const Row zone : zones_of[step]) {
                auto& seats = revisions
                                  .emplace_back(Revision{zones.zone_id[zone], zones.name[zone],
                                                         zones.cause[zone]})
                                  .seats;
                for (const Row member : members_of[zone]) {
                    const Symbol side = side_of(san_.words, zones.peer[zone] == yes,
                                                zones.smart[zone] == yes, members.role[member]);
                    const auto ports = resolver.ports_at(fabric, members.value[member]);
                    seats.insert(seats.end(), ports.empty() ? 1 : 0, {members.value[member], side});
                    for (const Row port : ports) {
                        seats.push_back({Snapshots::node(san_, port), side});
                    }
                }
            }
            apply(fabric, revisions, steps_.default_live[step], step);
            impacts_.end_step(steps_.place(step));
        }
    }

    [[nodiscard]] bool is_known_later(Row fabric) const {
        return !snapshots_.is_uncaptured(fabric) && san_.paths.present() && san_.all_active[fabric];
    }

    [[nodiscard]] Truth is_still_zoned(Row fabric, Node a, Node b) const {
        // A failure changes no zone, although an open default zone holds only what is logged in.
        if (cause_ == "failure") {
            return yes;
        }
        const auto permits = [&](Row in) {
            return states_.contains(in) && states_.at(in).permitted.permits(a, b);
        };
        return is_known_later(fabric) && states_.contains(fabric)
                   ? truth(permits(fabric) || permits(missing))
                   : missing;
    }

    void reach_later_zoning() {
        auto later = enforced_zones(san_, false);
        std::set<Row> fabrics{missing};
        for (const Row fabric : rows_of(san_.fabrics)) {
            // Scripts change only the fabrics in which they take a step.
            if (!snapshots_.is_uncaptured(fabric) &&
                (cause_ == "snapshot" || states_.contains(fabric))) {
                fabrics.insert(fabric);
            }
        }
        for (const Row fabric : fabrics) {
            State& state = state_of(fabric);
            if (is_known_later(fabric)) {
                auto revisions = state.permitted.replace_by(std::move(later[fabric]), asked_);
                apply(fabric, revisions, fabric == missing ? no : san_.fabrics.default_live[fabric],
                      missing);
            }
            const Row gap = san_.all_active.gap(fabric);
            const Row old_gap =
                state.earlier_row == missing ? missing : before_.all_active.gap(state.earlier_row);
            if (fabric != missing && (gap != missing || old_gap != missing)) {
                snapshots_.doubt(
                    fmt::format("the enforced zoning of {} is not fully known; capture `{}`",
                                name_of(fabric),
                                san_.text(value_or(san_.coverage.command[gap],
                                                   before_.coverage.command[old_gap]))),
                    san_.fabrics.place(fabric));
            }
        }
        if (cause_ == "snapshot" && (!before_.paths.present() || !san_.paths.present())) {
            snapshots_.doubt("one of the inputs has no zoning to compare", nowhere);
        }
    }

    [[nodiscard]] std::string_view name_of(Row fabric) const {
        return san_.text(san_.fabrics.id[fabric]);
    }

    void apply(Row fabric, std::vector<Revision>& revisions, Truth default_live, Row step) {
        State& state = state_of(fabric);
        const Place place = steps_.place(step);
        std::vector<Node> newcomers;
        for (const Revision& revision : revisions) {
            for (const NodeSeat& seat : revision.seats) {
                if (!state.permitted.is_zoned(seat.node) &&
                    snapshots_.logged_in(seat.node, fabric) != no) {
                    newcomers.push_back(seat.node);
                }
            }
        }
        // A device that leaves an open default zone loses the others in it, seen or not.
        const bool leaves_default =
            state.default_live != no && (!newcomers.empty() || default_live == no);
        const bool unseen =
            state.default_live == missing ? cause_ == "script" : !san_.all_logins[fabric];
        if (leaves_default && unseen) {
            snapshots_.doubt(fmt::format("devices may depend on the default zone of {}; capture {}",
                                         name_of(fabric),
                                         state.default_live == yes
                                             ? "its logins"
                                             : "`defzone --show` or `show zone status`"),
                             place);
        }
        state.default_live = default_live;
        follow(fabric, state.permitted.apply(revisions, default_live == yes, state.present), step);
        if (state.permitted.overflowed()) {
            snapshots_.doubt(fmt::format("the open default zone of {} holds too many devices for "
                                         "their pairs to be listed",
                                         name_of(fabric)),
                             place);
        }
    }

    void follow(Row fabric, const std::vector<PairChange>& changes, Row step) {
        if (changes.empty()) {
            return;
        }
        State& state = state_of(fabric);
        for (auto [i, end] = state.unindexed_records; i < end; ++i) {
            state.record_index.emplace(unordered_key(records_[i].first.a, records_[i].first.b), i);
        }
        const auto first_new = records_.size();
        for (PairChange change : changes) {
            orient(fabric, change);
            const bool is_path =
                step == missing || impacts_.follow(fabric, change.a, change.b, change.gained);
            const auto known = state.record_index.find(unordered_key(change.a, change.b));
            Record& record = known == state.record_index.end()
                                 ? records_.emplace_back(new_record(fabric, change, step))
                                 : records_[known->second];
            record.lasting = change.gained == record.first.gained;
            if (!change.gained && !record.first.gained && (!is_path || step == missing)) {
                doubt_unless_harmless(fabric, change, steps_.place(step));
            }
        }
        state.unindexed_records = {first_new, records_.size()};
    }

    [[nodiscard]] Symbol role_of(Node node, Row fabric) const {
        const auto [san, row] = snapshots_.port(node, fabric);
        return san->ports.likely_role[row];
    }

    [[nodiscard]] std::string_view port_label(Node node, Row fabric) const {
        const auto [san, row] = snapshots_.port(node, fabric);
        return san_.text(value_or(san->ports.name[row], node));
    }

    // The initiator comes first.
    void orient(Row fabric, PairChange& change) const {
        const auto rank = [&](Node node) {
            const auto [san, row] = snapshots_.port(node, fabric);
            const Symbol role = san->ports.likely_role[row];
            return std::tuple(role != san_.words.initiator, role == san_.words.target,
                              san->ports.host[row] == missing, san_.text(node));
        };
        if (rank(change.b) < rank(change.a)) {
            std::swap(change.a, change.b);
        }
    }

    // A pair that is no path may still carry data, unless both ends have registered the same role.
    void doubt_unless_harmless(Row fabric, const PairChange& change, Place place) {
        const auto registered = [&](Node node) {
            const auto [san, row] = snapshots_.port(node, fabric);
            return san->ports.infrastructure[row] == yes ? san_.words.any : san->ports.role[row];
        };
        const Symbol a = role_of(change.a, fabric);
        const Symbol b = role_of(change.b, fabric);
        const bool is_path = a != missing && b != missing && (a != b || a == san_.words.both);
        const bool same_role =
            registered(change.a) != missing && registered(change.a) == registered(change.b);
        const bool one_owner =
            snapshots_.owner_name(change.a, fabric) == snapshots_.owner_name(change.b, fabric) &&
            a == san_.words.initiator;
        if (!is_path && !same_role && !one_owner && registered(change.a) != san_.words.any &&
            registered(change.b) != san_.words.any && live(fabric, change) != no &&
            !snapshots_.is_expected(change.a, change.b)) {
            snapshots_.doubt(
                fmt::format("{} and {} lose each other, and it is not known whether they exchange "
                            "data; capture the name server with its details",
                            port_label(change.a, fabric), port_label(change.b, fabric)),
                place);
        }
    }

    [[nodiscard]] Truth live(Row fabric, const PairChange& change) const {
        return both(snapshots_.logged_in(change.a, fabric), snapshots_.logged_in(change.b, fabric));
    }

    [[nodiscard]] Record new_record(Row fabric, const PairChange& change, Row step) const {
        Record record{fabric, change, missing, default_zone_, step, steps_.place(step)};
        if (const Revision* zone = change.by) {
            const auto is_staged = [&](Node node) {
                return staged_.contains({zone->id, node, change.gained});
            };
            const bool staged = step != missing && is_staged(change.a) && is_staged(change.b) &&
                                !requested_.contains(zone->name);
            record.zone_name = zone->name;
            record.cause = staged ? staged_cause_ : zone->cause;
            record.omitted = zone->cause == omitted_;
        }
        return record;
    }

    // In batches, since an open default zone has millions.
    void write_ends(Row first_row) {
        constexpr std::size_t batch = 1024;
        std::vector<std::string> texts(batch);
        std::vector<sanwise_text> lent(batch);
        std::vector<Symbol> symbols(batch);
        for (std::size_t start = 0; start < records_.size(); start += batch) {
            const auto count = std::min(batch, records_.size() - start);
            for (std::size_t i = 0; i < count; ++i) {
                const Record& record = records_[start + i];
                texts[i].assign(snapshots_.owner_name(record.first.a, record.fabric));
                texts[i].append(" to ").append(
                    snapshots_.owner_name(record.first.b, record.fabric));
                lent[i] = to_abi(texts[i]);
            }
            host_.intern(std::span(lent).first(count), symbols.data());
            for (std::size_t i = 0; i < count; ++i) {
                pairs_.ends.set(first_row + static_cast<Row>(start + i), symbols[i]);
            }
        }
    }

    void write_pairs() {
        const Row first_row = pairs_.size();
        const Symbol gained = host_.intern("gained");
        const Symbol lost = host_.intern("lost");
        for (const auto& [fabric, change, zone_name, cause, step, place, lasting, omitted] :
             records_) {
            const Row row = pairs_.add(place);
            pairs_.fabric.set(row, fabric);
            pairs_.step.set(row, step);
            pairs_.a.set(row, change.a);
            pairs_.b.set(row, change.b);
            pairs_.host.set(row, value_or(snapshots_.host_of(change.a, fabric),
                                          snapshots_.host_of(change.b, fabric)));
            pairs_.storage.set(row, snapshots_.storage_of(change.b, fabric));
            pairs_.change.set(row, change.gained ? gained : lost);
            pairs_.zone_name.set(row, zone_name);
            pairs_.cause.set(row, cause);
            pairs_.omitted.set(row, truth(omitted));
            pairs_.lasting.set(row, truth(lasting));
            pairs_.live.set(row, live(fabric, change));
            const Symbol role = role_of(change.a, fabric);
            pairs_.carries_data.set(row, truth(role == missing || role == san_.words.both ||
                                               role != role_of(change.b, fabric)));
            pairs_.expected.set(
                row, truth(!change.gained && snapshots_.is_expected(change.a, change.b)));
        }
        write_ends(first_row);
        records_.clear();
    }

    San& san_;
    const Host& host_;
    Snapshots snapshots_{san_};
    const San& before_ = snapshots_.before;
    std::string_view cause_ = find_cause();
    ImpactTracker impacts_{snapshots_, cause_};
    Events events_{host_};
    Steps steps_{host_};
    Pairs pairs_{host_};
    Symbol asked_ = host_.intern("asked");
    Symbol default_zone_ = host_.intern("default-zone");
    Symbol staged_cause_ = host_.intern("staged");
    Symbol omitted_ = host_.intern("omitted");

    ZonesByFabric earlier_zones_;
    std::map<Row, State> states_;
    std::vector<Row> rerouted_;
    std::set<Symbol> requested_;                      // zones whose saved edits a script repeats
    std::set<std::tuple<Symbol, Node, bool>> staged_; // zone, member and whether it gains
    std::deque<Record> records_;
};

} // namespace

void compare_with_earlier(San& san) {
    if (san.host.earlier().find("understood") != nullptr) {
        Comparison(san).run();
    }
}

} // namespace sanwise::san
