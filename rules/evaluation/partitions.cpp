// The evaluator's `sharing`: a table's rows, grouped by the values of some expressions.
#include "rules/evaluation/evaluator.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <utility>

namespace sanwise::rules {
namespace {

constexpr std::size_t rows_per_batch = 4096;

// Splits each of `count` parts by its rows' codes, and returns how many there are then.
Cell refine(std::vector<Cell>& parts, Cell count, const std::vector<Cell>& codes) {
    Cell least = missing;
    Cell end = 0;
    for (const Cell code : codes) {
        least = std::min(least, code);
        end = std::max(end, code + 1);
    }
    const std::uint64_t width = end > least ? end - least : 0;
    Cell refined = 0;
    const auto renumber = [&](const auto& number_of) {
        for (std::size_t row = 0; row < parts.size(); ++row) {
            if (parts[row] == missing || codes[row] == missing) {
                parts[row] = missing;
                continue;
            }
            Cell& number = number_of(parts[row] * width + (codes[row] - least));
            parts[row] = number = number == missing ? refined++ : number;
        }
    };
    if (count * width <= 16 * parts.size()) {
        std::vector<Cell> numbers(count * width, missing);
        renumber([&](std::uint64_t pair) -> Cell& { return numbers[pair]; });
    } else {
        boost::unordered_flat_map<std::uint64_t, Cell> numbers;
        renumber([&](std::uint64_t pair) -> Cell& {
            return numbers.try_emplace(pair, missing).first->second;
        });
    }
    return refined;
}

} // namespace

const Partition& Evaluator::partition(const Plan& plan, const Values& owners) {
    const auto keys = std::span(plan.operands).subspan(1);
    for (const Plan& key : blame_ == nullptr ? std::span<const Plan>() : keys) {
        values(key, {owners.size(), plan.slot, &owners});
    }
    return joins_->partition(plan.shape).get([&] {
        Partition parts;
        const Table* table = snapshot_->find(plan.type.table->name);
        if (table == nullptr) {
            return parts;
        }
        parts.keys.resize(table->size());
        Cell count = 1;
        for (const Plan& key : keys) {
            Values all;
            for (std::size_t first = 0; first < table->size(); first += rows_per_batch) {
                const auto rows = Values::of_rows(std::min(rows_per_batch, table->size() - first),
                                                  static_cast<Row>(first));
                all.append(without_blame(key, {rows.size(), plan.slot, &rows}));
            }
            count = refine(parts.keys, count, codes_of(all));
        }
        parts.rows = Groups(count, table->size(), [&](Row row) { return parts.keys[row]; });
        parts.open = joins_->incomplete(table->name, *table);
        return parts;
    });
}

// The first row of a group has the same list as any other, unless only one of them is open.
Values Evaluator::delegate(const Plan& plan, const Frame& frame) {
    const Plan& sharing = plan.operands[0];
    auto rows = values(sharing.operands[0], frame);
    const Partition& parts = partition(sharing, rows);
    for (Row& row : rows.cells) {
        const auto group = parts.rows[parts.key_of(row)];
        row = !group.empty() && parts.is_open(group[0]) == parts.is_open(row) ? group[0] : row;
    }
    return rows;
}

} // namespace sanwise::rules
