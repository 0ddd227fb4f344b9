#include "common/debris.hpp"

#include "common/pattern.hpp"

#include <sanwise/text.hpp>

namespace sanwise {

bool needs_repair(std::string_view line) {
    const auto is_odd = [](char c) {
        return (c >= 0 && c < ' ' && c != '\t') || c == '\x7f' || c == '\xc2';
    };
    return std::any_of(line.begin(), line.end(), is_odd) || contains(line, "--More") ||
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
