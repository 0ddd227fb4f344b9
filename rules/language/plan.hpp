// The rule language after checking: a typed tree of operations on whole columns.
#pragma once

#include "tables/schema.hpp"

#include <memory>

namespace re2 {
class RE2;
}

namespace sanwise::rules {

struct Type {
    enum Kind : std::uint8_t { anything, boolean, number, text, version, row };

    Kind kind = anything;
    bool list = false;
    const TableSpec* table = nullptr;   // of a row
    const ColumnSpec* column = nullptr; // that the value was read from, if any

    [[nodiscard]] Type element() const { return {kind, false, table, column}; }
    [[nodiscard]] Type as_list() const { return {kind, true, table, column}; }
    [[nodiscard]] bool is(Kind wanted) const { return !list && kind == wanted; }
};

inline constexpr Type boolean_type{Type::boolean};

enum class Operation : std::uint8_t {
    // Single values.
    constant, // `text`, or `number` for numbers and booleans
    unknown,
    variable, // `slot`
    column,   // column `text` of the row operands[0]
    negate,
    both,
    either,
    choose,
    has,
    certain,
    equal,
    less,
    one_of, // operands[0] equals one of the constants that follow
    add,
    subtract,
    multiply,
    divide,
    to_number,
    to_boolean,
    lower,
    length,
    matches,
    extract, // group `number` of `pattern`
    // Single values from the list operands[0].
    contains, // an item that equals operands[1]
    exists,
    count,
    sum,
    minimum,
    maximum,
    first,
    // Lists.
    constants,
    singleton, // operands[0], or nothing if it is missing
    all_rows,
    referrers, // the rows whose column `text` refers to operands[0]
    sharing,   // the rows that agree with operands[0] on the other operands
    follow,    // the reference column `text` of each row of operands[0]
    map,       // these bind each element of operands[0] to `slot` in operands[1]
    flat_map,
    filter,
    distinct,
    known,
    concatenate,
    // Only the optimiser makes these.
    per_row,  // operands[1], computed once for each distinct row operands[0], bound to `slot`
    delegate, // one row for all of the `sharing` list operands[0]
};

constexpr bool is_join(Operation operation) {
    return operation == Operation::referrers || operation == Operation::sharing;
}

struct Plan {
    Operation operation = Operation::unknown;
    Type type;
    std::vector<Plan> operands;
    std::string text;
    double number = 0;
    unsigned slot = 0;
    std::shared_ptr<const re2::RE2> pattern;
    bool named = false;      // it is a definition's, so other plans may well hold it too
    std::uint32_t shape = 0; // of `per_row` and `sharing`: equal for plans that compute the same
};

/// The slot of the row that a rule is about.
inline constexpr unsigned self_slot = 0;

} // namespace sanwise::rules
