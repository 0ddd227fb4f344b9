// How a source states its tables.
#pragma once

#include <sanwise/host.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <vector>

namespace sanwise {

/// Collects one table as text; the host types it by the schema. An empty value is unknown.
///
///     TableWriter zones(host, "zone");
///     zones.add(place).set("id", name).set("active", true);
///     zones.commit();
class TableWriter {
public:
    TableWriter(const Host& host, std::string_view name) : host_(host), name_(name) {}

    TableWriter& add(Place place) {
        places_.push_back(place);
        return *this;
    }

    /// The position of a column, which exists from now on even if no row fills it.
    std::size_t column(std::string_view name) {
        const auto found = std::find(names_.begin(), names_.end(), name);
        if (found != names_.end()) {
            return static_cast<std::size_t>(found - names_.begin());
        }
        names_.emplace_back(name);
        columns_.emplace_back();
        return columns_.size() - 1;
    }

    /// Fills a cell of the last row. The text is copied.
    TableWriter& set(std::string_view name, std::string_view text) {
        Column& target = columns_[column(name)];
        flush(target);
        target.cells.resize(places_.size(), missing);
        target.cells.back() = host_.intern(text);
        return *this;
    }

    template <std::integral Value>
    TableWriter& set(std::string_view name, Value value) {
        if constexpr (std::same_as<Value, bool>) {
            return set(name, value ? "true" : "false");
        } else {
            return set(name, std::to_string(value));
        }
    }

    /// NaN and the infinities are unknown.
    template <std::floating_point Value>
    TableWriter& set(std::string_view name, Value value) {
        std::array<char, 64> text{};
        const auto written = std::to_chars(text.data(), text.data() + text.size(), value);
        return set(name,
                   std::string_view(text.data(), std::isfinite(value) ? written.ptr : text.data()));
    }

    template <class Value>
    TableWriter& set(std::string_view name, const std::optional<Value>& value) {
        return value ? set(name, *value) : *this;
    }

    /// The fast way to fill a cell of the last row, once, with a text that outlives `commit`.
    void borrow(std::size_t position, std::string_view text) {
        Column& target = columns_[position];
        if (target.cells.size() + target.pending.size() + 1 != places_.size()) {
            target.pending.resize(places_.size() - 1 - target.cells.size());
        }
        target.pending.push_back(to_abi(text));
        if (target.pending.size() >= batch_size) {
            flush(target);
        }
    }

    [[nodiscard]] std::size_t size() const { return places_.size(); }

    void commit() {
        std::vector<sanwise_column> columns;
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            flush(columns_[i]);
            const auto& cells = columns_[i].cells;
            columns.push_back({to_abi(names_[i]), SANWISE_TEXT, cells.data(), cells.size()});
        }
        host_.append({to_abi(name_), places_.size(), columns.data(), columns.size(), places_.data(),
                      places_.size()});
    }

private:
    static constexpr std::size_t batch_size = 512;

    struct Column {
        std::vector<Symbol> cells;
        std::vector<sanwise_text> pending;
    };

    void flush(Column& target) const {
        if (!target.pending.empty()) {
            const auto filled = target.cells.size();
            target.cells.resize(filled + target.pending.size());
            host_.intern(target.pending, &target.cells[filled]);
            target.pending.clear();
        }
    }

    Host host_;
    std::string name_;
    std::vector<std::string> names_;
    std::vector<Column> columns_;
    std::vector<Place> places_;
};

} // namespace sanwise
