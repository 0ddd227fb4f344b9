#include "rules/validator.hpp"

#include "rules/batches.hpp"
#include "rules/causes.hpp"
#include "rules/finding_writer.hpp"
#include "rules/unchecked.hpp"

#include <sanwise/text.hpp>

#include <utility>

namespace sanwise::rules {
namespace {

void add_unchecked(NotChecked gap, std::vector<NotChecked>& all) {
    if (all.empty() || all.back().rule != gap.rule) {
        all.push_back(std::move(gap));
        return;
    }
    // One rule about several tables gets one entry.
    NotChecked& first = all.back();
    if (!contains(first.reason, gap.reason)) {
        first.reason += "; " + gap.reason;
    }
    first.unknown += gap.unknown;
    first.judged += gap.judged;
    first.entities.insert(first.entities.end(), gap.entities.begin(), gap.entities.end());
    for (auto& capture : gap.captures) {
        if (!includes(first.captures, capture)) {
            first.captures.push_back(std::move(capture));
        }
    }
}

// The rows for which a test is true, false and unknown.
std::array<std::vector<Row>, 3> sort_by(const Rule& rule, const Plan& test,
                                        const std::vector<Row>& rows, Joins& joins) {
    std::array<std::vector<Row>, 3> sorted;
    if (rows.empty()) {
        return sorted;
    }
    const Query query(test, joins);
    for_each_batch(rule, rows, [&](const Frame& frame) {
        const auto truths = query.values(frame).cells;
        for (std::size_t i = 0; i < truths.size(); ++i) {
            sorted[truths[i] == missing ? 2 : negate(truths[i])].push_back(frame.bound->cells[i]);
        }
    });
    return sorted;
}

void apply(const CompiledRule& compiled, Joins& joins, Verdicts& verdicts) {
    const Table* table = joins.snapshot().find(compiled.table->name);
    auto rows = Values::of_rows(table == nullptr ? 0 : table->size()).cells;

    std::vector<Row> all_unknown;
    const auto judge = [&](const CompiledRule& variant, const std::vector<Row>& own) {
        const auto [firing, passing, unknown] = sort_by(*variant.rule, variant.when, own, joins);
        write_findings(variant, joins, firing, verdicts.findings);
        verdicts.judged += own.size() - unknown.size();
        all_unknown.insert(all_unknown.end(), unknown.begin(), unknown.end());
    };
    for (const CompiledRule& variant : compiled.variants) {
        auto sorted = sort_by(*compiled.rule, variant.applies, rows, joins);
        judge(variant, sorted[0]);
        rows = std::move(sorted[1]);
    }
    judge(compiled, rows);
    if (auto gap = explain_unchecked(compiled, joins, all_unknown)) {
        verdicts.not_checked.push_back(std::move(*gap));
    }
}

} // namespace

Verdicts validate(const std::vector<CompiledRule>& rules, Snapshot& snapshot,
                  const ForEach& for_each) {
    Joins joins(snapshot);
    std::vector<Verdicts> parts(rules.size());
    for_each(rules.size(), [&](std::size_t i) { apply(rules[i], joins, parts[i]); });
    Verdicts verdicts;
    verdicts.findings.reserve(
        std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus(),
                              [](const Verdicts& part) { return part.findings.size(); }));
    for (Verdicts& part : parts) {
        std::ranges::move(part.findings, std::back_inserter(verdicts.findings));
        part.findings = std::vector<Finding>();
        verdicts.judged += part.judged;
        for (NotChecked& gap : part.not_checked) {
            add_unchecked(std::move(gap), verdicts.not_checked);
        }
    }
    fold(verdicts.findings, snapshot.schema.affected);
    sort_findings(verdicts.findings);
    return verdicts;
}

void sort_findings(std::vector<Finding>& findings) {
    const auto before = [](const Finding* a, const Finding* b) {
        // Most pairs share their rule and file, and the addresses show that sooner than the texts.
        if (a->severity == b->severity && a->rule == b->rule && a->file.data() == b->file.data()) {
            return std::tie(a->line, a->entity) < std::tie(b->line, b->entity);
        }
        return std::tie(a->severity, a->rule->id.text, a->file, a->line, a->entity) <
               std::tie(b->severity, b->rule->id.text, b->file, b->line, b->entity);
    };
    std::vector<Finding*> order(findings.size());
    std::iota(order.begin(), order.end(), findings.data());
    std::ranges::stable_sort(order, before);
    // In place, along each cycle of the order: findings are large, and may be many.
    for (std::size_t start = 0; start < order.size(); ++start) {
        for (Finding* at = &findings[start]; order[at - findings.data()] != nullptr;) {
            Finding* next = std::exchange(order[at - findings.data()], nullptr);
            if (next != &findings[start]) {
                std::swap(*at, *next);
            }
            at = next;
        }
    }
}

} // namespace sanwise::rules
