#include "tables/symbols.hpp"

#include "support/memory.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace sanwise {
namespace {

// Up to here, moving the slots costs more than their memory, so they grow fourfold.
constexpr std::size_t small_table = std::size_t{1} << 19U;

std::uint32_t hash_of(std::string_view text) {
    return static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size()));
}

template <class Word>
bool same_ends(const char* a, const char* b, std::size_t size) {
    const auto word = [](const char* at) {
        Word value;
        std::memcpy(&value, at, sizeof value);
        return value;
    };
    const auto last = size - sizeof(Word);
    return ((word(a) ^ word(b)) | (word(a + last) ^ word(b + last))) == 0;
}

// Most cells are short, and a call of memcmp would be a tenth of reading them.
inline bool same_text(std::string_view a, std::string_view b) {
    if (a.size() != b.size() || a.size() < 4 || a.size() > 16) {
        return a == b;
    }
    return a.size() < 8 ? same_ends<std::uint32_t>(a.data(), b.data(), a.size())
                        : same_ends<std::uint64_t>(a.data(), b.data(), a.size());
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
    std::array<std::uint32_t, 64> hashes{};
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
    const auto count = std::bit_ceil(needed < small_table ? 2 * needed : needed);
    std::vector<Slot> larger;
    larger.reserve(count);
    prefer_large_pages(larger.data(), count * sizeof(Slot));
    larger.resize(count);
    pool_->texts.reserve(count / 2);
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
        if (slot.symbol == missing ||
            (slot.hash == hash && same_text(pool_->texts[slot.symbol], text))) {
            return slot;
        }
    }
}

[[gnu::always_inline]] inline Symbol Symbols::insert(std::string_view text, std::uint32_t hash) {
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
