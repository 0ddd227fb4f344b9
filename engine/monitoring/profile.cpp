#include "engine/monitoring/profile.hpp"

#include "engine/monitoring/spelling.hpp"

#include <sanwise/signature.hpp>
#include <sanwise/text.hpp>

#include <numeric>

namespace sanwise::engine {
namespace {

constexpr double least_movement = 0.2; // as signature.h states it
constexpr double least_share_of_largest = 0.15;
constexpr std::size_t most_leaders = 24;
constexpr std::size_t most_itemised = 8;

// Below these shares, of what moved that both measure and of the stored incident's size, a like
// direction proves little.
constexpr double enough_coverage = 0.4;
constexpr double enough_size = 0.25;

/// FNV-1a, since the hashes are stored in sketches.
std::uint64_t hash_of_name(std::string_view name) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char letter : name) {
        hash = (hash ^ static_cast<unsigned char>(plain_letter(letter))) * 0x100000001b3;
    }
    return hash;
}

double dot_product(std::span<const float> a, std::span<const float> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The cosine over the metrics that pass `is_comparable(other, trait)`.
template <class Test>
Resemblance resemblance_of(const Profile& now, const Profile& then,
                           std::vector<std::size_t> partners, const Test& is_comparable) {
    const auto comparable_energy = [&](const Profile& own, const Profile& other) {
        double energy = 0;
        for (const Profile::Trait& trait : own.traits()) {
            energy += trait.energy > 0 && is_comparable(other, trait) ? trait.energy : 0;
        }
        return energy;
    };
    double product = 0;
    for (std::size_t metric = 0; metric < partners.size(); ++metric) {
        if (partners[metric] != missing) {
            product += dot_product(now.numbers(metric), then.numbers(partners[metric]));
        }
    }
    const double ours = comparable_energy(now, then);
    const double theirs = comparable_energy(then, now);
    Resemblance result{.coverage = theirs > 0 ? theirs / then.energy() : 0,
                       .partners = std::move(partners)};
    if (product > 0) {
        const double coverage = std::min(ours / now.energy(), result.coverage);
        const double size = std::sqrt(ours / theirs);
        result.similarity = std::min(1.0, product / std::sqrt(ours * theirs)) *
                            std::sqrt(std::min(1.0, coverage / enough_coverage) *
                                      std::min(1.0, size / enough_size));
    }
    return result;
}

Resemblance compare_by_name(const Profile& now, const Profile& then) {
    std::vector<std::size_t> partners;
    for (const Profile::Trait& trait : now.traits()) {
        partners.push_back(trait.measured ? then.find(trait.component, trait.kind) : missing);
    }
    return resemblance_of(now, then, std::move(partners),
                          [](const Profile& other, const Profile::Trait& trait) {
                              return other.find(trait.component, trait.kind) != missing;
                          });
}

/// Pairs the components that moved, the most alike first.
Resemblance compare_by_behaviour(const Profile& now, const Profile& then) {
    constexpr double namesake_bonus = 1.2;
    struct Pairing {
        double gain;
        std::size_t ours;
        std::size_t theirs;
    };
    const auto partner_of = [&](std::size_t metric, std::size_t theirs) {
        return then.find(then.traits()[then.leaders()[theirs][0]].component,
                         now.traits()[metric].kind);
    };
    std::vector<Pairing> pairings;
    for (std::size_t ours = 0; ours < now.leaders().size(); ++ours) {
        for (std::size_t theirs = 0; theirs < then.leaders().size(); ++theirs) {
            double gain = 0;
            for (const std::size_t metric : now.leaders()[ours]) {
                if (const auto partner = partner_of(metric, theirs); partner != missing) {
                    const bool same =
                        now.traits()[metric].component == then.traits()[partner].component;
                    gain += dot_product(now.numbers(metric), then.numbers(partner)) *
                            (same ? namesake_bonus : 1);
                }
            }
            pairings.push_back({gain, ours, theirs});
        }
    }
    std::ranges::stable_sort(pairings, std::greater(), &Pairing::gain);
    std::vector<std::size_t> partners(now.traits().size(), missing);
    std::array<bool, most_leaders> ours_taken{};
    std::array<bool, most_leaders> theirs_taken{};
    for (const auto [gain, ours, theirs] : pairings) {
        if (gain > 0 && !ours_taken[ours] && !theirs_taken[theirs]) {
            ours_taken[ours] = theirs_taken[theirs] = true;
            for (const std::size_t metric : now.leaders()[ours]) {
                partners[metric] = partner_of(metric, theirs);
            }
        }
    }
    return resemblance_of(now, then, std::move(partners),
                          [](const Profile& other, const Profile::Trait& trait) {
                              return other.has_kind(trait.kind);
                          });
}

/// Free pairing finds a likeness between most incidents, so it must be the closer the more choice
/// it had. A system that does not have the other's component leaves no other way to compare.
double discounted(double similarity, const Profile& now, const Profile& then) {
    const auto lacks_leader = [](const Profile& one, const Profile& other) {
        return !other.leaders().empty() &&
               !one.has_component(other.traits()[other.leaders()[0][0]].component);
    };
    if (lacks_leader(now, then) && lacks_leader(then, now)) {
        const bool had_choice = now.component_count() > 1 || then.component_count() > 1;
        return had_choice ? 0.95 * similarity * similarity : 0.98 * similarity;
    }
    return 0.85 * std::pow(similarity, 3);
}

Course course_or_absence(const Profile& profile, std::size_t metric, const Course& other) {
    return metric == missing ? Course{.metric = other.metric, .unit = other.unit}
                             : profile.excerpt().course(metric);
}

std::size_t namesake(const Profile& own, std::size_t metric, const Profile& other) {
    return other.find(own.traits()[metric].component, own.traits()[metric].kind);
}

bool moved_alike(const Profile& own, std::size_t metric, const Profile& other,
                 std::size_t partner) {
    const double theirs = other.traits()[partner].energy;
    return theirs >= least_movement * least_movement &&
           dot_product(own.numbers(metric), other.numbers(partner)) >
               std::sqrt(own.traits()[metric].energy * theirs) / 2;
}

struct Item {
    double weight;
    std::size_t now;
    std::size_t then;
};

std::vector<Likeness> weightiest(std::vector<Item> items, const Profile& now, const Profile& then) {
    std::ranges::stable_sort(items, std::greater(), &Item::weight);
    items.resize(std::min(items.size(), most_itemised));
    std::vector<Likeness> listed;
    for (const Item& item : items) {
        Likeness& likeness = listed.emplace_back();
        if (item.then != missing) {
            likeness.then = then.excerpt().course(item.then);
        }
        likeness.now = course_or_absence(now, item.now, likeness.then);
        if (item.then == missing) {
            likeness.then = course_or_absence(then, missing, likeness.now);
        }
    }
    return listed;
}

} // namespace

Profile::Profile(const Host& host, const Method& method, const kb::Observation& observation)
    : excerpt_(observation) {
    const History& history = excerpt_.history();
    if (!includes(history.failed, 1) ||
        (!includes(history.failed, 0) && history.healthy.matrix().rows == 0)) {
        throw Error("its stored rows do not hold both a failure and health");
    }
    signature_ = sign_incident(host, method, excerpt_.series());
    traits_.resize(history.metrics.size());
    for (std::size_t metric = 0; metric < traits_.size(); ++metric) {
        Trait& trait = traits_[metric];
        trait.component = hash_of_name(history.metrics[metric].component);
        trait.kind = hash_of_name(name_within_component(history.metrics[metric]));
        trait.measured = excerpt_.measures(metric) &&
                         positions_.try_emplace({trait.component, trait.kind}, metric).second;
        if (trait.measured) {
            trait.energy = dot_product(numbers(metric), numbers(metric));
            energy_ += trait.energy;
            kinds_.insert(trait.kind);
            parts_[trait.component].push_back(metric);
        }
    }
    rank();
}

void Profile::rank() {
    std::vector<std::size_t> order(traits_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t metric) { return traits_[metric].energy; });
    const double least =
        std::max(least_movement, least_share_of_largest * std::sqrt(traits_[order[0]].energy));
    boost::unordered_flat_set<std::uint64_t> listed;
    for (const std::size_t metric : order) {
        const Trait& trait = traits_[metric];
        if (trait.energy >= least * least) {
            movers_.push_back(metric);
        }
        if (trait.energy > 0 && leaders_.size() < most_leaders &&
            listed.insert(trait.component).second) {
            leaders_.push_back(parts_.at(trait.component));
        }
    }
}

std::span<const float> Profile::numbers(std::size_t metric) const {
    const std::size_t width = signature_.size() / traits_.size();
    return std::span(signature_).subspan(metric * width, width);
}

std::size_t Profile::find(std::uint64_t component, std::uint64_t kind) const {
    const auto found = positions_.find({component, kind});
    return found == positions_.end() ? missing : found->second;
}

std::size_t Resemblance::partner_now(std::size_t then) const {
    const auto found = std::ranges::find(partners, then);
    return found == partners.end() ? missing : static_cast<std::size_t>(found - partners.begin());
}

Resemblance compare(const Profile& now, const Profile& then) {
    constexpr double plain_likeness = 0.9;
    constexpr double plain_gain = 0.05;
    Resemblance named = compare_by_name(now, then);
    Resemblance paired = compare_by_behaviour(now, then);
    const double similarity = discounted(paired.similarity, now, then);
    // Shared victims make two faults alike by name, even when their causes are in different places.
    const bool explains_more = paired.similarity > named.similarity + plain_gain ||
                               (paired.similarity > named.similarity - plain_gain &&
                                paired.coverage > named.coverage + plain_gain);
    if (similarity > named.similarity || (paired.similarity > plain_likeness && explains_more)) {
        paired.similarity = std::max(similarity, named.similarity);
        paired.is_transposed = true;
        return paired;
    }
    return named;
}

void itemise(const Profile& now, const Profile& then, const Resemblance& resemblance,
             SymptomMatch& match) {
    const auto share = [](const Profile& profile, std::size_t metric) {
        return std::sqrt(profile.traits()[metric].energy / profile.energy());
    };
    std::vector<Item> agree;
    std::vector<Item> differ;
    std::vector<bool> listed(then.traits().size());
    for (const std::size_t metric : now.movers()) {
        const std::size_t partner = resemblance.partners[metric];
        if (partner == missing) {
            differ.push_back({share(now, metric), metric, namesake(now, metric, then)});
            continue;
        }
        listed[partner] = true;
        if (moved_alike(now, metric, then, partner)) {
            agree.push_back({share(now, metric) * share(then, partner), metric, partner});
        } else {
            differ.push_back({share(now, metric), metric, partner});
        }
    }
    for (const std::size_t metric : then.movers()) {
        if (!listed[metric]) {
            const std::size_t partner = resemblance.partner_now(metric);
            differ.push_back({share(then, metric),
                              partner == missing ? namesake(then, metric, now) : partner, metric});
        }
    }
    match.agree = weightiest(std::move(agree), now, then);
    match.differ = weightiest(std::move(differ), now, then);
}

bool lacks_hallmark(const Profile& other, const Profile& own, const std::string& component,
                    const std::function<std::size_t(std::size_t metric)>& partner_of) {
    constexpr std::size_t most_hallmarks = 3;
    constexpr std::size_t many_movers = 8;
    constexpr double least_prominence = 0.2;
    constexpr double least_echo = 1.0 / 3;
    const auto largest = [](const Profile& profile) {
        return std::sqrt(profile.traits()[profile.movers().at(0)].energy);
    };
    auto movers = own.movers();
    std::erase_if(movers, [&](std::size_t metric) {
        return component.empty() || own.excerpt().history().metrics[metric].component != component;
    });
    double echoes = 0;
    double energies = 0;
    for (std::size_t rank = 0; rank < movers.size(); ++rank) {
        const std::size_t metric = movers[rank];
        std::size_t partner = partner_of(metric);
        partner = partner == missing ? namesake(own, metric, other) : partner;
        if (partner == missing) {
            continue;
        }
        const double energy = own.traits()[metric].energy;
        const double echo = dot_product(own.numbers(metric), other.numbers(partner)) *
                            largest(own) / largest(other);
        // Among many that moved, any one may be chance, so they are judged together.
        const bool is_hallmark = movers.size() <= many_movers && rank < most_hallmarks &&
                                 std::sqrt(energy) >= least_prominence * largest(own);
        if (is_hallmark && echo < least_echo * energy) {
            return true;
        }
        echoes += echo;
        energies += energy;
    }
    return echoes < least_echo * energies;
}

std::string blamed_component(const Host& host, const Profile& profile) {
    const History& history = profile.excerpt().history();
    const auto scores = attribute(host, {}, profile.excerpt().series()).components;
    const auto lead = std::ranges::max_element(profile.movers(), {}, [&](std::size_t metric) {
        return scores[history.component_of[metric]].score;
    });
    return lead == profile.movers().end() ? "" : history.metrics[*lead].component;
}

} // namespace sanwise::engine
