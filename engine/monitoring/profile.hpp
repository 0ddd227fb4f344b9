// An incident with its signature, and how two of them compare.
#pragma once

#include "engine/monitoring/excerpt.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

namespace sanwise::engine {

class Profile {
public:
    /// Names are hashed, without regard to letter case.
    struct Trait {
        std::uint64_t component = 0;
        std::uint64_t kind = 0; // the name within the component
        double energy = 0;      // the squared length of its numbers
        bool measured = false;
    };

    /// An Error unless the observation has failed and healthy rows.
    Profile(const Host& host, const Method& method, const kb::Observation& observation);

    [[nodiscard]] const Excerpt& excerpt() const { return excerpt_; }
    [[nodiscard]] const std::vector<Trait>& traits() const { return traits_; }
    [[nodiscard]] std::span<const float> numbers(std::size_t metric) const;
    [[nodiscard]] double energy() const { return energy_; }
    /// The measured metric, or `missing`.
    [[nodiscard]] std::size_t find(std::uint64_t component, std::uint64_t kind) const;
    [[nodiscard]] bool has_kind(std::uint64_t kind) const { return kinds_.contains(kind); }
    [[nodiscard]] bool has_component(std::uint64_t name) const { return parts_.contains(name); }
    [[nodiscard]] std::size_t component_count() const { return parts_.size(); }

    /// The metrics that moved enough to be named, the most first.
    [[nodiscard]] const std::vector<std::size_t>& movers() const { return movers_; }
    /// The metrics of each of the components that moved most.
    [[nodiscard]] const std::vector<std::vector<std::size_t>>& leaders() const { return leaders_; }

private:
    void rank();

    Excerpt excerpt_;
    std::vector<float> signature_;
    std::vector<Trait> traits_;
    double energy_ = 0;
    boost::unordered_flat_map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> positions_;
    boost::unordered_flat_set<std::uint64_t> kinds_;
    boost::unordered_flat_map<std::uint64_t, std::vector<std::size_t>> parts_;
    std::vector<std::size_t> movers_;
    std::vector<std::vector<std::size_t>> leaders_;
};

struct Resemblance {
    double similarity = 0;
    double coverage = 0;
    bool is_transposed = false;        // components were paired by what they did, and not by name
    std::vector<std::size_t> partners; // for each metric of now, that of then or `missing`

    [[nodiscard]] std::size_t partner_now(std::size_t then) const;
};

Resemblance compare(const Profile& now, const Profile& then);

/// Fills in which metrics agree and which differ.
void itemise(const Profile& now, const Profile& then, const Resemblance& resemblance,
             SymptomMatch& match);

/// Whether one of the few metrics that moved most on a component of `own` is measured in `other`,
/// and played next to no part there. Both must have movers.
bool lacks_hallmark(const Profile& other, const Profile& own, const std::string& component,
                    const std::function<std::size_t(std::size_t metric)>& partner_of);

/// The component that the default attributor blames; empty if that is a metric without one.
std::string blamed_component(const Host& host, const Profile& profile);

} // namespace sanwise::engine
