// How a deriver reads and extends tables.
#pragma once

#include <sanwise/plugin.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <type_traits>
#include <vector>

namespace sanwise {

/// A table as a deriver sees it. Derive from it and name the columns:
///
///     struct Racks : Draft {
///         explicit Racks(const Host& host) : Draft(host, "rack") {}
///         Texts id{*this, "id"};
///         Flags full{*this, "full"};
///     };
class Draft {
public:
    /// A column. It reads the host's buffer until the first write. Reading an empty cell, an
    /// absent column or the row `missing` gives an empty value, so that look-ups chain.
    template <class Value, sanwise_type type>
    class Field {
    public:
        Field(Draft& draft, std::string_view name) : name_(name) {
            if (const sanwise_column* given = draft.given_column(name, type)) {
                values_ = {static_cast<const Value*>(given->values), given->count};
            }
            draft.collectors_.emplace_back([this](std::vector<sanwise_column>& columns) {
                if (!own_.empty()) {
                    columns.push_back({to_abi(name_), type, own_.data(), own_.size()});
                }
            });
        }
        Field(const Field&) = delete;
        Field& operator=(const Field&) = delete;

        Value operator[](Row row) const { return row < values_.size() ? values_[row] : empty(); }

        void set(Row row, Value value) {
            if (row == missing) {
                return;
            }
            if (own_.empty()) {
                own_.assign(values_.begin(), values_.end());
            }
            if (row == own_.size()) {
                own_.push_back(value);
            } else {
                own_.resize(std::max<std::size_t>(own_.size(), row + 1), empty());
                own_[row] = value;
            }
            values_ = own_;
        }

        /// Sets a cell only if it is empty, so that what the input states wins.
        void fill(Row row, Value value) {
            if (is_empty((*this)[row]) && !is_empty(value)) {
                set(row, value);
            }
        }

    private:
        static constexpr Value empty() {
            if constexpr (std::is_floating_point_v<Value>) {
                return missing_number;
            } else {
                return missing;
            }
        }
        static bool is_empty(Value value) {
            if constexpr (std::is_floating_point_v<Value>) {
                return std::isnan(value);
            } else {
                return value == missing;
            }
        }

        std::string_view name_;
        std::span<const Value> values_;
        std::vector<Value> own_;
    };

    using Texts = Field<Symbol, SANWISE_TEXT>;
    using Numbers = Field<double, SANWISE_NUMBER>;
    using Flags = Field<Truth, SANWISE_BOOLEAN>;
    using References = Field<Row, SANWISE_REFERENCE>;

    Draft(const Host& host, std::string_view name)
        : host_(host), name_(name), given_(host.find(name)), present_(given_ != nullptr),
          given_rows_(present_ ? static_cast<Row>(given_->rows) : 0) {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    [[nodiscard]] Row size() const { return given_rows_ + static_cast<Row>(added_.size()); }

    /// An absent table is unknown, which is not the same as an empty one.
    [[nodiscard]] bool present() const { return present_; }
    void make_present() { present_ = true; }

    [[nodiscard]] Place place(Row row) const {
        if (row >= size()) {
            return nowhere;
        }
        return row < given_rows_ ? given_->places[row] : added_[row - given_rows_];
    }

    Row add(Place place) {
        present_ = true;
        added_.push_back(place);
        return size() - 1;
    }

    /// Hands the changes to the host. The draft must not be read afterwards.
    void commit() const {
        if (!present_) {
            return;
        }
        std::vector<sanwise_column> columns;
        for (const auto& collect : collectors_) {
            collect(columns);
        }
        host_.update(
            {to_abi(name_), size(), columns.data(), columns.size(), added_.data(), added_.size()});
    }

private:
    [[nodiscard]] const sanwise_column* given_column(std::string_view name,
                                                     sanwise_type type) const {
        for (std::size_t i = 0; given_ != nullptr && i < given_->column_count; ++i) {
            if (from_abi(given_->columns[i].name) == name && given_->columns[i].type == type) {
                return &given_->columns[i];
            }
        }
        return nullptr;
    }

    Host host_;
    std::string_view name_;
    const sanwise_table* given_;
    bool present_;
    Row given_rows_;
    std::vector<Place> added_;
    std::vector<std::function<void(std::vector<sanwise_column>&)>> collectors_;
};

} // namespace sanwise
