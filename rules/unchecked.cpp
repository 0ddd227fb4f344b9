#include "rules/unchecked.hpp"

#include "rules/batches.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::rules {
namespace {

constexpr std::size_t entities_named = 10;
constexpr std::size_t rows_traced = 1000;

std::string fact_of(const CoverageGap& gap) {
    return gap.column.empty() ? std::string(gap.table)
                              : fmt::format("{}.{}", gap.table, gap.column);
}

class Explainer {
public:
    Explainer(const CompiledRule& compiled, Joins& joins, const std::vector<Row>& unknown)
        : compiled_(compiled), joins_(joins), unknown_(unknown), name_(compiled.table->name),
          table_(joins.snapshot().find(name_)) {
        for (const auto& need : compiled.rule->needs) {
            needs_.insert(need.text);
        }
    }

    std::optional<NotChecked> run() {
        trace();
        NotChecked result{.rule = compiled_.rule, .unknown = unknown_.size()};
        std::set<std::string> incomplete;
        std::set<Capture> captures;
        for (const CoverageGap& gap : joins_.coverage().gaps()) {
            if (matters(gap)) {
                incomplete.insert(fact_of(gap));
                if (!gap.command.empty()) {
                    captures.insert({std::string(gap.command), std::string(gap.scope)});
                }
            }
        }
        if (table_ != nullptr && unknown_.empty() && incomplete.empty()) {
            return std::nullopt;
        }
        if (captures.empty()) {
            captures = commands_for_absent_tables();
        }
        result.captures.assign(captures.begin(), captures.end());
        result.reason = reason(incomplete);
        result.judged = table_ == nullptr ? 0 : table_->size() - unknown_.size();
        // A watched state may end only on a row that was judged, so each of those is named.
        const auto named = compiled_.table->stage == "health" ? unknown_.size() : entities_named;
        for (const Row row : std::span(unknown_).first(std::min(named, unknown_.size()))) {
            result.entities.push_back(name_ + ":" + joins_.snapshot().id(*table_, row));
        }
        return result;
    }

private:
    void trace() {
        if (unknown_.empty()) {
            return;
        }
        const Query query(compiled_.when, joins_, &blamed_);
        for_each_batch(*compiled_.rule,
                       std::span(unknown_).first(std::min(rows_traced, unknown_.size())),
                       [&](const Frame& frame) { static_cast<void>(query.values(frame)); });
    }

    // A rule that names a column of its own table in `needs` is about those rows alone.
    [[nodiscard]] bool hides_rows(const CoverageGap& gap) const {
        if (gap.table != name_ || gap.scope_table == table_) {
            return false;
        }
        return needs_.contains(fact_of(gap)) || (gap.column.empty() && !gap.command.empty());
    }

    [[nodiscard]] bool matters(const CoverageGap& gap) const {
        if (hides_rows(gap)) {
            return true;
        }
        const auto fact = fact_of(gap);
        if (gap.command.empty() || (!needs_.contains(fact) && !blamed_.contains(fact))) {
            return false;
        }
        if (table_ == nullptr) {
            return true;
        }
        const auto within = joins_.coverage().rows_within(
            *table_, [&](const CoverageGap& other) { return &other == &gap; });
        // With no row in the scope at all, the gap may be the reason.
        const bool empty_scope = std::find(within.begin(), within.end(), true) == within.end();
        return (empty_scope && needs_.contains(fact) && joins_.has_gap(name_)) ||
               std::any_of(unknown_.begin(), unknown_.end(), [&](Row row) { return within[row]; });
    }

    [[nodiscard]] std::set<Capture> commands_for_absent_tables() const {
        auto facts = blamed_;
        facts.insert(needs_.begin(), needs_.end());
        facts.insert(name_);
        std::set<Capture> captures;
        for (const auto& fact : facts) {
            const TableSpec* spec = joins_.snapshot().schema.find(fact.substr(0, fact.find('.')));
            if (spec != nullptr && joins_.snapshot().find(spec->name) == nullptr &&
                !spec->capture.empty()) {
                captures.insert({spec->capture, ""});
            }
        }
        return captures;
    }

    [[nodiscard]] std::string reason(const std::set<std::string>& incomplete) const {
        if (table_ == nullptr) {
            return fmt::format("the input has no `{}` table", name_);
        }
        if (unknown_.empty()) {
            return "the input is incomplete in " + join(incomplete);
        }
        std::string cause = compiled_.rule->if_unknown;
        if (!incomplete.empty()) {
            cause = "the input is incomplete in " + join(incomplete);
        } else if (cause.empty()) {
            cause = blamed_.empty() ? "the input does not settle it"
                                    : "the input lacks " + join(blamed_);
        }
        return fmt::format("{} of {} `{}` rows are unknown: {}", unknown_.size(), table_->size(),
                           name_, cause);
    }

    const CompiledRule& compiled_;
    Joins& joins_;
    const std::vector<Row>& unknown_;
    const std::string& name_;
    const Table* table_;
    std::set<std::string> needs_;
    std::set<std::string> blamed_;
};

} // namespace

std::optional<NotChecked> explain_unchecked(const CompiledRule& compiled, Joins& joins,
                                            const std::vector<Row>& unknown) {
    return Explainer(compiled, joins, unknown).run();
}

} // namespace sanwise::rules
