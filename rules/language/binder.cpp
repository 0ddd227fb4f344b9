#include "rules/language/binder.hpp"

#include "support/literals.hpp"
#include "support/suggest.hpp"
#include "tables/find_named.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace sanwise::rules {
namespace {

constexpr std::size_t largest_plan = 100'000;
constexpr std::size_t deepest_expansion = 16;

Plan constant(Type::Kind kind, std::string text, double number = 0) {
    return {.operation = Operation::constant,
            .type = {kind},
            .text = std::move(text),
            .number = number};
}

Plan negated(Plan plan) {
    return make_plan(Operation::negate, boolean_type, std::move(plan));
}

// A column that was only met in the input may hold numbers in one file and text in the next.
bool is_untyped(const Plan& plan) {
    return plan.type.column != nullptr && !plan.type.column->declared;
}

template <class Map>
std::vector<std::string> keys_of(const Map& map) {
    std::vector<std::string> keys;
    keys.reserve(map.size());
    for (const auto& entry : map) {
        keys.push_back(entry.first);
    }
    return keys;
}

Plan as_list(Plan plan) {
    const Type type = plan.type;
    return type.list ? plan : make_plan(Operation::singleton, type.as_list(), std::move(plan));
}

std::size_t terms_in(const Plan& plan) {
    std::size_t count = 1;
    for (const Plan& operand : plan.operands) {
        count += terms_in(operand);
    }
    return count;
}

void check_value(const Plan& column, Plan& value, const Expression& where) {
    const ColumnSpec* spec = column.type.column;
    if (spec != nullptr && spec->lower_case && value.operation == Operation::constant) {
        value.text = lower(value.text);
    }
    if (spec != nullptr && !spec->values.empty() && value.operation == Operation::constant &&
        !includes(spec->values, value.text)) {
        throw where.error(fmt::format("`{}` is never `{}`{}", spec->name, value.text,
                                      suggestion(value.text, spec->values)));
    }
}

} // namespace

std::string describe(const Type& type) {
    static constexpr std::array names{"value", "boolean", "number", "text", "version", "row"};
    const auto name = type.kind == Type::row ? fmt::format("`{}` row", type.table->name)
                                             : std::string(names[type.kind]);
    if (type.list) {
        return fmt::format("a list of {}s", name);
    }
    return type.kind == Type::text ? name : "a " + name;
}

Binder::Binder(const Schema& schema, const TableSpec& self, const Environment& environment)
    : schema_(&schema), environment_(&environment), tables_{self.name} {
    const Plan row{
        .operation = Operation::variable, .type = {Type::row, false, &self}, .slot = self_slot};
    variables_ = {{"self", row}, {"it", row}};
}

void Binder::grow(std::size_t terms, const Expression& where) {
    size_ += terms;
    if (size_ > largest_plan) {
        throw where.error(fmt::format("the rule expands past the limit of {} terms", largest_plan));
    }
}

Plan Binder::bind(const Expression& expression) {
    grow(1, expression);
    const auto& value = expression.value;
    switch (expression.kind) {
    case Expression::text: return constant(Type::text, value);
    case Expression::number: return constant(Type::number, value, parse_number(value));
    case Expression::boolean: return constant(Type::boolean, value, value == "true" ? 1 : 0);
    case Expression::unknown: return {};
    case Expression::list: return bind_list(expression);
    case Expression::name: return bind_name(expression);
    case Expression::member: return bind_member(expression);
    case Expression::function: return bind_function(expression);
    case Expression::method: return bind_method(expression);
    case Expression::binary: return bind_binary(expression);
    case Expression::choice: return bind_choice(expression);
    case Expression::unary: break;
    }
    if (value == "!") {
        return negated(bind_as(*expression.operands[0], Type::boolean));
    }
    auto operand = bind_as(*expression.operands[0], Type::number);
    if (operand.operation == Operation::constant) {
        return constant(Type::number, "-" + operand.text, -operand.number);
    }
    return make_plan(Operation::subtract, {Type::number}, constant(Type::number, "0"),
                     std::move(operand));
}

Plan Binder::bind_as(const Expression& expression, Type::Kind kind) {
    return convert(bind(expression), kind, expression);
}

Plan Binder::convert(Plan plan, Type::Kind kind, const Expression& where) {
    if (plan.type.is(kind)) {
        return plan;
    }
    if (plan.type.is(Type::anything) || (plan.type.is(Type::text) && kind == Type::version)) {
        plan.type.kind = kind;
        return plan;
    }
    if (plan.type.is(Type::text) && is_untyped(plan) &&
        (kind == Type::number || kind == Type::boolean)) {
        return make_plan(kind == Type::number ? Operation::to_number : Operation::to_boolean,
                         {kind}, std::move(plan));
    }
    if (plan.type.is(Type::row) && kind == Type::text && plan.type.table->has_id()) {
        return member(std::move(plan), "id", where);
    }
    std::string_view hint;
    if (plan.type.list) {
        hint = "; ask about a list with `.exists(...)`, `.all(...)` or `.count()`";
    } else if (plan.operation == Operation::constant && kind != Type::boolean) {
        hint = plan.type.is(Type::text) ? "; leave out the quotes" : "; put it in quotes";
    } else if (plan.type.is(Type::text) && kind == Type::number) {
        hint = "; convert it with `number(...)` or `version(...)`";
    }
    throw where.error(
        fmt::format("expected {}, but this is {}{}", describe({kind}), describe(plan.type), hint));
}

// Brings two single values to one type, blaming the side that is more likely the mistake.
void Binder::unify(Plan& left, Plan& right, const Expression& left_syntax,
                   const Expression& right_syntax) {
    if (left.type.list || right.type.list) {
        throw(left.type.list ? left_syntax : right_syntax)
            .error("expected one value, but this is a list; ask about a list with `.exists(...)`, "
                   "`.all(...)` or `.count()`");
    }
    if (left.type.kind == Type::anything || right.type.kind == Type::anything) {
        left.type = right.type = left.type.kind == Type::anything ? right.type : left.type;
        return;
    }
    if (left.type.is(Type::row) && right.type.is(Type::row) &&
        left.type.table != right.type.table) {
        throw right_syntax.error(
            fmt::format("expected {}, but this is {}", describe(left.type), describe(right.type)));
    }
    if (is_untyped(left) && (left.type.is(Type::number) || left.type.is(Type::boolean)) &&
        right.type.is(Type::text) && right.operation == Operation::constant) {
        const bool is_number = left.type.is(Type::number);
        right = make_plan(is_number ? Operation::to_number : Operation::to_boolean,
                          {left.type.kind}, std::move(right));
    }
    const bool left_yields =
        (left.type.is(Type::row) && right.type.is(Type::text)) || right.type.is(Type::version) ||
        (left.type.is(Type::text) && is_untyped(left) && !right.type.is(Type::row)) ||
        (left.operation == Operation::constant && !right.type.is(Type::row) && !is_untyped(right));
    if (left_yields) {
        left = convert(std::move(left), right.type.kind, left_syntax);
    } else {
        right = convert(std::move(right), left.type.kind, right_syntax);
    }
    check_value(left, right, right_syntax);
    check_value(right, left, left_syntax);
}

Plan Binder::bind_list(const Expression& expression) {
    Plan list{Operation::constants, Type{}.as_list()};
    for (const auto& element : expression.operands) {
        auto value = bind(*element);
        if (value.operation != Operation::constant) {
            throw element->error("a list in brackets holds only literal values");
        }
        if (list.operands.empty()) {
            list.type = value.type.as_list();
        }
        list.operands.push_back(convert(std::move(value), list.type.kind, *element));
    }
    return list;
}

Plan Binder::bind_name(const Expression& expression) {
    const auto& name = expression.value;
    const Variable* subject = nullptr;
    for (auto variable = variables_.rbegin(); variable != variables_.rend(); ++variable) {
        if (variable->name == name) {
            grow(terms_in(variable->value), expression);
            return variable->value;
        }
        if (subject == nullptr && variable->name == "it" && variable->value.type.is(Type::row)) {
            subject = &*variable;
        }
    }
    const auto& definitions = environment_->definitions;
    if (const auto found = definitions.find(name); found != definitions.end()) {
        return expand(expression, found->second);
    }
    if (subject == nullptr || name == "params" || name == "tables") {
        throw expression.error(fmt::format("`{0}` needs a name after it, as in `{0}.name`", name));
    }
    if (has_member(*subject->value.type.table, name)) {
        return member(subject->value, name, expression);
    }
    auto names = member_names(*subject->value.type.table);
    for (const auto& variable : variables_) {
        names.push_back(variable.name);
    }
    for (const auto& entry : definitions) {
        names.push_back(entry.first);
    }
    const bool is_outer = has_member(*variables_.front().value.type.table, name);
    throw expression.error(
        fmt::format("`{}` has no `{}`{}", subject->value.type.table->name, name,
                    is_outer ? fmt::format("; write `self.{}` for the rule's own", name)
                             : suggestion(name, names)));
}

Plan Binder::bind_member(const Expression& expression) {
    const Expression& owner = *expression.operands[0];
    const auto& name = expression.value;
    if (owner.kind == Expression::name && owner.value == "params") {
        const auto& parameters = environment_->parameters;
        if (!parameters.contains(name)) {
            throw expression.error(fmt::format("the rule has no parameter `{}`{}", name,
                                               suggestion(name, keys_of(parameters))));
        }
        return bind(*parameters.at(name));
    }
    if (owner.kind == Expression::name && owner.value == "tables") {
        return {Operation::all_rows, {Type::row, true, &use_table(name, expression)}};
    }
    return member(bind(owner), name, expression);
}

const TableSpec& Binder::use_table(const std::string& name, const Expression& where) {
    const TableSpec* table = schema_->find(name);
    if (table == nullptr) {
        throw where.error(fmt::format("there is no table `{}`{}", name,
                                      suggestion(name, names_of(schema_->tables()))));
    }
    tables_.insert(name);
    return *table;
}

const std::vector<Relation>& Binder::relations(const TableSpec& table) {
    const auto [entry, is_new] = relations_.try_emplace(&table);
    if (is_new) {
        entry->second = relations_of(*schema_, table);
    }
    return entry->second;
}

bool Binder::has_member(const TableSpec& table, std::string_view name) {
    return table.find(name) != nullptr || find_named(relations(table), name) != nullptr;
}

std::vector<std::string> Binder::member_names(const TableSpec& table) {
    auto names = names_of(table.columns);
    for (const auto& relation : relations(table)) {
        names.push_back(relation.name);
    }
    return names;
}

Plan Binder::member(Plan owner, const std::string& name, const Expression& where) {
    if (owner.type.kind != Type::row) {
        throw where.error(
            fmt::format("{} has no `{}`{}", describe(owner.type), name,
                        owner.type.list ? fmt::format("; did you mean `{}()`?", name) : ""));
    }
    if (!owner.type.list) {
        return row_member(std::move(owner), name, where);
    }
    const Plan element = new_variable(owner.type.element());
    auto value = row_member(element, name, where);
    const Type type = value.type.as_list();
    Plan result;
    if (value.type.is(Type::row)) {
        result = make_plan(Operation::follow, type, std::move(owner));
        result.text = name;
    } else {
        const auto operation = value.type.list ? Operation::flat_map : Operation::map;
        result = make_plan(operation, type, std::move(owner), std::move(value));
        result.slot = element.slot;
    }
    // Several routes to one row must not count it twice.
    return type.kind == Type::row ? make_plan(Operation::distinct, type, std::move(result))
                                  : result;
}

Plan Binder::row_member(Plan row, const std::string& name, const Expression& where) {
    const TableSpec& table = *row.type.table;
    const ColumnSpec* column = table.find(name);
    const Relation* relation =
        column != nullptr && column->declared ? nullptr : find_named(relations(table), name);
    // An input's own column `ports` must not hide the relation; backticks ask for the column.
    if (column != nullptr && (relation == nullptr || !relation->back->declared || where.quoted)) {
        static constexpr std::array kinds{Type::text, Type::number, Type::boolean, Type::row};
        Type type{kinds[column->type], false, nullptr, column};
        if (type.kind == Type::row) {
            type.table = &use_table(column->target, where);
        }
        auto plan = make_plan(Operation::column, type, std::move(row));
        plan.text = name;
        return plan;
    }
    if (relation == nullptr) {
        throw where.error(fmt::format("`{}` has no `{}`{}", table.name, name,
                                      suggestion(name, member_names(table))));
    }
    const Type type{Type::row, true, &use_table(relation->via->name, where)};
    auto plan = make_plan(Operation::referrers, type, std::move(row));
    plan.text = relation->back->name;
    return relation->onward == nullptr ? plan
                                       : member(std::move(plan), relation->onward->name, where);
}

// Every variable has a slot of its own, so an expanded definition can capture none.
Plan Binder::new_variable(Type type) {
    return {.operation = Operation::variable, .type = type, .slot = slots_++};
}

Plan Binder::bind_among(std::vector<Variable> variables, const Expression& body) {
    variables_.swap(variables);
    auto plan = bind(body);
    variables_.swap(variables);
    return plan;
}

Plan Binder::bind_about(Plan row, const Expression& body) {
    return bind_among({{"self", row}, {"it", std::move(row)}}, body);
}

Plan Binder::expand(const Expression& use, const Definition& definition) {
    if (use.operands.size() != definition.arguments.size()) {
        throw use.error(
            fmt::format("it is defined as `{}({})`", use.value, join(definition.arguments)));
    }
    std::vector<Variable> variables{variables_[0], variables_[1]};
    for (std::size_t i = 0; i < use.operands.size(); ++i) {
        variables.push_back({definition.arguments[i], bind(*use.operands[i])});
    }
    if (includes(expanding_, &definition)) {
        throw use.error(fmt::format("`{}` is defined in terms of itself", use.value));
    }
    if (expanding_.size() == deepest_expansion) {
        throw use.error(
            fmt::format("definitions nest deeper than the limit of {}", deepest_expansion));
    }
    expanding_.push_back(&definition);
    auto plan = bind_among(std::move(variables), *definition.body);
    expanding_.pop_back();
    plan.named = true;
    return plan;
}

Plan Binder::bind_binary(const Expression& expression) {
    const auto& symbol = expression.value;
    const Expression& left = *expression.operands[0];
    const Expression& right = *expression.operands[1];
    if (symbol == "&&" || symbol == "||") {
        auto first = bind_as(left, Type::boolean);
        return make_plan(symbol == "&&" ? Operation::both : Operation::either, boolean_type,
                         std::move(first), bind_as(right, Type::boolean));
    }
    if (symbol == "in") {
        return bind_membership(expression);
    }
    const auto arithmetic = std::string_view("+-*/").find(symbol);
    if (arithmetic == std::string_view::npos) {
        return bind_comparison(expression);
    }
    auto first = bind(left);
    if (symbol == "+" && (first.type.list || first.type.kind == Type::row)) {
        first = as_list(std::move(first));
        auto second = as_list(bind(right));
        const Type type = first.type;
        if (second.type.kind != type.kind || second.type.table != type.table) {
            throw right.error(
                fmt::format("expected {}, but this is {}", describe(type), describe(second.type)));
        }
        return make_plan(Operation::concatenate, type, std::move(first), std::move(second));
    }
    static constexpr std::array operations{Operation::add, Operation::subtract, Operation::multiply,
                                           Operation::divide};
    first = convert(std::move(first), Type::number, left);
    return make_plan(operations[arithmetic], {Type::number}, std::move(first),
                     bind_as(right, Type::number));
}

Plan Binder::bind_comparison(const Expression& expression) {
    const auto& symbol = expression.value;
    auto left = bind(*expression.operands[0]);
    auto right = bind(*expression.operands[1]);
    if (left.operation == Operation::unknown || right.operation == Operation::unknown) {
        throw expression.error("a comparison with `unknown` is never true; use `has(...)`");
    }
    const bool ordering = symbol != "==" && symbol != "!=";
    if (ordering && is_untyped(left) && is_untyped(right)) {
        left = convert(std::move(left), Type::number, *expression.operands[0]);
    }
    unify(left, right, *expression.operands[0], *expression.operands[1]);
    if (ordering && left.type.kind != Type::number && left.type.kind != Type::version) {
        throw expression.error(fmt::format(
            "{} has no order; compare `version(...)` or `number(...)`", describe(left.type)));
    }
    if (symbol == ">" || symbol == "<=") {
        std::swap(left, right);
    }
    auto plan = make_plan(ordering ? Operation::less : Operation::equal, boolean_type,
                          std::move(left), std::move(right));
    return is_one_of(symbol, {"!=", "<=", ">="}) ? negated(std::move(plan)) : plan;
}

Plan Binder::bind_membership(const Expression& expression) {
    const Expression& item_syntax = *expression.operands[0];
    const Expression& list_syntax = *expression.operands[1];
    auto item = bind(item_syntax);
    auto list = bind(list_syntax);
    if (!list.type.list) {
        throw list_syntax.error(
            fmt::format("`in` needs a list, but this is {}", describe(list.type)));
    }
    if (list.operation == Operation::constants) {
        const bool written_here = list_syntax.kind == Expression::list;
        for (std::size_t i = 0; i < list.operands.size(); ++i) {
            unify(item, list.operands[i], item_syntax,
                  written_here ? *list_syntax.operands[i] : list_syntax);
        }
        if (list.operands.empty()) {
            return constant(Type::boolean, "false");
        }
        list.operands.insert(list.operands.begin(), std::move(item));
        return {Operation::one_of, boolean_type, std::move(list.operands)};
    }
    auto element = new_variable(list.type.element());
    const auto slot = element.slot;
    unify(element, item, list_syntax, item_syntax);
    if (element.operation != Operation::variable) {
        const Type converted = element.type.as_list();
        list = make_plan(Operation::map, converted, std::move(list), std::move(element));
        list.slot = slot;
    }
    return make_plan(Operation::contains, boolean_type, std::move(list), std::move(item));
}

Plan Binder::bind_choice(const Expression& expression) {
    auto condition = bind_as(*expression.operands[0], Type::boolean);
    auto chosen = bind(*expression.operands[1]);
    auto otherwise = bind(*expression.operands[2]);
    chosen.type.column = otherwise.type.column = nullptr;
    unify(chosen, otherwise, *expression.operands[1], *expression.operands[2]);
    const Type type = chosen.type;
    return make_plan(Operation::choose, type, std::move(condition), std::move(chosen),
                     std::move(otherwise));
}

} // namespace sanwise::rules
