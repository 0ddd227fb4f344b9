#include "tables/symbols.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>

namespace sanwise {
namespace {

std::uint32_t hash_of(std::string_view text) {
    return static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size()));
}

} // namespace

Symbol Symbols::intern(std::string_view text) {
    return text.empty() ? missing : intern_even_empty(text);
}

Symbol Symbols::intern_even_empty(std::string_view text) {
    make_room(1);
    return insert(text, hash_of(text));
}

void Symbols::intern(std::span<const sanwise_text> texts, Symbol* symbols) {
    make_room(texts.size());
    std::array<std::uint32_t, 32> hashes{};
    for (std::size_t start = 0; start < texts.size(); start += hashes.size()) {
        const auto count = std::min(hashes.size(), texts.size() - start);
        for (std::size_t i = 0; i < count; ++i) {
            hashes[i] = hash_of(from_abi(texts[start + i]));
            __builtin_prefetch(&pool_->slots[hashes[i] & (pool_->slots.size() - 1)]);
        }
        for (std::size_t i = 0; i < count; ++i) {
            const auto text = from_abi(texts[start + i]);
            symbols[start + i] = text.empty() ? missing : insert(text, hashes[i]);
        }
    }
}

void Symbols::make_room(std::size_t more) {
    const auto needed = (pool_->texts.size() + more) * 2;
    if (needed <= pool_->slots.size()) {
        return;
    }
    std::vector<Slot> larger(std::bit_ceil(needed));
    const auto mask = larger.size() - 1;
    for (const Slot slot : pool_->slots) {
        if (slot.symbol != missing) {
            auto at = slot.hash & mask;
            while (larger[at].symbol != missing) {
                at = (at + 1) & mask;
            }
            larger[at] = slot;
        }
    }
    pool_->slots = std::move(larger);
}

Symbol Symbols::find(std::string_view text) const {
    return slot_for(text, hash_of(text)).symbol;
}

inline Symbols::Slot& Symbols::slot_for(std::string_view text, std::uint32_t hash) const {
    const auto mask = pool_->slots.size() - 1;
    for (auto at = hash & mask;; at = (at + 1) & mask) {
        Slot& slot = pool_->slots[at];
        if (slot.symbol == missing || (slot.hash == hash && pool_->texts[slot.symbol] == text)) {
            return slot;
        }
    }
}

inline Symbol Symbols::insert(std::string_view text, std::uint32_t hash) {
    Slot& slot = slot_for(text, hash);
    if (slot.symbol == missing) {
        auto* copy = static_cast<char*>(pool_->arena.allocate(text.size(), 1));
        std::copy(text.begin(), text.end(), copy);
        slot = {hash, static_cast<Symbol>(pool_->texts.size())};
        pool_->texts.emplace_back(copy, text.size());
    }
    return slot.symbol;
}

} // namespace sanwise
