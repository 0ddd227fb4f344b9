#include "engine/monitoring/matching.hpp"

#include "engine/monitoring/symptom_index.hpp"
#include "knowledge-base/symptoms.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::engine {
namespace {

constexpr double least_similarity = 0.62;
// Once a symptom's incidents show how much they vary, a recurrence may differ from them by ten
// times as much, and by a little more.
constexpr std::size_t incidents_to_sharpen = 3;
constexpr double times_own_variation = 10;
constexpr double allowance = 0.1;

struct Precedent {
    kb::Id incident = 0;
    Profile profile;
    Resemblance resemblance;
};

struct Candidate {
    kb::Id symptom = 0;
    std::vector<Precedent> precedents; // the nearest first
    double similarity = 0;
    double needed = least_similarity;
};

/// The similarity is that to the nearest incident or, if it is greater, to the mean of the
/// incidents, in which what was chance in each cancels out.
Candidate weigh_symptom(kb::Id symptom, std::vector<Precedent> precedents) {
    const auto similarity_of = [](const Precedent& one) { return one.resemblance.similarity; };
    std::ranges::stable_sort(precedents, std::greater(), similarity_of);
    double sum = 0;
    double mutual = 0;
    for (std::size_t i = 0; i < precedents.size(); ++i) {
        sum += similarity_of(precedents[i]);
        for (const Precedent& other : std::span(precedents).first(i)) {
            // Two that share no metrics are not thereby unlike.
            mutual += 2 * std::max(compare(precedents[i].profile, other.profile).similarity,
                                   similarity_of(precedents[i]) * similarity_of(other));
        }
    }
    const auto count = static_cast<double>(precedents.size());
    const double similarity =
        std::clamp(sum / std::sqrt(count + mutual), similarity_of(precedents[0]), 1.0);
    double needed = least_similarity;
    if (precedents.size() >= incidents_to_sharpen && !precedents[0].resemblance.is_transposed) {
        const double variation = 1 - mutual / (count * count - count);
        needed = std::max(needed, 1 - allowance - times_own_variation * variation);
    }
    return {symptom, std::move(precedents), similarity, needed};
}

void name_other_component(const Profile& now, const Precedent& then, const std::string& component,
                          SymptomMatch& match) {
    const auto& ours = now.excerpt().history().metrics;
    const auto& theirs = then.profile.excerpt().history().metrics;
    for (const std::size_t metric : now.movers()) {
        const std::size_t partner = then.resemblance.partners[metric];
        if (ours[metric].component == component && partner != missing) {
            if (const auto& other = theirs[partner].component;
                !component.empty() && !other.empty() && !equal_ignoring_case(other, component)) {
                match.component_now = component;
                match.component_then = other;
            }
            return;
        }
    }
}

/// Different causes have the same victims, so what marks the blamed component in either incident
/// must show in the other too.
bool is_recurrence(const Host& host, const Profile& now, const std::string& component,
                   const Candidate& candidate) {
    const auto bears_out = [&](const Precedent& then) {
        const Resemblance& pairs = then.resemblance;
        return !then.profile.movers().empty() && pairs.similarity > least_similarity / 2 &&
               !lacks_hallmark(then.profile, now, component,
                               [&](std::size_t metric) { return pairs.partners[metric]; }) &&
               !lacks_hallmark(now, then.profile, blamed_component(host, then.profile),
                               [&](std::size_t metric) { return pairs.partner_now(metric); });
    };
    return !now.movers().empty() && candidate.similarity >= candidate.needed &&
           std::ranges::any_of(candidate.precedents, bears_out);
}

SymptomMatch match_of(kb::KnowledgeBase& base, const Profile& now, const Candidate& candidate) {
    const kb::Symptom symptom = kb::read_symptom(base, candidate.symptom);
    const Precedent& nearest = candidate.precedents[0];
    SymptomMatch match{.symptom = symptom.id,
                       .incident = nearest.incident,
                       .cause = symptom.cause,
                       .fix = symptom.fix,
                       .proposed = symptom.status == "proposed",
                       .seen = symptom.seen,
                       .first_seen = symptom.first_seen,
                       .last_seen = symptom.last_seen,
                       .similarity = candidate.similarity,
                       .coverage = nearest.resemblance.coverage};
    itemise(now, nearest.profile, nearest.resemblance, match);
    return match;
}

/// Of symptoms that fit about equally, one whose cause somebody named leads, and no rival is
/// hidden.
void settle_ties(std::vector<SymptomMatch>& matches, Notes& notes) {
    constexpr double about_equal = 0.02;
    const double least = matches.empty() ? 0 : matches[0].similarity - about_equal;
    const auto rivals = std::ranges::stable_partition(matches, [&](const SymptomMatch& match) {
        return match.recurs && !match.proposed && match.similarity >= least;
    });
    if (rivals.begin() - matches.begin() > 1) {
        notes.warnings.push_back(fmt::format("`{}` fits as well as `{}`: these metrics do not tell "
                                             "the two apart",
                                             matches[1].cause, matches[0].cause));
    }
}

} // namespace

void match_symptoms(const Workspace& workspace, const Host& host, kb::KnowledgeBase& base,
                    const Profile& now, const RecallOptions& options, Recognition& recognition,
                    Notes& notes) {
    const auto scheme = scheme_of(workspace, options.method);
    const auto shortlist =
        SymptomIndex(host, options.method, scheme, base, now, notes).shortlist(options.top);
    recognition.symptoms = shortlist.symptoms;
    std::vector<Candidate> candidates;
    for (const auto& [symptom, incidents] : shortlist.incidents) {
        std::vector<Precedent> precedents;
        for (const kb::Id incident : incidents) {
            auto profile = stored_profile(host, options.method, base, incident);
            auto resemblance = compare(now, profile);
            precedents.push_back({incident, std::move(profile), std::move(resemblance)});
        }
        candidates.push_back(weigh_symptom(symptom, std::move(precedents)));
    }
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::similarity);
    auto& matches = recognition.matches;
    for (const Candidate& candidate :
         std::span(candidates).first(std::min(candidates.size(), options.top))) {
        SymptomMatch& match = matches.emplace_back(match_of(base, now, candidate));
        match.recurs = (matches.size() == 1 || matches[0].recurs) &&
                       is_recurrence(host, now, recognition.component, candidate);
        name_other_component(now, candidate.precedents[0], recognition.component, match);
    }
    settle_ties(matches, notes);
}

} // namespace sanwise::engine
