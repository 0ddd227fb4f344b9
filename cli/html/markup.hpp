// HTML and SVG, escaped by construction: tags come only from string literals, and any other text is
// escaped on its way in.
#pragma once

#include "cli/render/escape.hpp"

#include <fmt/core.h>

#include <string>

namespace sanwise::cli::html {

class Markup {
    template <class Value>
    using Filled = std::conditional_t<std::is_arithmetic_v<Value>, Value, std::string>;

public:
    /// Checked when it is compiled, so it cannot be a name from the input. Quote its attributes.
    template <class... Values>
    using Pattern = fmt::format_string<Filled<Values>...>;

    Markup() = default;

    /// The values are numbers, texts or other markup.
    template <class... Values>
    explicit Markup(Pattern<Values...> pattern, const Values&... values) {
        add<Values...>(pattern, values...);
    }

    template <class... Values>
    Markup& add(Pattern<Values...> pattern, const Values&... values) {
        fmt::format_to(std::back_inserter(html_), pattern, filled(values)...);
        return *this;
    }

    Markup& operator+=(const Markup& more) {
        html_ += more.html_;
        return *this;
    }

    [[nodiscard]] bool empty() const { return html_.empty(); }
    [[nodiscard]] const std::string& html() const { return html_; }

private:
    template <class Value>
    static Filled<Value> filled(const Value& value) {
        if constexpr (std::is_arithmetic_v<Value>) {
            return value;
        } else if constexpr (std::is_same_v<Value, Markup>) {
            return value.html_;
        } else {
            return xml_escaped(value);
        }
    }

    std::string html_;
};

} // namespace sanwise::cli::html
