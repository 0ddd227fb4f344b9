#include "engine/monitoring/symptom_index.hpp"

#include "kernel/methods.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::engine {
namespace {

// A sketch is two signed hashes of the signature, a byte to a slot, which keep angles to within
// about 0.1. One is by each metric's full name, and one by its name without the component.
constexpr std::size_t slots_by_name = 128;
constexpr std::size_t slots_by_kind = 64;
constexpr int sketch_revision = 1;

/// The finaliser of SplitMix64.
std::uint64_t scrambled(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31U);
}

std::string hashed_signature(const Profile& profile, std::size_t count, bool by_name) {
    std::vector<double> slots(count);
    for (std::size_t metric = 0; metric < profile.traits().size(); ++metric) {
        const Profile::Trait& trait = profile.traits()[metric];
        std::uint64_t key = trait.kind + (by_name ? scrambled(trait.component) : 0);
        for (const float number :
             profile.numbers(metric).first(trait.measured ? profile.numbers(metric).size() : 0)) {
            key = scrambled(key + 1);
            slots[key % count] += (key >> 63U) == 0 ? number : -number;
        }
    }
    const auto [least, most] = std::ranges::minmax(slots);
    const double largest = std::max({-least, most, 1e-9});
    std::string bytes;
    for (const double slot : slots) {
        bytes += static_cast<char>(std::lround(127 * slot / largest));
    }
    return bytes;
}

/// The cosine, but for the length of `wanted`, which is the same for all.
template <std::size_t count>
float nearness(const char* wanted, const char* stored) {
    int product = 0;
    int energy = 1;
    for (std::size_t i = 0; i < count; ++i) {
        product += static_cast<std::int8_t>(wanted[i]) * static_cast<std::int8_t>(stored[i]);
        energy += static_cast<std::int8_t>(stored[i]) * static_cast<std::int8_t>(stored[i]);
    }
    return static_cast<float>(product) / std::sqrt(static_cast<float>(energy));
}

} // namespace

std::string scheme_of(const Workspace& workspace, const Method& method) {
    const Manifest& plugin = find_method(workspace.kernel(), "signature", method.name);
    auto scheme = fmt::format("{} {}/{}", plugin.name, plugin.version, sketch_revision);
    for (const std::string& option : method.options) {
        scheme += " " + option;
    }
    return scheme;
}

std::string sketch_of(const Profile& profile) {
    return hashed_signature(profile, slots_by_name, true) +
           hashed_signature(profile, slots_by_kind, false);
}

Profile stored_profile(const Host& host, const Method& method, kb::KnowledgeBase& base,
                       kb::Id incident) {
    const auto observation = kb::read_incident(base, incident).observation;
    try {
        return {host, method, observation};
    } catch (const Error& error) {
        throw Error(fmt::format("incident {} in the knowledge base: {}", incident, error.what()));
    }
}

SymptomIndex::SymptomIndex(const Host& host, const Method& method, const std::string& scheme,
                           kb::KnowledgeBase& base, const Profile& wanted, Notes& notes) {
    constexpr std::size_t slow_to_sketch = 200;
    const auto own = sketch_of(wanted);
    const auto add = [&](kb::Id incident, kb::Id symptom, std::string_view sketch) {
        if (sketch.size() != own.size()) {
            throw Error(fmt::format("the index of incident {} is damaged; `sanwise kb reindex` "
                                    "makes it again",
                                    incident));
        }
        entries_.push_back({incident, symptom, nearness<slots_by_name>(own.data(), sketch.data()),
                            nearness<slots_by_kind>(&own[slots_by_name], &sketch[slots_by_name])});
    };
    const auto lacking = kb::scan_signatures(base, scheme, add);
    for (const kb::Id incident : lacking) {
        add(incident, kb::symptom_of(base, incident),
            sketch_of(stored_profile(host, method, base, incident)));
    }
    if (lacking.size() > slow_to_sketch) {
        notes.assumptions.push_back(
            fmt::format("{} incidents are not indexed for this method, which makes every search "
                        "slow; `sanwise kb reindex` indexes them",
                        lacking.size()));
    }
}

void SymptomIndex::add_nearest(Shortlist& list, float Entry::*score, std::size_t symptoms,
                               std::size_t incidents) const {
    boost::unordered_flat_map<kb::Id, float> best;
    for (const Entry& entry : entries_) {
        float& value = best.try_emplace(entry.symptom, entry.*score).first->second;
        value = std::max(value, entry.*score);
    }
    list.symptoms = best.size();
    std::vector<std::pair<float, kb::Id>> ranked;
    ranked.reserve(best.size());
    for (const auto& [symptom, value] : best) {
        ranked.emplace_back(-value, symptom);
    }
    symptoms = std::min(symptoms, ranked.size());
    std::ranges::nth_element(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(symptoms));
    boost::unordered_flat_map<kb::Id, std::vector<std::pair<float, kb::Id>>> members;
    for (const auto& [value, symptom] : std::span(ranked).first(symptoms)) {
        members.try_emplace(symptom);
    }
    for (const Entry& entry : entries_) {
        if (const auto found = members.find(entry.symptom); found != members.end()) {
            found->second.emplace_back(-(entry.*score), entry.incident);
        }
    }
    for (auto& [symptom, own] : members) {
        const auto count = std::min(incidents, own.size());
        std::ranges::partial_sort(own, own.begin() + static_cast<std::ptrdiff_t>(count));
        auto& listed = list.incidents[symptom];
        for (const auto& [value, incident] : std::span(own).first(count)) {
            if (!includes(listed, incident)) {
                listed.push_back(incident);
            }
        }
    }
}

Shortlist SymptomIndex::shortlist(std::size_t top) const {
    constexpr std::size_t spare_symptoms = 5;
    Shortlist list;
    add_nearest(list, &Entry::by_name, std::max(top, spare_symptoms) + spare_symptoms, 4);
    add_nearest(list, &Entry::by_kind, spare_symptoms, 2);
    return list;
}

} // namespace sanwise::engine
