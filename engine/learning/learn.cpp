#include "engine/learning/learn.hpp"

#include "engine/knowledge.hpp"
#include "engine/learning/casebook.hpp"
#include "engine/learning/evidence.hpp"
#include "kernel/methods.hpp"
#include "rules/compiled_rule.hpp"

#include <sanwise/generator.hpp>
#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <numeric>
#include <random>

namespace sanwise::engine {
namespace {

constexpr std::size_t one_site_in = 4;         // is held out
constexpr std::size_t reports_to_spare = 1000; // from here on, those held out are not missed
constexpr std::size_t sites_to_spare = 40;
constexpr std::size_t screening_snapshots = 4;
// How far two rules must agree on the hosts that they flag to count as one.
constexpr double same_as_written = 0.98; // for a rule that learning may not change
constexpr double same_practice = 0.8;
constexpr double same_practice_and_form = 0.5;

// Declares what the rule reads and no plugin does, so that it compiles at a site without it.
std::string declarations(const rules::Rule& rule, std::string_view keys, const Schema& met) {
    Schema schema = met;
    const std::vector alone{rule};
    const auto reads = rules::tables_read(rules::compile(alone, schema));
    const auto key = [](const std::string& name) {
        const bool bare = std::ranges::all_of(
            name, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
        return bare ? name : toml_string(name);
    };
    std::string text;
    for (const auto& name : reads) {
        const TableSpec& table = *met.find(name);
        std::string lines;
        for (const ColumnSpec& column : table.columns) {
            const bool needed = column.type == SANWISE_REFERENCE
                                    ? reads.contains(column.target)
                                    : column.name == "id" || contains(keys, column.name);
            if (needed && !(table.declared && column.declared)) {
                lines += fmt::format("{} = {}\n", key(column.name), toml_string(type_name(column)));
            }
        }
        text += lines.empty() ? "" : fmt::format("\n[table.{}.columns]\n{}", key(name), lines);
    }
    return text;
}

rules::Rule rule_from(const std::string& id, const Proposal& proposal, const std::string& reason,
                      const Schema& schema) {
    const auto read = [&](const std::string& text) {
        auto rules = rules::read_rules(id + ".toml", text, rules::Examples::skip);
        if (rules.size() != 1) {
            throw Error("a proposal holds one rule");
        }
        return std::move(rules[0]);
    };
    const auto text = fmt::format("[[rule]]\nid = {}\nreason = {}\n{}\n", toml_string(id),
                                  toml_string(reason), trim(proposal.keys));
    auto rule = read(text + declarations(read(text), proposal.keys, schema));
    rule.origin = "learned";
    rule.status = "proposed";
    return rule;
}

std::string free_id(std::string_view name, const std::set<std::string>& taken) {
    constexpr std::size_t longest = 48;
    std::string words = lower(name);
    std::ranges::replace_if(
        words, [](char c) { return !is_letter(c) && !is_digit(c) && c != '.'; }, ' ');
    std::string stem = "learned";
    for (const auto word : split(words)) {
        if (stem.size() + word.size() < longest) {
            stem.append("-").append(word);
        }
    }
    auto id = stem == "learned" ? stem += "-rule" : stem;
    for (int number = 2; taken.contains(id); ++number) {
        id = fmt::format("{}-{}", stem, number);
    }
    return id;
}

// Whole sites, spread evenly over the problems.
std::vector<bool> held_out_sites(const Corpus& corpus) {
    std::mt19937 random; // the same reports must give the same evidence
    std::map<std::uint32_t, std::pair<std::uint32_t, std::uint_fast32_t>> order_of;
    for (const Corpus::Case& each : corpus.cases()) {
        order_of.try_emplace(each.site, each.problem, random());
    }
    std::vector<std::uint32_t> sites(corpus.site_count());
    std::iota(sites.begin(), sites.end(), 0);
    std::ranges::stable_sort(sites, {}, [&](std::uint32_t site) { return order_of[site]; });
    std::vector<bool> held_out(sites.size());
    for (auto i = one_site_in - 1; i < sites.size(); i += one_site_in) {
        held_out[sites[i]] = true;
    }
    return held_out;
}

class Learner {
public:
    Learner(const Workspace& workspace, Corpus& corpus, const LearnOptions& options,
            const ProgressReport& progress)
        : workspace_(workspace), corpus_(corpus), options_(options), progress_(progress),
          snapshots_(corpus.entries().size()), held_out_(held_out_sites(corpus)) {
        std::iota(snapshots_.begin(), snapshots_.end(), 0);
    }

    void run(const Rules& known, Learned& result) {
        const bool can_spare =
            corpus_.cases().size() >= reports_to_spare && corpus_.site_count() >= sites_to_spare;
        auto found = propose(can_spare && options_.hold_out, progress_);
        result.remarks = found.proposals.remarks;
        progress_("comparing with known rules", 0, 1);
        identify(found, known, result);
        const auto causes = attribute(corpus_, found.flags);
        for (std::size_t i = 0; i < result.rules.size(); ++i) {
            kb::Evidence& evidence = result.rules[i].evidence =
                weigh(corpus_, found.flags, causes, i);
            evidence.source = options_.source;
            evidence.generator = result.generator;
        }
        if (options_.hold_out && !result.rules.empty() && includes(held_out_, true)) {
            const auto quietly = [&](std::string_view, std::size_t done, std::size_t total) {
                progress_("testing on sites held out", done, total);
            };
            measure(can_spare ? found.flags : propose(true, quietly).flags, found.flags, result);
        }
        for (std::size_t i = 0; i < causes.size(); ++i) {
            if (causes[i].empty()) {
                result.unexplained.push_back(corpus_.cases()[i].report);
            }
        }
    }

private:
    struct Found {
        Proposals proposals;
        Rules rules;
        std::vector<Flags> flags;
    };

    Found propose(bool without_held_out, const ProgressReport& progress) {
        std::vector<std::size_t> cases;
        for (std::size_t i = 0; i < corpus_.cases().size(); ++i) {
            if (!without_held_out || !held_out_[corpus_.cases()[i].site]) {
                cases.push_back(i);
            }
        }
        Found found{generate(workspace_, options_.generator, corpus_, cases, progress)};
        for (const Proposal& proposal : found.proposals.rules) {
            try {
                found.rules.push_back(rule_from("learned", proposal, "", corpus_.schema()));
            } catch (const Error& error) {
                throw Error(fmt::format("plugin `{}` proposed a rule that is not valid: {}",
                                        options_.generator.name, error.what()));
            }
            found.flags.push_back(corpus_.flagged(found.rules.back(), snapshots_));
        }
        return found;
    }

    struct Match {
        double likeness;
        std::size_t proposal;
        const rules::Rule* rule;
        Flags flags;
    };

    // A rule is the same as another if it flags the same hosts, however the two are written.
    std::optional<Match> compare(const Found& found, std::size_t proposal, const rules::Rule& known,
                                 const Rules& all) {
        const rules::Rule& own = found.rules[proposal];
        const bool alike = own.category == known.category;
        std::vector<std::uint32_t> few;
        Flags expected;
        for (const auto snapshot : snapshots_) {
            if (const HostIds& hosts = found.flags[proposal][snapshot];
                !hosts.empty() && few.size() < screening_snapshots) {
                few.push_back(snapshot);
                expected.push_back(hosts);
            }
        }
        if (known.origin != "learned" &&
            agreement(corpus_.flagged(known, few), expected).f1() < same_practice) {
            return std::nullopt;
        }
        auto flags = corpus_.flagged(known, snapshots_, all);
        const auto overlap = agreement(flags, found.flags[proposal]);
        const double likeness = overlap.f1();
        // Gaining or losing a condition can move a rule to another table.
        const bool nested = 20 * overlap.both >= 19 * std::min(overlap.first, overlap.second);
        const bool akin = alike && (nested || own.tables[0].text == known.tables[0].text);
        const double needed = akin ? same_practice_and_form : same_practice;
        if (likeness < (known.origin == "learned" ? needed : same_as_written)) {
            return std::nullopt;
        }
        // A tie goes to the rule of the same category.
        return Match{likeness + (alike ? 1e-6 : 0), proposal, &known, std::move(flags)};
    }

    // How well the flags fit the reports that the proposal explains.
    [[nodiscard]] double fit(const Flags& flags,
                             const std::vector<std::vector<std::size_t>>& causes,
                             std::size_t proposal) const {
        Agreement total;
        for (std::size_t i = 0; i < causes.size(); ++i) {
            if (includes(causes[i], proposal)) {
                total.add(flags[corpus_.cases()[i].snapshot], corpus_.cases()[i].named);
            }
        }
        return total.f1();
    }

    // Gives each proposal its id: that of the known rule that says the same, or a new one.
    void identify(Found& found, const Rules& known, Learned& result) {
        std::vector<Match> matches;
        std::set<std::string> taken;
        for (const rules::Rule& rule : known) {
            taken.insert(rule.id.text);
            for (std::size_t i = 0; i < found.rules.size(); ++i) {
                if (auto match = compare(found, i, rule, known)) {
                    matches.push_back(std::move(*match));
                }
            }
        }
        std::ranges::stable_sort(matches, std::greater(), &Match::likeness);
        const auto causes = attribute(corpus_, found.flags);
        const auto written = [&](const std::string& id, std::size_t i) {
            const auto problem = weigh(corpus_, found.flags, causes, i).problem;
            const auto reason =
                fmt::format("Hosts in this state are named in {}.",
                            problem.empty() ? "problem reports" : "reports of \"" + problem + "\"");
            return rule_from(id, found.proposals.rules[i], reason, corpus_.schema());
        };
        result.rules.resize(found.rules.size());
        std::set<const rules::Rule*> used;
        for (auto& [likeness, i, rule, flags] : matches) {
            LearnedRule& learned = result.rules[i];
            if (!learned.outcome.empty() || !used.insert(rule).second) {
                continue;
            }
            if (rule->origin == "learned" &&
                fit(found.flags[i], causes, i) > fit(flags, causes, i)) {
                learned = {"updated", written(rule->id.text, i)};
                learned.rule.status = rule->status;
            } else {
                learned = {rule->origin == "learned" ? "confirmed" : "rediscovered", *rule};
                found.flags[i] = std::move(flags);
            }
        }
        for (std::size_t i = 0; i < result.rules.size(); ++i) {
            LearnedRule& learned = result.rules[i];
            if (learned.outcome.empty()) {
                const auto id = free_id(found.proposals.rules[i].name, taken);
                taken.insert(id);
                learned = {"new", written(id, i)};
            }
            if (options_.accept && learned.rule.status == "proposed") {
                learned.rule.status = "accepted";
            }
        }
    }

    // Each rule is judged by its twin, which was learned without the sites held out. A rule that
    // has none flags nothing there.
    void measure(const std::vector<Flags>& trained, const std::vector<Flags>& flags,
                 Learned& result) {
        std::vector<Flags> twins(flags.size(), Flags(snapshots_.size()));
        for (std::size_t rule = 0; rule < flags.size(); ++rule) {
            double best = same_practice_and_form;
            for (const Flags& candidate : trained) {
                if (const double likeness = agreement(candidate, flags[rule]).f1();
                    likeness >= best) {
                    best = likeness;
                    twins[rule] = candidate;
                }
            }
        }
        const auto causes = attribute(corpus_, twins);
        for (std::size_t rule = 0; rule < flags.size(); ++rule) {
            kb::Evidence& evidence = result.rules[rule].evidence;
            Agreement total;
            std::size_t reports = 0;
            for (std::size_t i = 0; i < causes.size(); ++i) {
                const Corpus::Case& each = corpus_.cases()[i];
                if (held_out_[each.site] && concerns(each, causes[i], rule, evidence.problem)) {
                    total.add(twins[rule][each.snapshot], each.named);
                    ++reports;
                }
            }
            evidence.held_out = {reports, total.first, total.second, total.both};
        }
    }

    const Workspace& workspace_;
    Corpus& corpus_;
    const LearnOptions& options_;
    const ProgressReport& progress_;
    std::vector<std::uint32_t> snapshots_;
    std::vector<bool> held_out_; // for each site
};

} // namespace

Learned learn(const Workspace& workspace, std::vector<Report> reports, const LearnOptions& options,
              const ProgressReport& progress) {
    auto chosen = options;
    chosen.generator.name =
        find_method(workspace.kernel(), "generator", options.generator.name).name;
    const auto known = load_rules(workspace, {});
    Corpus corpus(workspace, std::move(reports), {.encoding = options.encoding}, options.site_file,
                  progress);
    Learned result{.generator = chosen.generator.name,
                   .reports = corpus.cases().size(),
                   .sites = corpus.site_count(),
                   .warnings = corpus.warnings(),
                   .files = corpus.files()};
    Learner(workspace, corpus, chosen, progress).run(known, result);
    return result;
}

void store(const Workspace& workspace, const Learned& learned, const LearnOptions& options) {
    std::vector<kb::KnowledgeBase::Lesson> lessons;
    lessons.reserve(learned.rules.size());
    for (const auto& [outcome, rule, evidence] : learned.rules) {
        const bool rewritten = is_one_of(outcome, {"new", "updated"});
        lessons.push_back(
            {rule.id.text, rewritten ? std::optional(*rule.id.document) : std::nullopt, evidence});
    }
    if (!lessons.empty()) {
        open_for_writing(workspace).learn(lessons, options.accept);
    }
}

} // namespace sanwise::engine
