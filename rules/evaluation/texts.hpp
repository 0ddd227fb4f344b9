// A snapshot's texts, and those that rules bring or make.
#pragma once

#include "tables/symbols.hpp"

#include <mutex>

namespace sanwise::rules {

/// The snapshot's own are only read, so threads need no lock for them.
class Texts {
public:
    explicit Texts(const Symbols& given)
        : given_(given), given_count_(static_cast<Symbol>(given.size())) {}

    /// The empty text is a value here, and not a gap.
    Symbol intern(std::string_view text) {
        if (const Symbol own = given_.find(text); own < given_count_) {
            return own;
        }
        const std::lock_guard lock(mutex_);
        return given_count_ + made_.intern_even_empty(text);
    }

    std::string_view operator[](Symbol symbol) const {
        if (symbol < given_count_) {
            return given_[symbol];
        }
        const std::lock_guard lock(mutex_);
        return made_[symbol - given_count_];
    }

private:
    Symbols given_;
    Symbol given_count_;
    Symbols made_;
    mutable std::mutex mutex_;
};

} // namespace sanwise::rules
