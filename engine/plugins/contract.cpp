#include "engine/plugins/contract.hpp"

#include "engine/examples.hpp"
#include "engine/health/names.hpp"
#include "engine/plugins/child.hpp"
#include "engine/plugins/trials.hpp"
#include "support/error.hpp"
#include "tables/find_named.hpp"

#include <sanwise/signature.h>
#include <sanwise/text.hpp>

#include <fmt/core.h>
#include <malloc.h>

namespace sanwise::engine {
namespace {

using enum ContractCheck::Outcome;
using ChildJob = std::function<std::string(const BeginStep&)>;

constexpr std::string_view nothing_tried = "not tried: ";

// The default source is handed addresses instead of files.
bool reads_servers(const Manifest& plugin) {
    return includes(plugin.default_for, "source");
}

/// What the manifest says that the library offers, each as its interface is called.
std::vector<std::string> abilities_of(const Manifest& plugin) {
    std::vector<std::string> abilities;
    if (plugin.kind != "source") {
        abilities = plugin.kinds;
        if (includes(plugin.kinds, "signature")) {
            abilities.emplace_back("signature/incident");
        }
        return abilities;
    }
    if (plugin.metrics_starts || plugin.metrics_contains || reads_servers(plugin)) {
        abilities.emplace_back("metrics-source");
    }
    if (plugin.file_name || plugin.starts || plugin.contains || plugin.also_named ||
        plugin.bundle) {
        abilities.emplace_back("source");
    }
    return abilities;
}

std::string fault_in_manifest(const Kernel& kernel, const Manifest& plugin) {
    if (!plugin.refusal.empty()) {
        return plugin.refusal;
    }
    if (plugin.name != plugin.library.stem()) {
        return fmt::format("its name is `{}`, and its library is not {}.so", plugin.name,
                           plugin.name);
    }
    if (abilities_of(plugin).empty()) {
        return "it would get no file: a source needs [recognises] or [metrics]";
    }
    for (const Option& option : plugin.options) {
        if (trim(option.description).empty()) {
            return fmt::format("option `{}` has no description", option.name);
        }
    }
    for (const auto& name : plugin.after) {
        if (find_named(kernel.plugins(), name) == nullptr) {
            return fmt::format("`after` names `{}`, and there is no such plugin", name);
        }
    }
    const Schema schema = kernel.empty_snapshot().schema;
    for (const TableSpec& table : plugin.schema.tables()) {
        for (const ColumnSpec& column : table.columns) {
            if (column.type == SANWISE_REFERENCE && schema.find(column.target) == nullptr) {
                return fmt::format("`{}.{}` has the type `{}`, which is neither text, number, "
                                   "boolean nor a table",
                                   table.name, column.name, column.target);
            }
            const auto settled = type_name(*schema.find(table.name)->find(column.name));
            if (settled != type_name(column)) {
                return fmt::format("`{}.{}` already has the type `{}`", table.name, column.name,
                                   settled);
            }
        }
    }
    return {};
}

bool offers(const Library& library, const std::string& interface) {
    try {
        return library.find(interface.c_str()) != nullptr;
    } catch (const Error&) {
        return false;
    }
}

std::string try_library(const Manifest& plugin) {
    const Library library(plugin);
    if (offers(library, "no-such-interface/1")) {
        throw Error("it answers to the name of an interface that does not exist");
    }
    // Either form of signature will do.
    const bool signs =
        offers(library, SANWISE_SIGNATURE) || offers(library, SANWISE_INCIDENT_SIGNATURE);
    std::vector<std::string> names;
    for (const auto& ability : abilities_of(plugin)) {
        if (const auto name = ability + "/1"; offers(library, name)) {
            names.push_back(name);
        } else if (!signs || !ability.starts_with("signature")) {
            throw Error(fmt::format("it has no interface {}, which its manifest calls for", name));
        }
    }
    return fmt::format("ABI {}, with {}", SANWISE_ABI, join(names));
}

std::string try_rules(const Subject& subject, const BeginStep& begin) {
    auto own = load_rules(subject.workspace, {}, rules::Examples::read);
    std::erase_if(own, [&](const rules::Rule& rule) {
        return !includes(subject.plugin.rule_packs, rule.id.document->name);
    });
    std::size_t examples = 0;
    for (const rules::Rule& rule : own) {
        begin(fmt::format("rule `{}`", rule.id.text));
        for (const Rules alone{rule}; const auto& result : run_examples(subject.workspace, alone)) {
            ++examples;
            if (!result.failures.empty()) {
                throw Error(fmt::format("example \"{}\": {}", result.example->name.text,
                                        join(result.failures, "; ")));
            }
        }
    }
    return fmt::format("rules: {}; examples: {}", own.size(), examples);
}

Trials trials_of(const Subject& subject, std::string_view ability, Feed feed) {
    static const std::map<std::string_view, Trials (*)(const Subject&, Feed)> makers{
        {"source", source_trials},
        {"metrics-source", metrics_source_trials},
        {"deriver", deriver_trials},
        {"simulator", simulator_trials},
        {"generator", generator_trials}};
    const auto maker = makers.find(ability);
    return maker == makers.end() ? method_trials(subject, ability, feed)
                                 : maker->second(subject, feed);
}

struct TrialResult {
    std::string bytes;
    bool is_refusal = false;
};

// A plugin may turn its input down with a BadRequest, which the kernel passes on as it is.
TrialResult attempt(const Trial& trial, const BeginStep& begin) {
    begin("on " + trial.input);
    try {
        return {trial.run()};
    } catch (const Error& error) {
        if (std::string_view(error.what()).starts_with("plugin `")) {
            throw;
        }
        return {error.what(), true};
    }
}

std::string try_feed(const Subject& subject, std::string_view ability, Feed feed,
                     const BeginStep& begin) {
    const Trials trials = trials_of(subject, ability, feed);
    if (trials.empty()) {
        return std::string(nothing_tried) + "name a sample after the library";
    }
    for (const Trial& trial : trials) {
        if (const auto result = attempt(trial, begin); result.is_refusal && feed == Feed::whole) {
            if (!subject.samples.empty()) {
                throw Error(result.bytes);
            }
            return fmt::format("{}it turns down {}: {}", nothing_tried, trial.input, result.bytes);
        }
    }
    return trials.size() == 1 ? trials[0].input : fmt::format("{} inputs", trials.size());
}

/// A digest of the results, which must be the same on a second call.
std::string try_twice(const Subject& subject, std::string_view ability, const BeginStep& begin) {
    std::string digests;
    for (const Feed feed : {Feed::whole, Feed::empty}) {
        for (const Trial& trial : trials_of(subject, ability, feed)) {
            const auto first = attempt(trial, begin).bytes;
            if (attempt(trial, begin).bytes != first) {
                throw Error("a second call gives another result");
            }
            digests += fmt::format("{:x} ", std::hash<std::string>()(first));
        }
    }
    return digests;
}

class Examiner {
public:
    Examiner(const Subject& subject, std::chrono::milliseconds patience)
        : subject_(subject), patience_(patience) {}

    std::vector<ContractCheck> run() && {
        const Manifest& plugin = subject_.plugin;
        const auto fault = fault_in_manifest(subject_.workspace.kernel(), plugin);
        checks_.push_back({"manifest", fault.empty() ? passed : failed,
                           fault.empty() ? plugin.manifest_file().filename().string() : fault});
        if (!fault.empty() ||
            !check("library", [&](const BeginStep&) { return try_library(plugin); })) {
            return std::move(checks_);
        }
        const std::string offered = checks_.back().detail;
        if (!plugin.rule_packs.empty()) {
            check("rules", [&](const BeginStep& begin) { return try_rules(subject_, begin); });
        }
        if (!plugin.metric_names.empty()) {
            check("metric names", [&](const BeginStep&) {
                const MetricNames names(subject_.workspace, {});
                return "well-formed";
            });
        }
        for (const auto& ability : abilities_of(plugin)) {
            if (reads_servers(plugin) && ability == "metrics-source") {
                checks_.push_back({ability, skipped, "it needs a server, and none is contacted"});
            } else if (contains(offered, fmt::format(" {}/1", ability))) {
                examine(ability);
            }
        }
        return std::move(checks_);
    }

private:
    bool check(std::string name, const ChildJob& job) {
        const ChildReport report = run_in_child(job, patience_);
        ContractCheck result{std::move(name), passed, report.answer};
        if (!report.failure.empty() || !report.output.empty()) {
            result.outcome = failed;
            result.detail = report.failure.empty()
                                ? fmt::format("it writes to standard output, among the results: {}",
                                              trim(std::string_view(report.output).substr(0, 60)))
                                : report.failure;
        } else if (report.answer.starts_with(nothing_tried)) {
            result.outcome = skipped;
            result.detail.erase(0, nothing_tried.size());
        }
        return checks_.emplace_back(std::move(result)).outcome != failed;
    }

    // What fails on a whole input would only fail again, and a hang takes its time.
    void examine(const std::string& ability) {
        const auto feed_with = [&](std::string_view name, Feed feed) {
            return check(fmt::format("{}: {}", ability, name), [&](const BeginStep& begin) {
                return try_feed(subject_, ability, feed, begin);
            });
        };
        if (!feed_with("well-formed results", Feed::whole)) {
            return;
        }
        const bool takes_empty = feed_with("empty input", Feed::empty);
        feed_with("truncated input", Feed::truncated);
        if (takes_empty) {
            check_repeatable(ability);
        }
    }

    void check_repeatable(const std::string& ability) {
        const auto usual = [&](const BeginStep& begin) {
            return try_twice(subject_, ability, begin);
        };
        const ChildReport first = run_in_child(usual, patience_);
        check(ability + ": repeatable results", [&](const BeginStep& begin) {
            if (!first.failure.empty()) {
                throw Error(first.failure);
            }
            setenv("SANWISE_THREADS", "1", 1);
            mallopt(M_PERTURB, 0x5A); // shows a result that rests on memory that was never set
            const auto second = usual(begin);
            begin("");
            if (second != first.answer) {
                throw Error("another process, with one thread, gives another result");
            }
            return "the same again, and with one thread";
        });
    }

    const Subject& subject_;
    std::chrono::milliseconds patience_;
    std::vector<ContractCheck> checks_;
};

} // namespace

std::vector<ContractCheck> check_contract(const Workspace& workspace, const Manifest& plugin,
                                          const Paths& samples,
                                          std::chrono::milliseconds patience) {
    // A sample that cannot be read is the caller's mistake, not the plugin's.
    read_inputs(samples, workspace.kernel().plugins());
    const Subject subject{workspace, plugin, samples};
    return Examiner(subject, patience).run();
}

} // namespace sanwise::engine
