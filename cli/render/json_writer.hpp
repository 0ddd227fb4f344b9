// Writes JSON into a string, with one record a line where the caller asks for it.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace sanwise::cli {

class JsonWriter {
public:
    /// Growing a long text copies it, while room that stays unused costs nothing.
    explicit JsonWriter(std::size_t likely_size = 0) { text_.reserve(likely_size); }

    template <class Body>
    JsonWriter& object(const Body& body) {
        return nested('{', body, '}');
    }

    template <class Body>
    JsonWriter& array(const Body& body) {
        return nested('[', body, ']');
    }

    template <class Range>
    JsonWriter& texts(const Range& range) {
        return array([&] {
            for (const auto& text : range) {
                value(text);
            }
        });
    }

    /// An array with one object a line, each filled by `write(item)`.
    template <class Range, class Write>
    JsonWriter& records(const Range& range, const Write& write) {
        return array([&] {
            for (const auto& item : range) {
                line().object([&] { write(item); });
            }
        });
    }

    JsonWriter& key(std::string_view name);
    JsonWriter& value(std::string_view text);
    /// A number, `true`, `false` or `null`, already spelled out.
    JsonWriter& literal(std::string_view spelling);
    /// Starts the next value on a new line.
    JsonWriter& line();

    template <std::integral Value>
    JsonWriter& value(Value number) {
        if constexpr (std::same_as<Value, bool>) {
            return literal(number ? "true" : "false");
        } else {
            return literal(std::to_string(number));
        }
    }

    template <class Value>
    JsonWriter& field(std::string_view name, const Value& given) {
        return key(name).value(given);
    }

    std::string take() { return std::move(text_ += '\n'); }

private:
    template <class Body>
    JsonWriter& nested(char open, const Body& body, char close) {
        separate();
        text_ += open;
        needs_comma_ = false;
        ++depth_;
        body();
        --depth_;
        text_ += close;
        needs_comma_ = true;
        return *this;
    }

    void separate();

    std::string text_;
    int depth_ = 0;
    bool needs_comma_ = false;
};

} // namespace sanwise::cli
