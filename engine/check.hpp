// The main job: validate inputs against the rules.
#pragma once

#include "engine/load.hpp"
#include "engine/rule_set.hpp"

namespace sanwise::engine {

enum class Verdict : std::uint8_t { safe, unsafe, unknown };

constexpr std::string_view name_of(Verdict verdict) {
    return std::array{"safe", "unsafe", "unknown"}[static_cast<std::size_t>(verdict)];
}

/// Why a change cannot be called safe.
struct Doubt {
    std::string_view file;
    std::uint32_t line = 0;
    std::string text;
};

/// What a comparison adds to the findings, which are then only the new and the worse ones.
struct Comparison {
    Verdict verdict = Verdict::unknown;
    std::vector<Doubt> doubts;
    std::vector<rules::Finding> fixed;
    std::size_t unchanged = 0; // findings that were there before
};

struct Waived {
    rules::Finding finding;
    Waiver waiver;
};

/// The findings point into the rules and the input.
struct CheckResult {
    Rules rules;
    Loaded input; // in a comparison, as it is afterwards
    rules::Verdicts verdicts;
    std::vector<Waived> waived;
    std::optional<Comparison> change;
    Snapshot earlier; // derived; empty outside a comparison

    /// Whether the input gave nothing that a verdict could rest on.
    [[nodiscard]] bool is_empty() const;
};

/// Applies the accepted ones among `rules`.
CheckResult check(const Workspace& workspace, Loaded input, Rules rules, const Site& site = {});

/// The accepted rules, without those of the stages that a run does not have.
Rules in_force(Rules rules, const Schema& schema, const Site& site, bool compares, bool monitors);

/// Runs the derivers, and then the rules of the given stages.
rules::Verdicts derive_and_validate(const Workspace& workspace, const Rules& rules,
                                    Snapshot& snapshot,
                                    std::initializer_list<std::string_view> stages,
                                    bool in_comparison, const Snapshot* earlier = nullptr);

} // namespace sanwise::engine
