// U+0080 to U+009F. JSON and TOML allow them as they are, but a terminal may obey them.
#pragma once

#include <string>
#include <string_view>

namespace sanwise {

/// Where the next one starts in UTF-8 text, or npos.
constexpr std::size_t find_high_control(std::string_view text) {
    auto at = text.find('\xC2');
    while (at < text.size() && (at + 1 == text.size() || (text[at + 1] & 0xE0) != 0x80)) {
        at = text.find('\xC2', at + 1);
    }
    return at;
}

/// With `\u00XX` for each.
inline std::string escape_high_controls(std::string_view text) {
    std::string escaped;
    for (auto at = find_high_control(text); at < text.size(); at = find_high_control(text)) {
        const auto code = static_cast<unsigned char>(text[at + 1]);
        escaped.append(text.substr(0, at)).append(code < 0x90 ? "\\u008" : "\\u009");
        escaped += "0123456789abcdef"[code % 16];
        text.remove_prefix(at + 2);
    }
    return escaped.append(text);
}

} // namespace sanwise
