// Which rows of a table lie in which rows of the table that scopes a gap.
#pragma once

#include "tables/snapshot.hpp"

namespace sanwise {

/// Calls `visit(row, scope_row)`. A row that cannot be told apart from any scope has `missing`.
template <class Visit>
void for_each_scoped_row(const Schema& schema, const Table& table, const Table& scope,
                         const Visit& visit) {
    const auto link = [&](const Table& from, const Table& to) -> const Column* {
        const ColumnSpec* column = schema.find(from.name)->link_to(to.name);
        return column == nullptr ? nullptr : from.find(column->name);
    };
    const Column* up = link(table, scope);
    const Column* down = link(scope, table);
    if (&table != &scope && up == nullptr && down != nullptr) {
        for (Row row = 0; row < scope.size(); ++row) {
            if (down->cells[row] != missing) {
                visit(down->cells[row], row);
            }
        }
        return;
    }
    for (Row row = 0; row < table.size(); ++row) {
        const Row parent = up == nullptr ? missing : up->cells[row];
        visit(row, &table == &scope ? row : parent);
    }
}

} // namespace sanwise
