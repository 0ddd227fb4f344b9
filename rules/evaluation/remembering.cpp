// The optimiser's search for work that need be done only once.
#include "rules/evaluation/optimiser.hpp"

#include <boost/container/small_vector.hpp>
#include <re2/re2.h>

#include <utility>

namespace sanwise::rules {
namespace {

// The body of a `per_row` reads no other variable, so all can use one slot.
constexpr unsigned anchor_slot = Frame::no_slot - 1;

bool binds_variable(Operation operation) {
    return operation == Operation::map || operation == Operation::flat_map ||
           operation == Operation::filter || operation == Operation::sharing ||
           operation == Operation::per_row;
}

// Two plans have the same description if they differ only in the slots of their variables.
class Describer {
public:
    std::string of(std::span<const Plan> plans, const TableSpec* table) {
        add(reinterpret_cast<std::uintptr_t>(table));
        for (const Plan& plan : plans) {
            describe(plan);
        }
        return std::move(text_);
    }

private:
    template <class Number>
    void add(Number number) {
        text_.append(std::bit_cast<std::array<char, sizeof number>>(number).data(), sizeof number);
    }

    void describe(const Plan& plan) {
        add(plan.operation);
        add(plan.type.kind);
        add(plan.shape);
        if (plan.shape != 0) {
            describe(plan.operands[0]);
            return;
        }
        if (plan.operation == Operation::variable || binds_variable(plan.operation)) {
            const auto known = std::ranges::find(slots_, plan.slot);
            add(static_cast<std::uint32_t>(known - slots_.begin()));
            if (known == slots_.end()) {
                slots_.push_back(plan.slot);
            }
        }
        const std::string& text = plan.pattern ? plan.pattern->pattern() : plan.text;
        add(reinterpret_cast<std::uintptr_t>(plan.type.table));
        add(plan.number);
        add(std::array{static_cast<std::uint32_t>(text.size()),
                       static_cast<std::uint32_t>(plan.operands.size())});
        text_ += text;
        for (const Plan& operand : plan.operands) {
            describe(operand);
        }
    }

    std::string text_;
    std::vector<unsigned> slots_;
};

struct FreeVariable {
    unsigned slot;
    Type type;
};

// What a plan reads, and whether it is worth remembering.
struct Needs {
    boost::container::small_vector<FreeVariable, 3> variables;
    bool start_alone = false; // a chain of list operations that reads only the row it starts from
    bool costly = false;

    void add(const Needs& other, unsigned except) {
        for (const FreeVariable& variable : other.variables) {
            if (variable.slot != except &&
                std::ranges::count(variables, variable.slot, &FreeVariable::slot) == 0) {
                variables.push_back(variable);
            }
        }
        costly = costly || other.costly;
    }
};

bool starts_chain(const Plan& plan) {
    return is_join(plan.operation) || (plan.operation == Operation::per_row && plan.type.list);
}

// The step that turns a row into the list that a chain starts from.
Plan& first_step(Plan& chain) {
    return starts_chain(chain) ? chain : first_step(chain.operands[0]);
}

// A join is a view of rows, whose length and first row cost nothing.
bool walks_list(const Plan& plan) {
    if (plan.operands.empty() || !plan.operands[0].type.list) {
        return false;
    }
    const Plan& given = plan.operands[0];
    const bool views = plan.operation == Operation::count || plan.operation == Operation::first ||
                       plan.operation == Operation::known;
    const Plan& list = given.operation == Operation::known ? given.operands[0] : given;
    return !views || !is_join(list.operation);
}

class Rememberer {
public:
    Rememberer(Joins& joins, Memos memos) : joins_(joins), memos_(memos) {}

    void run(Plan& plan) {
        const Needs needs = visit(plan);
        if (plan.named || needs.variables.empty() || has_wider_start(plan, needs)) {
            remember(plan, needs);
        }
    }

private:
    Needs visit(Plan& plan) {
        if (plan.operation == Operation::variable) {
            return {{{plan.slot, plan.type}}};
        }
        boost::container::small_vector<Needs, 3> parts;
        for (Plan& operand : plan.operands) {
            parts.push_back(visit(operand));
        }
        Needs needs{.costly = walks_list(plan)};
        const bool binds = binds_variable(plan.operation);
        for (std::size_t i = 1; i < parts.size(); ++i) {
            needs.add(parts[i], binds ? plan.slot : Frame::no_slot);
        }
        if (!parts.empty()) {
            const bool continues = plan.operands[0].type.list && parts[0].start_alone;
            needs.start_alone = is_join(plan.operation) || (continues && needs.variables.empty());
            // A partition is made once, whatever its keys cost.
            needs.costly = needs.costly && plan.operation != Operation::sharing;
            needs.add(parts[0], Frame::no_slot);
        }
        for (std::size_t i = 0; i < parts.size(); ++i) {
            // An operand that runs as often as its parent, and on the same, is remembered with it.
            const bool covered =
                has_wider_start(plan.operands[i], parts[i])
                    ? i == 0 && needs.start_alone && !is_join(plan.operation)
                    : parts[i].variables.size() == needs.variables.size() && (i == 0 || !binds);
            if (plan.operands[i].named || !covered) {
                remember(plan.operands[i], parts[i]);
            }
        }
        return needs;
    }

    // Whether the chain starts from something that several rows may have in common.
    static bool has_wider_start(Plan& plan, const Needs& needs) {
        if (!needs.start_alone) {
            return false;
        }
        const Plan& step = first_step(plan);
        return step.operation == Operation::sharing ||
               step.operands[0].operation != Operation::variable;
    }

    void remember(Plan& plan, const Needs& needs) {
        if (!needs.costly) {
            return;
        }
        Plan anchor{Operation::constant, boolean_type};
        unsigned slot = anchor_slot;
        if (has_wider_start(plan, needs)) {
            anchor = take_start(first_step(plan));
        } else if (needs.variables.size() == 1 && needs.variables[0].type.kind == Type::row) {
            slot = needs.variables[0].slot;
            anchor = {
                .operation = Operation::variable, .type = needs.variables[0].type, .slot = slot};
        } else if (!needs.variables.empty()) {
            return;
        }
        Plan wrapper{.operation = Operation::per_row, .type = plan.type, .slot = slot};
        wrapper.shape = joins_.shape(
            memos_ == Memos::shared ? Describer().of({&plan, 1}, anchor.type.table) : "");
        wrapper.operands.push_back(std::move(anchor));
        wrapper.operands.push_back(std::move(plan));
        plan = std::move(wrapper);
    }

    // Leaves the anchor's variable in its place.
    static Plan take_start(Plan& step) {
        Plan anchor;
        if (step.operation == Operation::sharing) {
            anchor = {Operation::delegate, step.type.element(), {step}};
        } else {
            anchor = step.operands[0];
        }
        step.operands[0] = {
            .operation = Operation::variable, .type = anchor.type, .slot = anchor_slot};
        return anchor;
    }

    Joins& joins_;
    Memos memos_;
};

} // namespace

void name_partitions(Plan& plan, Joins& joins) {
    for (Plan& operand : plan.operands) {
        name_partitions(operand, joins);
    }
    if (plan.operation == Operation::sharing) {
        plan.shape = joins.shape(
            "by " + Describer().of(std::span(plan.operands).subspan(1), plan.type.table));
    }
}

void remember_rows(Plan& plan, Joins& joins, Memos memos) {
    Rememberer(joins, memos).run(plan);
}

} // namespace sanwise::rules
