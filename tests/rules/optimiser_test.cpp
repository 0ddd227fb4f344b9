// The reference is the evaluator on a plan as the binder made it.
#include "tests/harness.hpp"

#include "bench/random_san.hpp"
#include "rules/compiled_rule.hpp"
#include "rules/evaluation/query.hpp"

#include <random>

namespace sanwise::test {
namespace {

auto comparable(const rules::Values& values) {
    std::vector<double> numbers(values.cells.begin(), values.cells.end());
    for (const rules::Range range : values.ranges) {
        numbers.insert(numbers.end(), {range.low, range.high});
    }
    return numbers;
}

auto comparable(const rules::Lists& lists) {
    return std::tuple(lists.offsets, comparable(lists.items), lists.doubtful, lists.open);
}

// Twice, in another order, so that the second answer is a remembered one.
bool is_unchanged_by_optimising(rules::Plan plan, Row count, rules::Joins& joins) {
    const rules::Query query(plan, joins);
    rules::name_partitions(plan, joins);
    rules::Evaluator plain(joins);
    auto rows = rules::Values::of_rows(count);
    const rules::Frame frame{count, rules::self_slot, &rows};
    const auto same = [&] {
        return plan.type.list
                   ? comparable(query.lists(frame)) == comparable(plain.lists(plan, frame))
                   : comparable(query.values(frame)) == comparable(plain.values(plan, frame));
    };
    const bool at_first = same();
    std::ranges::reverse(rows.cells);
    return at_first && same();
}

std::size_t expect_every_rule_unchanged(const Files& files) {
    auto loaded = import(files);
    const auto shipped = engine::load_rules(workspace(), {});
    const auto compiled = rules::compile(shipped, loaded.snapshot.schema);
    rules::Joins joins(loaded.snapshot);
    std::size_t compared = 0;
    for (const auto& rule : compiled) {
        const Table* table = loaded.snapshot.find(rule.table->name);
        auto wording = rules::wording_of(rule);
        std::vector plans{rule.when};
        for (const auto* parts :
             {&wording.entity, &wording.source, &wording.message, &wording.cause}) {
            plans.insert(plans.end(), parts->begin(), parts->end());
        }
        plans.push_back(wording.affects.value_or(rule.when));
        for (std::size_t i = 0; table != nullptr && i < plans.size(); ++i, ++compared) {
            EXPECT_TRUE(is_unchanged_by_optimising(plans[i], table->size(), joins))
                << rule.rule->id.text << ", part " << i;
        }
    }
    return compared;
}

TEST(Optimiser, ChangesNoAnswerOnCaptures) {
    EXPECT_GT(expect_every_rule_unchanged(demo_site()), 500);
}

TEST(Optimiser, ChangesNoAnswerWhereCellsAndColumnsAreMissing) {
    for (unsigned seed = 1; seed <= 4; ++seed) {
        std::mt19937 random(seed);
        Files files;
        for (auto [name, table] : bench::random_san({seed, 40})) {
            const auto dropped = random() % (3 * table[0].size());
            for (auto& row : table) {
                for (std::size_t i = 1; i < row.size(); ++i) {
                    row[i] =
                        i == dropped || (&row != table.data() && random() % 20 == 0) ? "" : row[i];
                }
            }
            files[name + ".csv"] = bench::to_csv(table);
        }
        EXPECT_GT(expect_every_rule_unchanged(files), 300);
    }
}

} // namespace
} // namespace sanwise::test
