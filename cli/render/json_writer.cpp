#include "cli/render/json_writer.hpp"

#include "support/files.hpp"

#include <fmt/core.h>

#include <array>

namespace sanwise::cli {
namespace {

// JSON allows DEL and the controls after it as they are, but it is often shown in a terminal.
void append_escaped(std::string& json, const std::string& utf8) {
    for (std::size_t i = 0; i < utf8.size(); ++i) {
        const char c = utf8[i];
        const auto byte = static_cast<unsigned char>(c);
        if (c == '"' || c == '\\' || c == '\n') {
            json += '\\';
            json += c == '\n' ? 'n' : c;
        } else if (byte < ' ' || byte == 0x7F) {
            json += fmt::format("\\u{:04x}", byte);
        } else if (byte == 0xC2 && static_cast<unsigned char>(utf8[i + 1]) < 0xA0) {
            json += fmt::format("\\u{:04x}", static_cast<unsigned char>(utf8[++i]));
        } else {
            json += c;
        }
    }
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
        append_escaped(text_, valid_utf8(text));
    }
    text_ += '"';
    return *this;
}

} // namespace sanwise::cli
