// What all rules share while they run on one snapshot.
#pragma once

#include "rules/evaluation/memo.hpp"
#include "rules/evaluation/texts.hpp"
#include "tables/coverage.hpp"

#include <sanwise/groups.hpp>

#include <optional>
#include <unordered_map>

namespace sanwise::rules {

struct Join {
    Groups rows;
    std::vector<bool> open; // for each key: some of its rows may be missing; empty if none are
    bool absent = false;    // the table or column is not there at all

    [[nodiscard]] bool is_open(Row key) const {
        return absent || key == missing || (key < open.size() && open[key]);
    }
};

/// A table's rows by the values that they share.
struct Partition {
    std::vector<Cell> keys; // for each row
    Groups rows;
    std::vector<bool> open; // for each row; empty if none is

    [[nodiscard]] Cell key_of(Row row) const { return row == missing ? missing : keys[row]; }
    [[nodiscard]] bool is_open(Row row) const {
        return key_of(row) == missing || (!open.empty() && open[row]);
    }
};

/// Made by the first thread that needs it.
template <class Value>
class Lazy {
public:
    template <class Make>
    const Value& get(const Make& make) {
        const std::lock_guard lock(mutex_);
        if (!value_) {
            value_ = make();
        }
        return *value_;
    }

private:
    std::mutex mutex_;
    std::optional<Value> value_;
};

class Joins {
public:
    explicit Joins(const Snapshot& snapshot)
        : snapshot_(&snapshot), coverage_(snapshot), texts_(snapshot.symbols) {}

    [[nodiscard]] const Snapshot& snapshot() const { return *snapshot_; }
    [[nodiscard]] const Coverage& coverage() const { return coverage_; }
    [[nodiscard]] Texts& texts() { return texts_; }

    /// Null if the input lacks it.
    [[nodiscard]] const Column* column(std::string_view table, std::string_view name) const;
    /// Whether nothing at all is known of which rows of `table` refer to another by `column`.
    [[nodiscard]] bool is_absent(std::string_view table, std::string_view column) const;

    /// The rows of `table` by the row of `target` that their `column` refers to.
    const Join& referrers(const std::string& table, const std::string& column,
                          const std::string& target);

    /// The number of plans that are described so. The empty description is like no other.
    std::uint32_t shape(std::string description);
    Lazy<Partition>& partition(std::uint32_t shape) { return entry(partitions_, shape); }
    template <class Store>
    Memo<Store>& memo(std::uint32_t shape) {
        return entry(std::get<std::map<std::uint32_t, Memo<Store>>>(memos_), shape);
    }

    /// For each row of `owner`, whether rows of `table` that concern it may be missing.
    [[nodiscard]] std::vector<bool> incomplete(std::string_view table, const Table& owner) const;
    [[nodiscard]] bool has_gap(std::string_view table, std::string_view column = {}) const;

private:
    template <class Key, class Value>
    Value& entry(std::map<Key, Value>& map, const Key& key) {
        const std::lock_guard lock(mutex_);
        return map[key];
    }

    const Snapshot* snapshot_;
    Coverage coverage_;
    Texts texts_;
    std::mutex mutex_; // rules run side by side
    std::map<std::pair<std::string, std::string>, Lazy<Join>> joins_;
    std::unordered_map<std::string, std::uint32_t> shapes_;
    std::uint32_t shape_count_ = 0;
    std::map<std::uint32_t, Lazy<Partition>> partitions_;
    std::tuple<std::map<std::uint32_t, Memo<Values>>, std::map<std::uint32_t, Memo<Lists>>> memos_;
};

} // namespace sanwise::rules
