// Interned strings: equal texts share one number.
#pragma once

#include <sanwise/cell.hpp>

#include <memory>
#include <memory_resource>
#include <span>
#include <vector>

namespace sanwise {

/// A copy shares the pool, so that two snapshots can be compared by their cells.
class Symbols {
public:
    /// The empty text is `missing`.
    Symbol intern(std::string_view text);
    void intern(std::span<const sanwise_text> texts, Symbol* symbols);
    /// For a rule's literal "", which is a value and not a gap.
    Symbol intern_even_empty(std::string_view text);

    /// `missing` if the pool lacks it.
    [[nodiscard]] Symbol find(std::string_view text) const;

    /// Valid as long as the pool.
    std::string_view operator[](Symbol symbol) const {
        return symbol < size() ? pool_->texts[symbol] : std::string_view{};
    }

    [[nodiscard]] std::size_t size() const { return pool_->texts.size(); }

private:
    struct Slot {
        std::uint32_t hash = 0;
        Symbol symbol = missing;
    };

    void make_room(std::size_t more);
    /// Where the text is, or belongs.
    [[nodiscard]] Slot& slot_for(std::string_view text, std::uint32_t hash) const;
    Symbol insert(std::string_view text, std::uint32_t hash);

    // Its own open addressing, because no library map lets a batch prefetch its slots.
    struct Pool {
        std::vector<Slot> slots = std::vector<Slot>(1024);
        std::vector<std::string_view> texts;
        std::pmr::monotonic_buffer_resource arena;
    };

    std::shared_ptr<Pool> pool_ = std::make_shared<Pool>();
};

} // namespace sanwise
