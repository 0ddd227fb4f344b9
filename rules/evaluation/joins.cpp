#include "rules/evaluation/joins.hpp"

#include <algorithm>

namespace sanwise::rules {

const Column* Joins::column(std::string_view table, std::string_view name) const {
    const Table* rows = snapshot_->find(table);
    return rows == nullptr ? nullptr : rows->find(name);
}

bool Joins::is_absent(std::string_view table, std::string_view column) const {
    const Table* rows = snapshot_->find(table);
    return rows == nullptr || (rows->find(column) == nullptr && rows->size() > 0);
}

const Join& Joins::referrers(const std::string& table, const std::string& column,
                             const std::string& target) {
    return entry(joins_, {table, column}).get([&] {
        Join join{.absent = is_absent(table, column)};
        if (const Table* keys = snapshot_->find(target)) {
            join.open = incomplete(table, *keys);
            if (const Column* references = this->column(table, column)) {
                join.rows = Groups(keys->size(), references->cells.size(),
                                   [&](Row row) { return references->cells[row]; });
            }
        }
        return join;
    });
}

std::uint32_t Joins::shape(std::string description) {
    const std::lock_guard lock(mutex_);
    ++shape_count_;
    return description.empty()
               ? shape_count_
               : shapes_.try_emplace(std::move(description), shape_count_).first->second;
}

std::vector<bool> Joins::incomplete(std::string_view table, const Table& owner) const {
    return coverage_.rows_within(owner, [&](const CoverageGap& gap) { return gap.table == table; });
}

bool Joins::has_gap(std::string_view table, std::string_view column) const {
    const auto& gaps = coverage_.gaps();
    return std::any_of(gaps.begin(), gaps.end(), [&](const CoverageGap& gap) {
        return gap.table == table && (column.empty() || gap.column == column);
    });
}

} // namespace sanwise::rules
