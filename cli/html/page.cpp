#include "cli/html/page.hpp"

#include "cli/html/assets.hpp"

#include <cmath>

namespace sanwise::cli::html {
namespace {

Markup headline_of(const Headline& headline) {
    Markup figures;
    for (const auto& [value, label, tone] : headline.figures) {
        figures.add(R"(<li class="{}"><b>{}</b> {}</li>)", value == "0" ? "plain" : tone, value,
                    label);
    }
    return Markup(R"(<header class="headline {}"><p class="subject">{}</p><h1>{}</h1>{})"
                  R"(<ul class="figures">{}</ul></header>)",
                  headline.tone, headline.subject, headline.title, headline.detail, figures);
}

} // namespace

void Page::add(std::string_view title, const Markup& body, std::string_view lead) {
    if (body.empty()) {
        return;
    }
    const auto id = join(split(lower(title)), "-");
    links_.add(R"(<a href="#{}">{}</a>)", id, title);
    sections_.add("\n<section id=\"{}\"><h2>{}</h2>", id, title);
    if (!lead.empty()) {
        sections_.add(R"(<p class="lead">{}</p>)", prose(lead));
    }
    sections_ += body;
    sections_.add("</section>");
}

std::string Page::finish() const {
    const Markup head(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '{}'; script-src '{}'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{} · {} · Sanwise</title>
)",
                      page_css.digest, page_js.digest, headline_.title, headline_.subject);
    const Markup top(R"(</head><body>
<nav aria-label="Report"><div><b>Sanwise</b><span class="links">{}</span>
<input id="search" class="control" type="search" placeholder="Search  /" aria-label="Search the report" aria-keyshortcuts="/">
<button id="theme" class="control" type="button">Dark</button></div></nav>
<main>{}<p id="status" role="status"></p>)",
                     links_, headline_of(headline_));
    return fmt::format("{}<style>{}</style>\n<script>{}</script>\n{}{}\n</main><footer>Sanwise "
                       "{}</footer></body></html>\n",
                       head.html(), page_css.text, page_js.text, top.html(), sections_.html(),
                       SANWISE_VERSION);
}

Markup table(const Markup& headings, const Markup& rows) {
    return rows.empty()
               ? rows
               : Markup(
                     R"(<div class="list card"><div class="scroll"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div></div>)",
                     headings, rows);
}

Markup bullets(const std::vector<std::string>& sentences) {
    Markup items;
    for (std::size_t i = 0; i < sentences.size(); ++i) {
        items.add(R"(<li class="{}">{}</li>)", item_class(i), prose(sentences[i]));
    }
    return items.empty()
               ? items
               : Markup(R"(<div class="list card"><ul class="rows">{}</ul></div>)", items);
}

Markup badge(std::string_view tone, std::string_view text) {
    return Markup(R"(<span class="badge {}">{}</span> )", tone, text);
}

Markup term(std::string_view name, const Markup& meaning) {
    return meaning.empty() ? meaning : Markup("<dt>{}</dt> <dd>{}</dd> ", name, meaning);
}

Markup prose(std::string_view text) {
    Markup markup;
    while (std::ranges::count(text, '`') > 1) {
        const auto open = text.find('`');
        const auto close = text.find('`', open + 1);
        markup.add("{}<code>{}</code>", text.substr(0, open),
                   text.substr(open + 1, close - open - 1));
        text.remove_prefix(close + 1);
    }
    return markup.add("{}", text);
}

std::string sentence(std::string_view text) {
    std::string result(text);
    if (!result.empty() && is_letter(result[0])) {
        result[0] = static_cast<char>(std::toupper(result[0]));
    }
    return text.empty() || text.ends_with('.') ? result : result + '.';
}

Markup bar(double share) {
    return Markup(
        R"(<svg class="bar" width="80" height="6" aria-hidden="true"><rect width="80" height="6"/><rect width="{:.0f}" height="6"/></svg>)",
        std::isfinite(share) ? 80 * std::clamp(share, 0.0, 1.0) : 0);
}

std::string shortened(std::string_view name, std::size_t most) {
    std::vector<std::size_t> starts;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (characters(name.substr(i, 1)) == 1) {
            starts.push_back(i);
        }
    }
    return starts.size() <= most ? std::string(name)
                                 : fmt::format("{}…{}", name.substr(0, starts[(most - 1) / 2]),
                                               name.substr(starts[starts.size() - most / 2]));
}

} // namespace sanwise::cli::html
