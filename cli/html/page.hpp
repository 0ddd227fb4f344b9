// The frame of every page, and the pieces that pages share. page.js says what the classes `list`,
// `item` and `extra` do.
#pragma once

#include "cli/html/markup.hpp"

#include <sanwise/text.hpp>

#include <span>

namespace sanwise::cli::html {

using Texts = std::vector<std::string>;

struct Figure {
    std::string value;
    std::string label;
    std::string_view tone;
};

/// What a reader sees first. A tone is a severity, "good", "unknown" or empty.
struct Headline {
    std::string subject;
    std::string_view tone;
    std::string title;
    Markup detail;
    std::vector<Figure> figures;
};

class Page {
public:
    explicit Page(Headline headline) : headline_(std::move(headline)) {}

    /// Does nothing if the body is empty.
    void add(std::string_view title, const Markup& body, std::string_view lead = {});
    /// One file that needs and loads nothing else.
    [[nodiscard]] std::string finish() const;

private:
    Headline headline_;
    Markup links_;
    Markup sections_;
};

/// The class of a list's item, of which the first `shown` are seen before the reader asks for more.
constexpr std::string_view item_class(std::size_t index, std::size_t shown = 10) {
    return index < shown ? "item" : "item extra";
}

/// A list whose items are table rows, or nothing if there are none.
Markup table(const Markup& headings, const Markup& rows);
Markup bullets(const std::vector<std::string>& sentences);
Markup badge(std::string_view tone, std::string_view text);
/// An entry of a `dl`, or nothing if it has no meaning.
Markup term(std::string_view name, const Markup& meaning);
/// With what stands between backquotes as code.
Markup prose(std::string_view text);
/// With a capital and a full stop.
std::string sentence(std::string_view text);
/// A bar whose length is a share from 0 to 1.
Markup bar(double share);
/// At most `most` characters, without the middle if need be.
std::string shortened(std::string_view name, std::size_t most);

/// The first few, and the rest on request.
template <class Range>
Markup names(const Range& range, std::size_t shown = 8) {
    const std::vector<std::string_view> all(std::begin(range), std::end(range));
    if (all.size() <= shown + 1) {
        return Markup("{}", join(all));
    }
    return Markup(R"({} <details class="rest"><summary>and {} more</summary> {}</details>)",
                  join(std::span(all).first(shown)), all.size() - shown,
                  join(std::span(all).subspan(shown)));
}

} // namespace sanwise::cli::html
