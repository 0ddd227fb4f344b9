// Reads a snapshot's table that may be absent, as may any of its columns and rows.
#pragma once

#include "tables/coverage.hpp"

#include <algorithm>

namespace sanwise::cli::html {

class Rows {
public:
    Rows(const Snapshot& snapshot, std::string_view name)
        : snapshot_(&snapshot), table_(snapshot.find(name)) {}

    [[nodiscard]] bool present() const { return table_ != nullptr; }
    /// Whether no row can be missing.
    [[nodiscard]] bool whole() const {
        return present() && std::ranges::count(Coverage(*snapshot_).gaps(), table_->name,
                                               &CoverageGap::table) == 0;
    }
    [[nodiscard]] Row size() const { return present() ? table_->size() : 0; }
    [[nodiscard]] Cell cell(std::string_view column, Row row) const {
        return row < size() ? table_->cell(column, row) : missing;
    }
    [[nodiscard]] std::string_view text(std::string_view column, Row row) const {
        return snapshot_->symbols[cell(column, row)];
    }
    [[nodiscard]] std::string_view id(Row row) const { return text("id", row); }
    [[nodiscard]] double number(std::string_view name, Row row) const {
        const Column* column = row < size() ? table_->find(name) : nullptr;
        return column != nullptr && row < column->numbers.size() ? column->numbers[row]
                                                                 : missing_number;
    }
    [[nodiscard]] std::pair<std::string_view, std::uint32_t> place(Row row) const {
        const Place at = row < size() ? table_->places[row] : nowhere;
        return {snapshot_->symbols[at.file], at.line};
    }

private:
    const Snapshot* snapshot_;
    const Table* table_;
};

} // namespace sanwise::cli::html
