#include "rules/evaluation/evaluator.hpp"

#include <utility>

namespace sanwise::rules {
namespace {

Values variable(unsigned slot, const Frame& frame) {
    if (frame.slot == slot && frame.bound != nullptr) {
        return *frame.bound;
    }
    if (frame.outer->slot == slot) {
        return frame.outer->bound->gather(frame.outer_positions);
    }
    std::vector<Cell> positions(frame.outer_positions.begin(), frame.outer_positions.end());
    const Frame* owner = frame.outer;
    for (; owner->slot != slot; owner = owner->outer) {
        for (Cell& position : positions) {
            position = owner->outer_positions[position];
        }
    }
    return owner->bound->gather(positions);
}

// Without a branch, which would be mispredicted half the time.
template <class Test>
std::vector<Cell> positions_where(const Values& truths, const Test& test) {
    std::vector<Cell> positions(truths.cells.size());
    std::size_t count = 0;
    for (Cell i = 0; i < truths.cells.size(); ++i) {
        positions[count] = i;
        count += test(truths.cells[i]) ? 1 : 0;
    }
    positions.resize(count);
    return positions;
}

} // namespace

Values Evaluator::values(const Plan& plan, const Frame& frame) {
    if (frame.size == 0 || plan.operation == Operation::unknown) {
        return Values::of_size(plan.type.kind == Type::number, frame.size);
    }
    switch (plan.operation) {
    case Operation::constant: return constant(plan, frame.size);
    case Operation::variable: return variable(plan.slot, frame);
    case Operation::column: return column(plan, frame);
    case Operation::per_row: return per_row(plan, frame, &Evaluator::values);
    case Operation::delegate: return delegate(plan, frame);
    case Operation::both:
    case Operation::either: return logical(plan, frame);
    case Operation::choose: return choose(plan, frame);
    case Operation::equal:
    case Operation::less: return compare(plan, frame);
    case Operation::contains: return contains(plan, frame);
    case Operation::one_of: return one_of(plan, frame);
    case Operation::add:
    case Operation::subtract:
    case Operation::multiply:
    case Operation::divide: return arithmetic(plan, frame);
    case Operation::to_number:
    case Operation::to_boolean:
    case Operation::lower:
    case Operation::length:
    case Operation::extract:
    case Operation::matches: return text_function(plan, frame);
    case Operation::negate: {
        auto result = values(plan.operands[0], frame);
        std::transform(result.cells.begin(), result.cells.end(), result.cells.begin(), negate);
        return result;
    }
    case Operation::has:
    case Operation::certain: {
        const auto given = without_blame(plan.operands[0], frame);
        auto result = Values::of_size(false, frame.size);
        for (std::size_t i = 0; i < frame.size; ++i) {
            result.cells[i] =
                truth(plan.operation == Operation::has ? given.known(i) : given.cells[i] == yes);
        }
        return result;
    }
    default: return reduce(plan, frame);
    }
}

Values Evaluator::without_blame(const Plan& plan, const Frame& frame) {
    auto* const kept = std::exchange(blame_, nullptr);
    auto result = values(plan, frame);
    blame_ = kept;
    return result;
}

void Evaluator::blame(const std::string& table, const std::string& column) {
    if (blame_ != nullptr) {
        blame_->insert(column.empty() ? table : table + "." + column);
    }
}

Values Evaluator::constant(const Plan& plan, std::size_t size) {
    if (plan.type.kind == Type::number) {
        return {true, {}, std::vector<Range>(size, Range::of(plan.number))};
    }
    const Cell cell = plan.type.kind == Type::boolean ? truth(plan.number != 0)
                                                      : joins_->texts().intern(plan.text);
    return {false, std::vector<Cell>(size, cell)};
}

Values Evaluator::column(const Plan& plan, const Frame& frame) {
    auto rows = values(plan.operands[0], frame).cells;
    const auto& table_name = plan.operands[0].type.table->name;
    const Column* source = joins_->column(table_name, plan.text);
    const auto is_blank = [&](Row row) {
        return row != missing && (source == nullptr ||
                                  (source->type == SANWISE_NUMBER ? std::isnan(source->numbers[row])
                                                                  : source->cells[row] == missing));
    };
    if (blame_ != nullptr && std::ranges::any_of(rows, is_blank)) {
        blame(table_name, plan.text);
    }
    if (source == nullptr) {
        return Values::of_size(plan.type.kind == Type::number, frame.size);
    }
    if (plan.type.kind == Type::number) {
        Values result{true};
        result.ranges.reserve(rows.size());
        for (const Row row : rows) {
            result.ranges.push_back(row == missing ? Range{} : Range::of(source->numbers[row]));
        }
        return result;
    }
    const Cell* cells = source->cells.data();
    for (Row& row : rows) {
        row = row == missing ? missing : cells[row];
    }
    return {false, std::move(rows)};
}

// The second operand runs only on the rows that the first leaves undecided.
Values Evaluator::logical(const Plan& plan, const Frame& frame) {
    const bool is_and = plan.operation == Operation::both;
    auto result = values(plan.operands[0], frame);
    const auto undecided =
        positions_where(result, [&](Truth first) { return first != truth(!is_and); });
    const auto second =
        values(plan.operands[1], undecided.size() == frame.size ? frame : frame.select(undecided));
    for (std::size_t i = 0; i < undecided.size(); ++i) {
        Truth& cell = result.cells[undecided[i]];
        cell = is_and ? both(cell, second.cells[i]) : either(cell, second.cells[i]);
    }
    return result;
}

Values Evaluator::choose(const Plan& plan, const Frame& frame) {
    const auto condition = values(plan.operands[0], frame);
    auto result = Values::of_size(plan.type.kind == Type::number, frame.size);
    for (const Truth branch : {yes, no}) {
        const auto taken = positions_where(condition, [&](Truth cell) { return cell == branch; });
        const auto outcome = values(plan.operands[branch == yes ? 1 : 2], frame.select(taken));
        for (std::size_t i = 0; i < taken.size(); ++i) {
            result.copy(taken[i], outcome, i);
        }
    }
    return result;
}

template <class Store>
Store Evaluator::per_row(const Plan& plan, const Frame& frame,
                         Store (Evaluator::*run)(const Plan&, const Frame&)) {
    return joins_->memo<Store>(plan.shape)
        .recall(values(plan.operands[0], frame), [&](const Values& rows) {
            return (this->*run)(plan.operands[1], {rows.size(), plan.slot, &rows});
        });
}

Lists Evaluator::lists_per_row(const Plan& plan, const Frame& frame) {
    return per_row(plan, frame, &Evaluator::lists);
}

} // namespace sanwise::rules
