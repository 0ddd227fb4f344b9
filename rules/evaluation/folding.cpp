// The optimiser's folding of constants.
#include "rules/evaluation/evaluator.hpp"
#include "rules/evaluation/optimiser.hpp"

namespace sanwise::rules {
namespace {

bool is_unknown(const Plan& plan) {
    return plan.operation == Operation::unknown;
}

bool is_constant(const Plan& plan, bool value) {
    return plan.operation == Operation::constant && (plan.number != 0) == value;
}

// One unknown operand makes these unknown.
bool is_strict(Operation operation) {
    return operation == Operation::column || operation == Operation::equal ||
           operation == Operation::less;
}

bool maps_elements(Operation operation) {
    return operation == Operation::map || operation == Operation::flat_map ||
           operation == Operation::filter;
}

void make_unknown(Plan& plan) {
    plan = {Operation::unknown, plan.type};
}

// Whether the list has no item, whatever the row.
bool is_itemless(const Plan& list) {
    switch (list.operation) {
    case Operation::constants: return list.operands.empty();
    case Operation::all_rows: return false;
    case Operation::singleton:
    case Operation::referrers:
    case Operation::sharing: return is_unknown(list.operands[0]);
    case Operation::concatenate: return std::ranges::all_of(list.operands, is_itemless);
    default: return is_itemless(list.operands[0]);
    }
}

class Folder {
public:
    explicit Folder(Joins& joins) : joins_(joins) {}

    // Returns whether the plan is now the same for every row, and cheap.
    bool fold(Plan& plan) {
        const auto operation = plan.operation;
        if (plan.operands.empty()) {
            return operation != Operation::variable && operation != Operation::all_rows;
        }
        if (is_absent(plan)) {
            make_unknown(plan.operands[0]);
        }
        bool fixed = fold(plan.operands[0]);
        if (const auto decided = deciding_operand(plan)) {
            fixed = *decided == 0 || fold(plan.operands[*decided]);
            return replace_by_operand(plan, *decided, fixed);
        }
        if (fixed && maps_elements(operation) && is_itemless(plan.operands[0])) {
            plan.operands[1] = {plan.operands[1].type.list ? Operation::constants
                                                           : Operation::unknown,
                                plan.operands[1].type};
            return true;
        }
        for (Plan& operand : std::span(plan.operands).subspan(1)) {
            fixed = fold(operand) && fixed;
        }
        if (is_strict(operation) && std::ranges::any_of(plan.operands, is_unknown)) {
            make_unknown(plan);
            return true;
        }
        if (operation == Operation::both || operation == Operation::either) {
            const bool neutral = operation == Operation::both;
            if (is_constant(plan.operands[1], !neutral)) {
                return replace_by_operand(plan, 1, true);
            }
            if (!fixed && is_constant(plan.operands[1], neutral)) {
                return replace_by_operand(plan, 0, false);
            }
        }
        if (fixed && !plan.type.list) {
            evaluate(plan);
        }
        return fixed && operation != Operation::sharing;
    }

private:
    // A missing row gives the same as an absent column or table, and depends on nothing.
    [[nodiscard]] bool is_absent(const Plan& plan) const {
        if (plan.operation == Operation::column) {
            return joins_.column(plan.operands[0].type.table->name, plan.text) == nullptr;
        }
        return plan.operation == Operation::referrers &&
               joins_.is_absent(plan.type.table->name, plan.text);
    }

    // The operand that gives the result, if the first settles which.
    static std::optional<std::size_t> deciding_operand(const Plan& plan) {
        const Plan& first = plan.operands[0];
        if (plan.operation == Operation::choose && is_unknown(first)) {
            return 0;
        }
        if (first.operation != Operation::constant) {
            return std::nullopt;
        }
        const bool holds = is_constant(first, true);
        switch (plan.operation) {
        case Operation::both: return holds ? 1 : 0;
        case Operation::either: return holds ? 0 : 1;
        case Operation::choose: return holds ? 1 : 2;
        default: return std::nullopt;
        }
    }

    static bool replace_by_operand(Plan& plan, std::size_t position, bool fixed) {
        Plan operand = std::move(plan.operands[position]);
        operand.type = plan.type;
        operand.named = operand.named || plan.named;
        plan = std::move(operand);
        return fixed;
    }

    // A number that is known only in part has no literal, and stays as it is.
    void evaluate(Plan& plan) {
        const Values value = Evaluator(joins_).values(plan, {.size = 1});
        if (value.numeric
                ? value.ranges[0].low == -Range::infinity && value.ranges[0].high == Range::infinity
                : !value.known(0)) {
            make_unknown(plan);
        } else if (value.known(0)) {
            plan = {Operation::constant, plan.type};
            if (value.numeric || plan.type.kind == Type::boolean) {
                plan.number = value.numeric ? value.ranges[0].low : value.cells[0];
            } else {
                plan.text = joins_.texts()[value.cells[0]];
            }
        }
    }

    Joins& joins_;
};

} // namespace

void fold_constants(Plan& plan, Joins& joins) {
    Folder(joins).fold(plan);
}

} // namespace sanwise::rules
