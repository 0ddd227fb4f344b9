#include "kernel/host.hpp"

#include "kernel/context.hpp"
#include "kernel/running.hpp"
#include "support/error.hpp"
#include "tables/prune.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace sanwise {
namespace {

void fail(const sanwise_host* host, sanwise_text reason) noexcept {
    context(host).failure = from_abi(reason);
}

void require(bool condition, const sanwise_table& table, std::string_view what) {
    if (!condition) {
        throw Error(fmt::format("its table `{}` is malformed: {}", from_abi(table.name), what));
    }
}

bool all_below(std::span<const Cell> cells, std::size_t limit) {
    return std::all_of(cells.begin(), cells.end(),
                       [&](Cell cell) { return cell < limit || cell == missing; });
}

std::span<const Cell> cells_of(const sanwise_column& column) {
    return {static_cast<const Cell*>(column.values), column.count};
}

// Checks what a plugin hands over, and grows the table to take it.
Table& admit(Snapshot& snapshot, const sanwise_table& given, std::string_view name,
             std::size_t rows) {
    require(given.name.size > 0, given, "it has no name");
    require(rows < missing && given.place_count <= given.rows, given, "its row count is wrong");
    for (const Place place : std::span(given.places, given.place_count)) {
        require(place.file < snapshot.symbols.size() || place.file == missing, given,
                "a row's place names no file");
    }
    for (const auto& column : std::span(given.columns, given.column_count)) {
        require(column.count <= given.rows, given, "a column has more cells than there are rows");
        const auto limit = column.type == SANWISE_TEXT ? snapshot.symbols.size() : 2;
        require(column.type == SANWISE_NUMBER || column.type == SANWISE_REFERENCE ||
                    all_below(cells_of(column), limit),
                given, "a cell is out of range");
    }
    Table& table = snapshot.add(name);
    require(rows >= table.size(), given, "it has lost rows");
    table.resize(rows);
    std::copy_n(given.places, given.place_count,
                table.places.end() - static_cast<long>(given.place_count));
    return table;
}

// A user's table that happens to have a reserved name is kept under another.
std::string name_for(Snapshot& snapshot, const sanwise_table& given) {
    std::string name(from_abi(given.name));
    const TableSpec* spec = snapshot.schema.find(name);
    const auto is_foreign = [&](const sanwise_column& column) {
        return !from_abi(column.name).starts_with('_') &&
               spec->find(from_abi(column.name)) == nullptr;
    };
    if (spec != nullptr && spec->reserved &&
        (spec->derived ||
         std::any_of(given.columns, given.columns + given.column_count, is_foreign))) {
        snapshot.add_row(
            "assumption", given.place_count > 0 ? given.places[0] : nowhere,
            {{"text",
              fmt::format("Sanwise has a table `{0}` itself, so this one is called `own_{0}`",
                          name)}});
        return "own_" + name;
    }
    return name;
}

sanwise_status append(const sanwise_host* host, const sanwise_table* given) noexcept {
    return guarded(host, [&](Context& call) {
        require(call.plugin.kind == "source", *given, "only a source may append");
        const auto name = name_for(call.snapshot, *given);
        const Row first = call.snapshot.add(name).size();
        Table& table = admit(call.snapshot, *given, name, first + given->rows);
        for (const auto& column : std::span(given->columns, given->column_count)) {
            require(column.type == SANWISE_TEXT, *given, "a source states every column as text");
            std::copy_n(cells_of(column).begin(), column.count,
                        table.add(from_abi(column.name)).cells.begin() + first);
        }
    });
}

sanwise_status update(const sanwise_host* host, const sanwise_table* given) noexcept {
    return guarded(host, [&](Context& call) {
        const TableSpec* spec = call.snapshot.schema.find(from_abi(given->name));
        require(call.plugin.kind != "source", *given, "a source may not update");
        require(spec != nullptr, *given, "no manifest declares it");
        Table& table = admit(call.snapshot, *given, spec->name, given->rows);
        for (const auto& column : std::span(given->columns, given->column_count)) {
            const ColumnSpec* declared = spec->find(from_abi(column.name));
            require(declared != nullptr && declared->type == column.type, *given,
                    fmt::format("no manifest declares `{}` with that type", from_abi(column.name)));
            Column& target = table.add(declared->name, column.type);
            if (column.type == SANWISE_NUMBER) {
                const auto* numbers = static_cast<const double*>(column.values);
                target.numbers.assign(numbers, numbers + column.count);
            } else {
                target.cells.assign(cells_of(column).begin(), cells_of(column).end());
            }
            target.resize(table.size());
            if (column.type == SANWISE_REFERENCE) {
                call.updated_references.emplace_back(table.name, declared->name);
            }
        }
    });
}

sanwise_status remove(const sanwise_host* host, sanwise_text name, const std::uint32_t* rows,
                      std::size_t count) noexcept {
    return guarded(host, [&](Context& call) {
        Table* table = call.snapshot.find(from_abi(name));
        require(call.plugin.kind != "source", {name}, "a source may not remove rows");
        const auto absent = [&](Row row) { return table == nullptr || row >= table->size(); };
        require(std::none_of(rows, rows + count, absent), {name}, "it has no such row");
        if (count > 0) {
            remove_rows(call.snapshot, *table, {rows, count});
        }
    });
}

const sanwise_table* view_of(Context& call, const Snapshot* snapshot, sanwise_text name) {
    const Table* table = snapshot == nullptr ? nullptr : snapshot->find(from_abi(name));
    if (table == nullptr) {
        return nullptr;
    }
    TableView& view = call.views.emplace_back();
    for (const auto& column : table->columns) {
        const void* values = column.cells.data();
        view.columns.push_back({to_abi(column.name), column.type,
                                column.type == SANWISE_NUMBER ? column.numbers.data() : values,
                                table->size()});
    }
    view.table = {to_abi(table->name), table->size(),        view.columns.data(),
                  view.columns.size(), table->places.data(), table->size()};
    return &view.table;
}

const sanwise_table* find(const sanwise_host* host, sanwise_text name) noexcept {
    return view_of(context(host), &context(host).snapshot, name);
}

const sanwise_table* find_earlier(const sanwise_host* host, sanwise_text name) noexcept {
    return view_of(context(host), context(host).earlier, name);
}

int declares(const sanwise_host* host, sanwise_text table, sanwise_text column) noexcept {
    const TableSpec* spec = context(host).snapshot.schema.find(from_abi(table));
    return spec != nullptr && (column.size == 0 || spec->find(from_abi(column)) != nullptr) ? 1 : 0;
}

int wanted(const sanwise_host* host, sanwise_text name) noexcept {
    bool is_wanted = false;
    const auto status = guarded(host, [&](const Context& call) {
        is_wanted = !call.wanted || call.wanted(from_abi(name));
    });
    // The filter is the caller's, so its error is not the plugin's.
    context(host).callee_failed |= status != SANWISE_OK;
    return is_wanted ? 1 : 0;
}

sanwise_status intern(const sanwise_host* host, const sanwise_text* texts, std::size_t count,
                      std::uint32_t* symbols) noexcept {
    return guarded(host, [&](Context& call) {
        call.snapshot.symbols.intern({texts, count}, symbols);
    });
}

sanwise_text text(const sanwise_host* host, std::uint32_t symbol) noexcept {
    return to_abi(context(host).snapshot.symbols[symbol]);
}

sanwise_status understood(const sanwise_host* host, Place place, sanwise_text what) noexcept {
    return guarded(host, [&](Context& call) {
        call.snapshot.add_row("understood", place, {{"what", from_abi(what)}});
    });
}

sanwise_status unread(const sanwise_host* host, Place place, sanwise_text reason,
                      int partial) noexcept {
    return guarded(host, [&](Context& call) {
        call.snapshot.add_unread(place, from_abi(reason), partial != 0);
    });
}

sanwise_status assume(const sanwise_host* host, Place place, sanwise_text what) noexcept {
    return guarded(host, [&](Context& call) {
        call.snapshot.add_row("assumption", place, {{"text", from_abi(what)}});
    });
}

const void* service(const sanwise_host* /*host*/, const char* name) noexcept {
    static constexpr sanwise_symbols symbols{intern, text};
    static constexpr sanwise_tables tables{declares, append,       find,  wanted,
                                           update,   find_earlier, remove};
    static constexpr sanwise_diagnostics diagnostics{understood, unread, assume};
    const std::string_view asked = name;
    if (asked == SANWISE_SYMBOLS) {
        return &symbols;
    }
    if (asked == SANWISE_TABLES) {
        return &tables;
    }
    return asked == SANWISE_DIAGNOSTICS ? &diagnostics : find_further_service(asked);
}

void check_references(Context& call) {
    for (const auto& [table, column] : call.updated_references) {
        const Table* target =
            call.snapshot.find(call.snapshot.schema.find(table)->find(column)->target);
        if (!all_below(call.snapshot.find(table)->find(column)->cells,
                       target == nullptr ? 0 : target->size())) {
            call.failure =
                fmt::format("`{}.{}` refers to a row that does not exist", table, column);
        }
    }
}

sanwise_status enter(const sanwise_host& host,
                     const std::function<sanwise_status(const sanwise_host*)>& call) {
    Context& state = context(&host);
    const Running running(&state.plugin);
    try {
        return call(&host);
    } catch (const std::exception& error) {
        state.failure = fmt::format("it let an exception escape: {}", error.what());
    } catch (...) {
        state.failure = "it let an exception escape";
    }
    return SANWISE_FAILED;
}

} // namespace

void with_host(const Manifest& plugin, const Loan& loan,
               const std::function<sanwise_status(const sanwise_host*)>& call,
               std::span<const sanwise_text> options) {
    Context state{loan, plugin, set_options(plugin.name, plugin.options, options)};
    const sanwise_host host{SANWISE_ABI, &state, service, fail};
    // Without a library, the caller is Sanwise itself.
    const auto status = plugin.library.empty() ? call(&host) : enter(host, call);
    if (status == SANWISE_OK) {
        check_references(state);
    }
    if (status == SANWISE_BAD_REQUEST || state.callee_failed) {
        throw Error(state.failure);
    }
    if (status != SANWISE_OK || !state.failure.empty()) {
        throw Error(fmt::format("plugin `{}` failed: {}", plugin.name,
                                state.failure.empty() ? "it gave no reason" : state.failure));
    }
}

} // namespace sanwise
