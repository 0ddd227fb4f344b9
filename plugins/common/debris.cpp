#include "common/debris.hpp"

#include "common/pattern.hpp"

#include <sanwise/text.hpp>

#include <array>

namespace sanwise {

bool needs_repair(std::string_view line) {
    // Every byte of every log passes here, so this is a table and has no early exit.
    static constexpr auto is_odd = [] {
        std::array<std::uint8_t, 256> odd{};
        for (std::size_t c = 0; c < odd.size(); ++c) {
            odd[c] = (c < ' ' && c != '\t') || c == 0x7f || c == 0xc2 ? 1 : 0;
        }
        return odd;
    }();
    unsigned found = 0;
#pragma GCC unroll 8
    for (const char c : line) {
        found |= is_odd[static_cast<unsigned char>(c)];
    }
    // A rule of dashes would start a search at each.
    return found != 0 || (contains(line, "More") && contains(line, "--More")) ||
           contains(line, "<CR>");
}

std::string repair(std::string_view raw) {
    static const Pattern escapes{R"(\x1b(\[[0-9;?]*[ -/]*[@-~]|\][^\x07]*\x07|[()][A-Z0-9]|.))"};
    static const Pattern pager{
        R"((--More--(\(\w+ ?\d*%?\))?|Type <CR>[^:]*to continue, Q<CR> to stop:)( ?\x08+ +\x08+| ?\x08+)?)"};
    static const Pattern hard_space{"\u00A0"};
    std::string text(raw);
    RE2::GlobalReplace(&text, *escapes, "");
    RE2::GlobalReplace(&text, *pager, "");
    RE2::GlobalReplace(&text, *hard_space, " ");
    std::string kept;
    for (const char c : text) {
        if (c == '\b' || c == '\x7f') {
            kept.resize(kept.empty() ? 0 : kept.size() - 1);
        } else if (c < 0 || c >= ' ' || c == '\t') {
            kept += c;
        }
    }
    return kept;
}

} // namespace sanwise
