#include "engine/monitoring/matching.hpp"

#include "engine/monitoring/symptom_index.hpp"
#include "knowledge-base/symptoms.hpp"

#include <sanwise/text.hpp>

namespace sanwise::engine {
namespace {

constexpr double least_similarity = 0.62;
// Once a symptom's incidents show how much they vary, a recurrence may differ from them by a few
// times as much, and by a little more.
constexpr std::size_t incidents_to_sharpen = 3;
constexpr double times_own_variation = 4;
constexpr double allowance = 0.1;

struct Candidate {
    kb::Id symptom = 0;
    kb::Id incident = 0; // the nearest, which the next two describe
    Profile then;
    Resemblance resemblance;
    double similarity = 0;
    double needed = least_similarity;
};

/// The similarity is that to the nearest incident or, if it is greater, to the mean of the
/// incidents, in which what was chance in each cancels out.
Candidate weigh_symptom(const Profile& now, kb::Id symptom, const std::vector<kb::Id>& incidents,
                        std::vector<Profile> profiles) {
    std::vector<Resemblance> each;
    double sum = 0;
    double mutual = 0;
    for (const Profile& profile : profiles) {
        const double similarity = each.emplace_back(compare(now, profile)).similarity;
        sum += similarity;
        for (std::size_t other = 0; other + 1 < each.size(); ++other) {
            // Two that share no metrics are not thereby unlike.
            mutual += 2 * std::max(compare(profile, profiles[other]).similarity,
                                   similarity * each[other].similarity);
        }
    }
    const auto count = static_cast<double>(each.size());
    const auto nearest =
        std::ranges::max_element(each, {}, &Resemblance::similarity) - each.begin();
    Candidate candidate{symptom, incidents[nearest], std::move(profiles[nearest]), each[nearest]};
    candidate.similarity =
        std::clamp(sum / std::sqrt(count + mutual), each[nearest].similarity, 1.0);
    if (each.size() >= incidents_to_sharpen && !candidate.resemblance.is_transposed) {
        const double variation = 1 - mutual / (count * count - count);
        candidate.needed =
            std::max(least_similarity, 1 - allowance - times_own_variation * variation);
    }
    return candidate;
}

void name_other_component(const Profile& now, const Candidate& candidate,
                          const std::string& component, SymptomMatch& match) {
    const auto& ours = now.excerpt().history().metrics;
    const auto& theirs = candidate.then.excerpt().history().metrics;
    for (const std::size_t metric : now.movers()) {
        const std::size_t partner = candidate.resemblance.partners[metric];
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

/// Different causes have the same victims, so the component that is blamed in either incident must
/// have moved in the other too.
bool is_recurrence(const Host& host, const Profile& now, const std::string& component,
                   const Candidate& candidate) {
    const Resemblance& pairs = candidate.resemblance;
    return !now.movers().empty() && candidate.similarity >= candidate.needed &&
           !contradicts(candidate.then, now, component,
                        [&](std::size_t metric) { return pairs.partners[metric]; }) &&
           !contradicts(now, candidate.then, blamed_component(host, candidate.then),
                        [&](std::size_t metric) { return pairs.partner_now(metric); });
}

SymptomMatch match_of(kb::KnowledgeBase& base, const Profile& now, const Candidate& candidate) {
    const kb::Symptom symptom = kb::read_symptom(base, candidate.symptom);
    SymptomMatch match{.symptom = symptom.id,
                       .incident = candidate.incident,
                       .cause = symptom.cause,
                       .fix = symptom.fix,
                       .proposed = symptom.status == "proposed",
                       .seen = symptom.seen,
                       .first_seen = symptom.first_seen,
                       .last_seen = symptom.last_seen,
                       .similarity = candidate.similarity,
                       .coverage = candidate.resemblance.coverage};
    itemise(now, candidate.then, candidate.resemblance, match);
    return match;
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
        std::vector<Profile> profiles;
        for (const kb::Id incident : incidents) {
            profiles.push_back(stored_profile(host, options.method, base, incident));
        }
        candidates.push_back(weigh_symptom(now, symptom, incidents, std::move(profiles)));
    }
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::similarity);
    auto& matches = recognition.matches;
    for (const Candidate& candidate :
         std::span(candidates).first(std::min(candidates.size(), options.top))) {
        SymptomMatch& match = matches.emplace_back(match_of(base, now, candidate));
        match.recurs = (matches.size() == 1 || matches[0].recurs) &&
                       is_recurrence(host, now, recognition.component, candidate);
        name_other_component(now, candidate, recognition.component, match);
    }
}

} // namespace sanwise::engine
