#include "engine/learning/casebook.hpp"

#include "kernel/methods.hpp"
#include "kernel/threads.hpp"
#include "rules/evaluation/query.hpp"
#include "rules/language/relations.hpp"
#include "support/literals.hpp"
#include "tables/find_named.hpp"

#include <sanwise/generator.hpp>
#include <sanwise/text.hpp>

namespace sanwise::engine {
namespace {

using rules::Type;

// The tables and columns that some snapshot fills, as a generator sees them.
class EntityTypes {
public:
    explicit EntityTypes(Corpus& corpus) : schema_(corpus.schema()) {
        for (const auto& entry : corpus.entries()) {
            note_filled(entry.snapshot);
        }
        for (const TableSpec& table : schema_.tables()) {
            if (filled_.contains(table.name) && !table.bookkeeping && table.stage.empty() &&
                (table.derived ? links_hosts(table) : table.exported)) {
                tables_.push_back(&table);
            }
        }
        for (const TableSpec* table : tables_) {
            describe(*table);
        }
    }

    [[nodiscard]] const std::vector<sanwise_entity_type>& all() const { return types_; }
    [[nodiscard]] const TableSpec& table(std::uint32_t type) const { return *tables_.at(type); }

    [[nodiscard]] std::uint32_t position(std::string_view name) const {
        const auto found = std::ranges::find(tables_, name, &TableSpec::name);
        return found == tables_.end() ? missing
                                      : static_cast<std::uint32_t>(found - tables_.begin());
    }

private:
    // Other derived tables only restate the input for some shipped rule.
    [[nodiscard]] bool links_hosts(const TableSpec& table) const {
        const auto is_text = [](const ColumnSpec& column) { return column.type == SANWISE_TEXT; };
        return table.link_to(schema_.affected) != nullptr &&
               std::ranges::none_of(table.columns, is_text);
    }

    void note_filled(const Snapshot& snapshot) {
        for (const Table& table : snapshot.tables()) {
            for (const Column& column : table.columns) {
                if (std::ranges::any_of(column.cells, [](Cell cell) { return cell != missing; }) ||
                    std::ranges::any_of(column.numbers, [](double x) { return !std::isnan(x); })) {
                    filled_[table.name].insert(column.name);
                }
            }
        }
    }

    [[nodiscard]] bool is_filled(const TableSpec& table, const ColumnSpec& column) const {
        const auto found = filled_.find(table.name);
        return found != filled_.end() && found->second.contains(column.name);
    }

    void add_member(const std::string& name, bool quote, const ColumnSpec& column,
                    std::string_view target, std::uint32_t flags) {
        const auto in_word = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
        // The language has no way to write these names.
        if (is_one_of(name, {"id", "self", "it", "params", "tables"}) ||
            name.find_first_of("`\\{}") != std::string::npos ||
            (!target.empty() && position(target) == missing)) {
            return;
        }
        quote = quote || is_digit(name[0]) || !std::ranges::all_of(name, in_word) ||
                is_one_of(name, {"in", "true", "false", "unknown", "not"});
        flags |= (column.derived ? SANWISE_MEMBER_DERIVED : 0) |
                 (column.declared ? SANWISE_MEMBER_DECLARED : 0) |
                 (column.values.empty() ? 0 : SANWISE_MEMBER_CLOSED);
        members_.back().push_back({to_abi(texts_.emplace_back(quote ? "`" + name + "`" : name)),
                                   column.type, position(target), flags});
    }

    void describe(const TableSpec& table) {
        members_.emplace_back();
        const auto relations = rules::relations_of(schema_, table);
        for (const ColumnSpec& column : table.columns) {
            if (is_filled(table, column)) {
                add_member(column.name,
                           !column.declared && find_named(relations, column.name) != nullptr,
                           column, column.target, 0);
            }
        }
        std::set<std::pair<const ColumnSpec*, const ColumnSpec*>> listed;
        for (const rules::Relation& relation : relations) {
            const ColumnSpec* namesake = table.find(relation.name);
            const bool hidden =
                find_named(relations, relation.name) != &relation ||
                (namesake != nullptr && (namesake->declared || !relation.back->declared));
            if (!hidden && is_filled(*relation.via, *relation.back) &&
                listed.emplace(relation.back, relation.onward).second) {
                add_member(relation.name, false, *relation.back,
                           relation.onward == nullptr ? relation.via->name
                                                      : relation.onward->target,
                           SANWISE_MEMBER_LIST);
            }
        }
        types_.push_back({to_abi(table.name),
                          to_abi(texts_.emplace_back(default_affects(schema_, table))),
                          table.has_id() ? 1 : 0, members_.back().data(), members_.back().size()});
    }

    const Schema& schema_;
    std::map<std::string, std::set<std::string>> filled_;
    std::vector<const TableSpec*> tables_;
    std::vector<sanwise_entity_type> types_;
    std::deque<std::vector<sanwise_member>> members_;
    std::deque<std::string> texts_;
};

Row row_count(const Snapshot& snapshot, const TableSpec* spec) {
    const Table* table = spec == nullptr ? nullptr : snapshot.find(spec->name);
    return table == nullptr ? 0 : table->size();
}

// Evaluates an expression on many snapshots, and joins the results into one answer.
class Answerer {
public:
    Answerer(Corpus& corpus, Symbols& symbols)
        : corpus_(corpus), symbols_(symbols), translations_(corpus.entries().size()) {}

    const Answer& answer(const TableSpec& table, std::string_view expression,
                         std::span<const std::uint32_t> snapshots) {
        const auto syntax = rules::parse_expression({std::string(expression)});
        const auto plans = plan(table, *syntax, snapshots);
        std::vector<std::optional<rules::Lists>> parts(snapshots.size());
        run_parallel(snapshots.size(), [&](std::size_t i) {
            Corpus::Entry& entry = corpus_.entries()[snapshots[i]];
            if (const auto& own = plans.at(entry.dialect)) {
                parts[i] = evaluate(*own, entry, row_count(entry.snapshot, &table));
            }
        });
        answer_ = {.starts = {0}};
        answer_.offsets.resize(type_.list ? 1 : 0);
        Row first_target = 0;
        for (std::size_t i = 0; i < snapshots.size(); ++i) {
            const Corpus::Entry& entry = corpus_.entries()[snapshots[i]];
            if (parts[i]) {
                append(*parts[i], plans.at(entry.dialect)->type.kind, snapshots[i], first_target);
            } else {
                append_unknown(row_count(entry.snapshot, &table));
            }
            answer_.starts.push_back(answer_.rows());
            first_target += row_count(entry.snapshot, type_.table);
        }
        return answer_;
    }

private:
    // No plan for a dialect in which the expression means something else, or nothing.
    std::map<std::size_t, std::optional<rules::Plan>>
    plan(const TableSpec& table, const rules::Expression& syntax,
         std::span<const std::uint32_t> snapshots) {
        const rules::Environment none;
        type_ = rules::Binder(corpus_.schema(), table, none).bind(syntax).type;
        if (type_.list && type_.kind != Type::row) {
            throw syntax.error("a generator can ask for lists of rows only");
        }
        if (std::set(snapshots.begin(), snapshots.end()).size() != snapshots.size()) {
            throw Error("it asks about a snapshot twice");
        }
        std::map<std::size_t, std::optional<rules::Plan>> plans;
        for (const auto snapshot : snapshots) {
            if (snapshot >= corpus_.entries().size()) {
                throw Error("it asks about a snapshot that does not exist");
            }
            const auto [entry, is_new] = plans.try_emplace(corpus_.entries()[snapshot].dialect);
            if (is_new) {
                entry->second = plan_in(corpus_.dialects()[entry->first], table.name, syntax);
            }
        }
        return plans;
    }

    [[nodiscard]] std::optional<rules::Plan> plan_in(const Schema& schema, const std::string& table,
                                                     const rules::Expression& syntax) const {
        try {
            const rules::Environment none;
            auto own = rules::Binder(schema, *schema.find(table), none).bind(syntax);
            const bool fits =
                own.type.kind == Type::row
                    ? type_.kind == Type::row && own.type.table->name == type_.table->name
                    : own.type.kind == type_.kind || type_.kind == Type::text;
            return fits && own.type.list == type_.list ? std::optional(std::move(own))
                                                       : std::nullopt;
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    static std::optional<rules::Lists> evaluate(const rules::Plan& plan, Corpus::Entry& entry,
                                                Row count) {
        const auto rows = rules::Values::of_rows(count);
        const rules::Frame frame{count, rules::self_slot, &rows};
        const rules::Query query(plan, *entry.joins);
        try {
            return plan.type.list ? query.lists(frame) : rules::Lists{.items = query.values(frame)};
        } catch (const rules::TooManyItems&) {
            return std::nullopt;
        }
    }

    void append_unknown(Row count) {
        const auto rows = answer_.rows() + count;
        answer_.open.resize(rows, 1);
        if (type_.list) {
            answer_.offsets.resize(rows + 1, answer_.offsets.back());
        } else if (type_.kind == Type::number) {
            answer_.numbers.resize(rows, missing_number);
        } else {
            answer_.cells.resize(rows, missing);
        }
    }

    void append_lists(const rules::Lists& lists, Row first_target) {
        for (std::size_t list = 0; list < lists.size(); ++list) {
            bool open = lists.open[list] != 0;
            for (auto item = lists.offsets[list]; item < lists.offsets[list + 1]; ++item) {
                if (const Row row = lists.items.cells[item];
                    row != missing && lists.doubtful[item] == 0) {
                    answer_.cells.push_back(first_target + row);
                } else {
                    open = true;
                }
            }
            answer_.offsets.push_back(static_cast<std::uint32_t>(answer_.cells.size()));
            answer_.open.push_back(open ? 1 : 0);
        }
    }

    void append(const rules::Lists& part, Type::Kind kind, std::uint32_t snapshot,
                Row first_target) {
        if (type_.list) {
            append_lists(part, first_target);
            return;
        }
        for (const rules::Range range : part.items.ranges) {
            if (type_.kind == Type::number) {
                answer_.numbers.push_back(std::isinf(range.low) ? missing_number : range.low);
            } else {
                answer_.cells.push_back(range.exact() ? symbols_.intern(format_number(range.low))
                                                      : missing);
            }
            answer_.open.push_back(range.exact() ? 0 : 1);
        }
        for (const Cell cell : part.items.cells) {
            answer_.cells.push_back(
                cell == missing ? missing : translate(cell, kind, snapshot, first_target));
        }
        answer_.open.resize(answer_.open.size() + part.items.cells.size());
    }

    Cell translate(Cell cell, Type::Kind kind, std::uint32_t snapshot, Row first_target) {
        if (kind == Type::row) {
            return first_target + cell;
        }
        if (kind == Type::boolean) {
            return type_.kind == kind ? cell : symbols_.intern(cell == yes ? "true" : "false");
        }
        const rules::Texts& own = corpus_.entries()[snapshot].joins->texts();
        auto& known = translations_[snapshot];
        if (cell >= known.size()) {
            known.resize(std::size_t{cell} + 1, missing);
        }
        return known[cell] != missing ? known[cell] : known[cell] = symbols_.intern(own[cell]);
    }

    Corpus& corpus_;
    Symbols& symbols_;
    std::vector<std::vector<Symbol>> translations_; // from each snapshot's symbols
    Type type_;
    Answer answer_;
};

struct Desk {
    EntityTypes types;
    Answerer answerer;
    Proposals proposals;
    const sanwise_host* host = nullptr;
};

template <class Body>
sanwise_status at_desk(const sanwise_casebook* casebook, const Body& body) noexcept {
    Desk& desk = *static_cast<Desk*>(casebook->context);
    return detail::guarded(desk.host, [&](const Host& /*host*/) { body(desk); });
}

sanwise_status evaluate_for(const sanwise_casebook* casebook, std::uint32_t type,
                            sanwise_text expression, const std::uint32_t* snapshots,
                            std::size_t count, sanwise_answer* result) noexcept {
    return at_desk(casebook, [&](Desk& desk) {
        const Answer& answer =
            desk.answerer.answer(desk.types.table(type), from_abi(expression), {snapshots, count});
        using detail::data_or_null;
        *result = {answer.rows(),
                   answer.starts.data(),
                   data_or_null(answer.offsets),
                   data_or_null(answer.cells),
                   data_or_null(answer.numbers),
                   answer.open.data()};
    });
}

sanwise_status take_proposal(const sanwise_casebook* casebook, sanwise_text name,
                             sanwise_text keys) noexcept {
    return at_desk(casebook, [&](Desk& desk) {
        desk.proposals.rules.push_back({std::string(from_abi(name)), std::string(from_abi(keys))});
    });
}

sanwise_status take_remark(const sanwise_casebook* casebook, sanwise_text sentence) noexcept {
    return at_desk(casebook,
                   [&](Desk& desk) { desk.proposals.remarks.emplace_back(from_abi(sentence)); });
}

} // namespace

Proposals generate(const Workspace& workspace, const Method& generator, Corpus& corpus,
                   std::span<const std::size_t> cases, const ProgressReport& progress) {
    Snapshot shared; // lends the plugin its symbols
    Desk desk{EntityTypes(corpus), {corpus, shared.symbols}};
    std::vector<sanwise_report> reports;
    reports.reserve(cases.size());
    for (const auto position : cases) {
        const Corpus::Case& each = corpus.cases()[position];
        reports.push_back(
            {each.problem, each.site, each.snapshot, each.rows.data(), each.rows.size()});
    }
    const sanwise_casebook casebook{desk.types.all().data(),
                                    desk.types.all().size(),
                                    desk.types.position(corpus.schema().affected),
                                    reports.data(),
                                    reports.size(),
                                    &desk,
                                    evaluate_for,
                                    take_proposal,
                                    take_remark};
    const auto use = [&](const sanwise_generator& plugin, const sanwise_host* inner) {
        desk.host = inner;
        Host::check(plugin.generate(inner, &casebook));
    };
    use_plugins(
        workspace.kernel(),
        [&](const Host& host) {
            call_plugin<sanwise_generator>(host, generator, SANWISE_GENERATOR, use);
        },
        progress, &shared);
    return std::move(desk.proposals);
}

} // namespace sanwise::engine
