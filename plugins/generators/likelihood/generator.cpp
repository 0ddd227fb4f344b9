// The default generator: adds the rule that makes the reports most likely until none pays its
// price.
#include "jury.hpp"
#include "search.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <bit>
#include <numeric>
#include <random>
#include <ranges>
#include <set>

namespace sanwise::practices {
namespace {

constexpr std::size_t most_reports_searched = 150;
constexpr std::size_t most_rules = 64;
constexpr std::size_t most_remarks = 3;
constexpr std::size_t least_reports_remarked = 3;

Reports evenly(const Reports& all, std::size_t most) {
    Reports chosen;
    const auto count = std::min(all.size(), most);
    for (std::size_t i = 0; i < count; ++i) {
        chosen.push_back(all[i * all.size() / count]);
    }
    return chosen;
}

bool lists_a_few_values(const Condition& condition) {
    constexpr int most_values_split = 4;
    const int count = std::popcount(condition.values);
    return condition.form == Condition::one_of && condition.fact->has_values() && count > 1 &&
           count <= most_values_split;
}

class Learner {
public:
    Learner(const Host& host, const Catalogue& catalogue, const Baseline& baseline,
            const Jury& jury, bool together)
        : host_(&host), catalogue_(&catalogue), cases_(&baseline.cases()),
          mixture_(baseline, together), jury_(&jury), all_(cases_->size()) {
        std::iota(all_.begin(), all_.end(), 0);
    }

    [[nodiscard]] const Mixture& mixture() const { return mixture_; }

    void run() {
        std::set<std::uint32_t> problems{missing};
        for (const Case& each : *cases_) {
            problems.insert(each.problem);
        }
        // Each label first, and then whatever is left, with or without one.
        std::size_t done = 0;
        for (const auto problem : problems) {
            for (int rejected = 0; rejected < 2 && mixture_.components.size() < most_rules;) {
                report_progress(*host_, "searching for rules", done, problems.size() + 1);
                if (!try_to_add(mixture_, problem)) {
                    break;
                }
                rejected +=
                    jury_->objection(mixture_, mixture_.components.size() - 1).empty() ? 0 : 1;
            }
            ++done;
        }
        report_progress(*host_, "searching for rules", done, problems.size() + 1);
        for (std::size_t i = 0; mixture_.components.size() > 1 && i < mixture_.components.size();
             ++i) {
            try_to_replace(i);
        }
        // The victims of one practice may all break a wider one, which then seems to explain them.
        while (mixture_.habits.shares[0] > 0.5 && mixture_.components.size() < most_rules &&
               try_to_add(mixture_, missing, true)) {
        }
        for (std::size_t i = 0; i < mixture_.components.size(); ++i) {
            polish(mixture_, i);
        }
        for (std::size_t i = 0; i < mixture_.components.size(); ++i) {
            try_to_split(i);
        }
        prune(mixture_);
    }

private:
    // The best new component for the reports of a problem that nothing explains yet, or explains
    // exactly.
    [[nodiscard]] std::optional<Component> discover(const Mixture& mixture, std::uint32_t problem,
                                                    bool exactly = false) {
        Reports open = all_;
        std::erase_if(open, [&](std::size_t report) {
            const auto fits_exactly = [&](const Component& each) {
                return each.tallies[report].named == each.tallies[report].flagged &&
                       each.tallies[report].named > 0;
            };
            return (problem != missing && (*cases_)[report].problem != problem) ||
                   (mixture.explained(report, mixture.components.size()) >= 0.5 &&
                    (!exactly || std::ranges::any_of(mixture.components, fits_exactly)));
        });
        if (!jury_->has_enough_sites(open) || includes(fruitless_, open)) {
            return std::nullopt;
        }
        // The fitted habits may be too strict to reward a rule that is still half built.
        const Scorer scorer(mixture, mixture.components.size(), evenly(open, most_reports_searched),
                            missing, 0.5, Habits{});
        const Search search(*host_, *catalogue_, scorer);
        const auto found = search.discover();
        if (found.empty() || found[0].gain < 0.6 * found[0].price) {
            fruitless_.push_back(open);
            return std::nullopt;
        }
        auto best = search.polish(found[0].practice);
        auto component = make_component(catalogue_->world(), std::move(best.practice), best.price);
        component.problem = problem;
        return component;
    }

    void polish(Mixture& mixture, std::size_t index) const {
        Component& old = mixture.components[index];
        const Scorer scorer(mixture, index, all_, old.problem, old.weight, mixture.habits);
        auto best = Search(*host_, *catalogue_, scorer).polish(old.practice);
        auto better = make_component(catalogue_->world(), std::move(best.practice), best.price);
        better.problem = old.problem;
        better.weight = old.weight;
        old = std::move(better);
        mixture.fit();
    }

    static Mixture without(Mixture mixture, std::size_t index) {
        mixture.components.erase(mixture.components.begin() + static_cast<long>(index));
        mixture.fit();
        return mixture;
    }

    static void prune(Mixture& mixture) {
        for (auto i = mixture.components.size(); i-- > 0;) {
            if (auto smaller = without(mixture, i); smaller.objective() > mixture.objective()) {
                mixture = std::move(smaller);
            }
        }
    }

    [[nodiscard]] double support(const Mixture& mixture, std::size_t index) const {
        return std::accumulate(all_.begin(), all_.end(), 0.0, [&](double sum, std::size_t report) {
            return sum + mixture.responsibility(report, index);
        });
    }

    // The others may have stretched to cover the newcomer's reports, so they get to shrink before
    // it is judged.
    bool try_to_add(Mixture& mixture, std::uint32_t problem, bool exactly = false) {
        auto component = discover(mixture, problem, exactly);
        if (!component) {
            return false;
        }
        Mixture trial = mixture;
        trial.components.push_back(std::move(*component));
        trial.fit();
        for (std::size_t i = 0; i < mixture.components.size(); ++i) {
            if (support(trial, i) < support(mixture, i) - 1) {
                polish(trial, i);
            }
        }
        if (trial.objective() < mixture.objective() + 0.5) {
            return false;
        }
        prune(trial);
        mixture = std::move(trial);
        return !mixture.components.empty();
    }

    // An early rule was found among the reports of all the later ones.
    void try_to_replace(std::size_t index) {
        const Component& old = mixture_.components[index];
        if (old.problem != missing && sole_rule_of(old.problem)) {
            return;
        }
        Mixture trial = without(mixture_, index);
        if (auto component = discover(trial, old.problem)) {
            trial.components.insert(trial.components.begin() + static_cast<long>(index),
                                    std::move(*component));
            trial.fit();
            if (trial.objective() > mixture_.objective() + 0.5) {
                mixture_ = std::move(trial);
            }
        }
    }

    // A set of values may hold two practices, each of which needs other conditions of its own. No
    // single step of the climb gets there, since it first loses the other's victims.
    void try_to_split(std::size_t index) {
        if (mixture_.components.size() >= most_rules ||
            !jury_->objection(mixture_, index).empty()) {
            return;
        }
        const Practice whole = mixture_.components[index].practice;
        for (std::size_t i = 0; i < whole.conditions.size(); ++i) {
            if (!lists_a_few_values(whole.conditions[i])) {
                continue;
            }
            // Two values part in one way only.
            const Mask values = whole.conditions[i].values;
            for (Mask rest = std::popcount(values) == 2 ? values & -values : values; rest != 0;
                 rest &= rest - 1) {
                if (auto trial = split(index, i, rest & -rest);
                    trial.objective() > mixture_.objective() + 0.5) {
                    mixture_ = std::move(trial);
                    return;
                }
            }
        }
    }

    // Gives one value of a condition a component of its own, and lets both climb.
    [[nodiscard]] Mixture split(std::size_t index, std::size_t condition, Mask value) const {
        const Component& old = mixture_.components[index];
        const auto part = [&](Mask values) {
            Practice practice = old.practice;
            practice.conditions[condition].values &= values;
            const double price = catalogue_->price(practice);
            auto component = make_component(catalogue_->world(), std::move(practice), price);
            component.problem = old.problem;
            return component;
        };
        Mixture trial = mixture_;
        trial.components[index] = part(~value);
        trial.components.push_back(part(value));
        trial.fit();
        for (int pass = 0; pass < 2; ++pass) {
            polish(trial, index);
            polish(trial, trial.components.size() - 1);
        }
        return trial;
    }

    [[nodiscard]] bool sole_rule_of(std::uint32_t problem) const {
        return std::ranges::count(mixture_.components, problem, &Component::problem) == 1;
    }

    const Host* host_;
    const Catalogue* catalogue_;
    const std::vector<Case>* cases_;
    Mixture mixture_;
    const Jury* jury_;
    Reports all_;
    std::vector<Reports> fruitless_;
};

struct Round {
    std::vector<RuleText> rules;
    std::multimap<std::size_t, std::string, std::greater<>> remarks; // by the reports that they fit
    Reports explained; // among all the reports, if the round had only a sample
    Reports unexplained;
};

// Marks the reports whose hosts the practice flags without exception.
void mark_explained(const Casebook& casebook, const World& world, const Practice& practice,
                    std::vector<bool>& explained) {
    std::map<std::uint32_t, std::size_t> position_of;
    std::vector<std::uint32_t> snapshots;
    for (const sanwise_report& report : casebook.reports()) {
        if (position_of.try_emplace(report.snapshot, snapshots.size()).second) {
            snapshots.push_back(report.snapshot);
        }
    }
    const auto starts = casebook.evaluate(casebook.affected(), "self", snapshots).starts;
    const auto wrong =
        casebook.evaluate(practice.table, condition_text(world, practice), snapshots);
    const auto hosts =
        casebook.evaluate(practice.table, affects_text(casebook, world, practice), snapshots);
    std::vector<bool> flagged(starts.back());
    for (Row row = 0; row < wrong.rows(); ++row) {
        for (const Row host : wrong.cells[row] == yes ? hosts[row] : std::span<const Row>()) {
            flagged[host] = true;
        }
    }
    for (std::size_t i = 0; i < explained.size(); ++i) {
        const sanwise_report& report = casebook.reports()[i];
        const Row first = starts[position_of[report.snapshot]];
        explained[i] = explained[i] || std::all_of(report.named, report.named + report.named_count,
                                                   [&](Row host) { return flagged[first + host]; });
    }
}

Round learn_from(const Host& host, const Casebook& casebook, Reports sample) {
    std::ranges::sort(sample);
    const World world(host, casebook, sample);
    const Catalogue catalogue(host, world);
    const Baseline baseline(world);
    const Jury jury(world, count_option(host, "min_sites"));
    Learner learner(host, catalogue, baseline, jury, false);
    learner.run();
    // Many bystanders may be the victims of the site's other problems. Many unnamed victims may be
    // healthy hosts, flagged by one rule that stands for two.
    const auto may_be_two = [&](const Component& each) {
        return std::ranges::any_of(each.practice.conditions, lists_a_few_values);
    };
    if (const Mixture& first = learner.mixture();
        first.habits.adds_bystanders > 0.25 ||
        (first.habits.shares[0] < 0.5 && std::ranges::any_of(first.components, may_be_two))) {
        Learner rival(host, catalogue, baseline, jury, true);
        rival.run();
        if (rival.mixture().objective() > learner.mixture().objective() + 10) {
            learner = std::move(rival);
        }
    }
    Round round;
    std::vector<bool> explained(casebook.reports().size());
    for (std::size_t i = 0; i < learner.mixture().components.size(); ++i) {
        const Practice& practice = learner.mixture().components[i].practice;
        if (const auto objection = jury.objection(learner.mixture(), i); !objection.empty()) {
            if (const auto fits = explained_by(learner.mixture(), i).size();
                fits >= least_reports_remarked) {
                round.remarks.emplace(fits, fmt::format("{} of the reports fit {}, but {}.", fits,
                                                        describe(world, practice), objection));
            }
            continue;
        }
        round.rules.push_back(write_rule(world, {&practice, 1}));
        if (sample.size() < explained.size()) {
            mark_explained(casebook, world, practice, explained);
        }
    }
    for (std::size_t report = 0; report < explained.size(); ++report) {
        (explained[report] ? round.explained : round.unexplained).push_back(report);
    }
    return round;
}

// Takes from each problem in turn, so that a rare one is not crowded out.
Reports draw(const Casebook& casebook, const Reports& from, std::size_t count) {
    std::mt19937 random;
    std::vector<std::tuple<std::size_t, std::uint_fast32_t, std::size_t>> order;
    order.reserve(from.size());
    for (const auto report : from) {
        order.emplace_back(0, random(), report);
    }
    std::ranges::sort(order);
    std::map<std::uint32_t, std::size_t> turns;
    for (auto& [turn, lot, report] : order) {
        turn = turns[casebook.reports()[report].problem]++;
    }
    std::ranges::sort(order);
    Reports chosen(std::min(count, order.size()));
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        chosen[i] = std::get<2>(order[i]);
    }
    return chosen;
}

// Many reports are learned from a sample. The next sample is rich in those that are still
// unexplained, until that explains no more.
void generate(const Host& host, const Casebook& casebook) {
    constexpr int most_rounds = 4;
    const auto size = count_option(host, "sample");
    Reports all(casebook.reports().size());
    std::iota(all.begin(), all.end(), 0);
    Reports seen = draw(casebook, all, size);
    Round best = learn_from(host, casebook, seen);
    for (int round = 1; round < most_rounds && !best.rules.empty(); ++round) {
        const auto unseen = std::ranges::count_if(
            best.unexplained, [&](std::size_t report) { return !includes(seen, report); });
        if (static_cast<std::size_t>(unseen) < count_option(host, "min_sites") || unseen == 0) {
            break;
        }
        seen = draw(casebook, best.unexplained, size / 2);
        const auto known = draw(casebook, best.explained, size - seen.size());
        seen.insert(seen.end(), known.begin(), known.end());
        auto next = learn_from(host, casebook, seen);
        if (next.explained.size() <= best.explained.size() ||
            next.rules.size() < best.rules.size()) {
            break;
        }
        best = std::move(next);
    }
    for (const auto& [name, keys] : best.rules) {
        casebook.propose(name, keys);
    }
    for (const auto& [fits, remark] : best.remarks | std::views::take(most_remarks)) {
        casebook.remark(remark);
    }
}

} // namespace
} // namespace sanwise::practices

SANWISE_PLUGIN(sanwise::Generator<sanwise::practices::generate>);
