#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <unistd.h>

#include <array>

namespace sanwise::cli {
namespace {

std::string_view setting(const char* variable) {
    const char* value = std::getenv(variable);
    return value == nullptr ? "" : value;
}

// A line that starts with `before` and `marked` has the latter shown in `style`.
struct Highlight {
    const char* before;
    const char* marked;
    const char* style;
};

constexpr auto bold = "1";
constexpr auto bold_red = "1;31";
constexpr auto bold_green = "1;32";
constexpr auto bold_yellow = "1;33";
constexpr auto bold_cyan = "1;36";
constexpr auto green = "32";
constexpr auto cyan = "36";

// `watch` starts a line with the time and the event.
constexpr auto event = R"((?:\d[^\[\n]* )?)";

constexpr auto highlights = std::to_array<Highlight>({
    {R"((?:error|warning|note)\[[^\]\n]*\]: )", ".*", bold},
    {event, R"(error\[[^\]\n]*\])", bold_red},
    {event, R"(warning\[[^\]\n]*\])", bold_yellow},
    {event, R"(note\[[^\]\n]*\])", bold_cyan},
    {" +", R"((?:-->|\d+ \|))", cyan},
    {" +", "fix:", green},
    {"  (?:login|zone|route|masking|multipath) +", R"(no\b)", bold_red},
    {"", "(?i:failed) ", bold_red},
    {"sanwise: ", "error:", bold_red},
    {"sanwise: ", "warning:", bold_yellow},
    {"sanwise: ", "note:", bold_cyan},
    {"Verdict: ", "unsafe$", bold_red},
    {"Verdict: ", "unknown$", bold_yellow},
    {"Verdict: ", "safe$", bold_green},
    {"", R"([1-9]\d* errors?\b)", bold_red},
    {"", "(?:Likely cause:|This has happened before:|This state |What happened to |Source:).*",
     bold},
    {"", "[A-Z].*:$", bold},
});

} // namespace

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0 && setting("TERM") != "dumb";
}

std::string coloured_for(std::FILE* stream, std::string text) {
    if (is_terminal(stream) && setting("NO_COLOR").empty()) {
        for (const auto& [before, marked, style] : highlights) {
            RE2::GlobalReplace(&text, fmt::format("(?m)^({})({})", before, marked),
                               fmt::format("\\1\033[{}m\\2\033[m", style));
        }
    }
    return text;
}

} // namespace sanwise::cli
