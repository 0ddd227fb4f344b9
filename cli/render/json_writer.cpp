#include "cli/render/json_writer.hpp"

#include "support/files.hpp"

#include <sanwise/controls.hpp>

#include <fmt/core.h>

#include <array>

namespace sanwise::cli {
namespace {

void append_escaped(std::string& json, std::string_view text) {
    std::string escaped;
    for (const char c : valid_utf8(text)) {
        if (c == '"' || c == '\\' || c == '\n') {
            escaped += '\\';
            escaped += c == '\n' ? 'n' : c;
        } else if (static_cast<unsigned char>(c) < ' ' || c == '\x7F') {
            escaped += fmt::format("\\u{:04x}", static_cast<int>(c));
        } else {
            escaped += c;
        }
    }
    json += escape_high_controls(escaped);
}

// One look-up a byte and no branch, since findings are mostly such text.
bool is_plain(std::string_view text) {
    static constexpr auto special = [] {
        std::array<std::uint8_t, 256> table{};
        for (unsigned byte = 0; byte < table.size(); ++byte) {
            table[byte] = byte < ' ' || byte >= 0x7F || byte == '"' || byte == '\\' ? 1 : 0;
        }
        return table;
    }();
    unsigned found = 0;
    for (const char c : text) {
        found |= special[static_cast<unsigned char>(c)];
    }
    return found == 0;
}

} // namespace

void JsonWriter::separate() {
    if (needs_comma_) {
        text_ += ',';
    }
    needs_comma_ = true;
}

JsonWriter& JsonWriter::line() {
    separate();
    text_ += '\n';
    needs_comma_ = false;
    return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
    if (depth_ == 1) {
        line();
    }
    value(name);
    text_ += ':';
    needs_comma_ = false;
    return *this;
}

JsonWriter& JsonWriter::literal(std::string_view spelling) {
    separate();
    text_ += spelling;
    return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
    separate();
    text_ += '"';
    if (is_plain(text)) {
        text_ += text;
    } else {
        append_escaped(text_, text);
    }
    text_ += '"';
    return *this;
}

} // namespace sanwise::cli
