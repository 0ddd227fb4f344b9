// World-wide names.
#pragma once

#include <sanwise/text.hpp>

#include <cstdint>

namespace sanwise {

inline constexpr std::size_t wwn_length = 23;

constexpr int hex_digit(char c) {
    if (is_digit(c)) {
        return c - '0';
    }
    return lower(c) >= 'a' && lower(c) <= 'f' ? lower(c) - 'a' + 10 : -1;
}

/// Sixteen hexadecimal digits in either case, with any of the usual separators or `0x`.
constexpr std::optional<std::uint64_t> parse_wwn(std::string_view text) {
    if (text.starts_with("0x") || text.starts_with("0X")) {
        text.remove_prefix(2);
    }
    std::uint64_t value = 0;
    int digits = 0;
    for (const char c : text) {
        if (const int digit = hex_digit(c); digit >= 0) {
            value = value << 4U | static_cast<unsigned>(digit);
            ++digits;
        } else if ((c != ':' && c != '-' && c != ' ' && c != '.') || digits % 2 != 0) {
            return std::nullopt;
        }
    }
    return digits == 16 ? std::optional(value) : std::nullopt;
}

inline std::string format_wwn(std::uint64_t value) {
    std::string text(wwn_length, ':');
    for (std::size_t digit = 0; digit < 16; ++digit) {
        text[digit + digit / 2] = "0123456789abcdef"[value >> (60 - 4 * digit) & 0xFU];
    }
    return text;
}

/// As Sanwise spells it, in lower case with colons; empty, which is unknown, if the text is no WWN.
inline std::string wwn(std::string_view text) {
    const auto value = parse_wwn(text);
    return value ? format_wwn(*value) : std::string();
}

} // namespace sanwise
