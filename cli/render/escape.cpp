#include "cli/render/escape.hpp"

#include "cli/output.hpp"

namespace sanwise::cli {

std::string xml_escaped(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    for (const char c : printable(text)) {
        switch (c) {
        case '<': result += "&lt;"; break;
        case '>': result += "&gt;"; break;
        case '&': result += "&amp;"; break;
        case '"': result += "&quot;"; break;
        case '\n': result += "&#10;"; break;
        default: result += c;
        }
    }
    return result;
}

} // namespace sanwise::cli
