// An export as JSON is its TOML in another spelling, so there is one writer and one reader.
#include "engine/sharing/text.hpp"

#include <sanwise/generator.hpp>
#include <sanwise/text.hpp>

#include <fmt/core.h>
#include <simdjson.h>
#include <toml++/toml.h>

#include <sstream>

namespace sanwise::engine {
namespace {

void append_value(std::string& text, simdjson::dom::element element);

void append_entries(std::string& text, simdjson::dom::object object, std::string_view separator) {
    std::string_view before;
    for (const auto [key, value] : object) {
        text.append(std::exchange(before, separator)).append(toml_string(key)).append(" = ");
        append_value(text, value);
    }
}

void append_value(std::string& text, simdjson::dom::element element) {
    if (element.is_object()) {
        append_entries(text += "{ ", element, ", ");
        text += " }";
    } else if (element.is_array()) {
        text += "[\n";
        for (const auto item : simdjson::dom::array(element)) {
            append_value(text, item);
            text += ",\n";
        }
        text += "]";
    } else {
        text += element.is_string() ? toml_string(element) : simdjson::minify(element);
    }
}

} // namespace

std::string toml_to_json(std::string_view text) {
    const auto root = toml::parse(text);
    std::ostringstream json;
    json << toml::json_formatter(root) << '\n';
    return escape_high_controls(json.view());
}

std::string json_to_toml(const std::string& name, const std::string& text) {
    simdjson::dom::parser parser;
    simdjson::dom::object root;
    if (const auto error = parser.parse(text).get(root); error != simdjson::SUCCESS) {
        throw Error(fmt::format("{}: this is not JSON: {}", name, simdjson::error_message(error)));
    }
    std::string toml;
    append_entries(toml, root, "\n");
    return toml;
}

} // namespace sanwise::engine
