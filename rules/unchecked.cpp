#include "rules/unchecked.hpp"

#include "rules/batches.hpp"
#include "tables/scopes.hpp"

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

// Asked of every gap for every rule, so it builds no text.
bool names_fact_of(const std::set<std::string>& facts, const CoverageGap& gap) {
    return std::ranges::any_of(facts, [&](std::string_view fact) {
        const auto dot = gap.table.size();
        return gap.column.empty()
                   ? fact == gap.table
                   : fact.size() == dot + 1 + gap.column.size() && fact[dot] == '.' &&
                         fact.starts_with(gap.table) && fact.ends_with(gap.column);
    });
}

/// The rows of a scope's table that hold some of a rule's rows.
struct Holders {
    std::vector<bool> rows;
    bool all = false;

    void add(Row row) {
        all = all || row == missing;
        if (row != missing) {
            rows[row] = true;
        }
    }
    [[nodiscard]] bool has(Row row) const { return all || (row != missing && rows[row]); }
};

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
        return names_fact_of(needs_, gap) || (gap.column.empty() && !gap.command.empty());
    }

    [[nodiscard]] bool matters(const CoverageGap& gap) {
        if (hides_rows(gap)) {
            return true;
        }
        const bool needed = names_fact_of(needs_, gap);
        if (gap.command.empty() || (!needed && !names_fact_of(blamed_, gap))) {
            return false;
        }
        if (table_ == nullptr) {
            return true;
        }
        const auto& [of_any, of_unknown] = holders_in(gap.scope_table);
        // With no row in the scope at all, the gap may be the reason.
        return (!of_any.has(gap.scope_row) && needed && may_lack_rows_) ||
               of_unknown.has(gap.scope_row);
    }

    // The holders of any row, and of an unknown one. No scope is everywhere.
    const std::pair<Holders, Holders>& holders_in(const Table* scope) {
        const auto [entry, is_new] = holders_.try_emplace(scope);
        auto& both = entry->second;
        if (scope == nullptr) {
            both.first.all = table_->size() > 0;
            both.second.all = !unknown_.empty();
        } else if (is_new) {
            both.first.rows = both.second.rows = std::vector<bool>(scope->size());
            std::vector<bool> is_unknown(table_->size());
            for (const Row row : unknown_) {
                is_unknown[row] = true;
            }
            for_each_scoped_row(joins_.snapshot().schema, *table_, *scope,
                                [&](Row row, Row holder) {
                                    both.first.add(holder);
                                    if (is_unknown[row]) {
                                        both.second.add(holder);
                                    }
                                });
        }
        return both;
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
    bool may_lack_rows_ = joins_.has_gap(name_);
    std::set<std::string> needs_;
    std::set<std::string> blamed_;
    std::map<const Table*, std::pair<Holders, Holders>> holders_;
};

} // namespace

std::optional<NotChecked> explain_unchecked(const CompiledRule& compiled, Joins& joins,
                                            const std::vector<Row>& unknown) {
    return Explainer(compiled, joins, unknown).run();
}

} // namespace sanwise::rules
