#include "tables/coverage.hpp"

#include "tables/scopes.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace sanwise {

Coverage::Coverage(const Snapshot& snapshot) : snapshot_(&snapshot) {
    std::map<const Table*, boost::unordered_flat_map<std::string_view, Row>> indexes;
    const Table* rows = snapshot.find("coverage");
    for (Row row = 0; rows != nullptr && row < rows->size(); ++row) {
        if (rows->cell("complete", row) == yes) {
            continue;
        }
        const auto text = [&](std::string_view name) { return snapshot.text(*rows, name, row); };
        CoverageGap gap{text("table"), text("column"), text("scope"), text("command")};
        const auto colon = gap.scope.find(':');
        if (const Table* scope = snapshot.find(gap.scope.substr(0, colon))) {
            const auto [index, is_new] = indexes.try_emplace(scope);
            for (Row candidate = 0; is_new && candidate < scope->size(); ++candidate) {
                index->second.emplace(snapshot.text(*scope, "id", candidate), candidate);
            }
            const auto found = index->second.find(gap.scope.substr(colon + 1));
            if (found != index->second.end()) {
                gap.scope_table = scope;
                gap.scope_row = found->second;
            }
        }
        gaps_.push_back(gap);
    }
}

std::vector<bool>
Coverage::rows_within(const Table& table,
                      const std::function<bool(const CoverageGap&)>& chosen) const {
    std::map<const Table*, std::vector<bool>> scopes;
    for (const auto& gap : gaps_) {
        if (!chosen(gap)) {
            continue;
        }
        if (gap.scope_table == nullptr) {
            std::vector<bool> everywhere(table.size(), true);
            return everywhere;
        }
        auto& rows = scopes[gap.scope_table];
        rows.resize(gap.scope_table->size());
        rows[gap.scope_row] = true;
    }
    std::vector<bool> within(scopes.empty() ? 0 : table.size());
    for (const auto& [scope, rows] : scopes) {
        mark(table, *scope, rows, within);
    }
    return within;
}

void Coverage::mark(const Table& table, const Table& scope, const std::vector<bool>& scope_rows,
                    std::vector<bool>& within) const {
    for_each_scoped_row(snapshot_->schema, table, scope, [&](Row row, Row scope_row) {
        if (scope_row == missing || scope_rows[scope_row]) {
            within[row] = true;
        }
    });
}

} // namespace sanwise
