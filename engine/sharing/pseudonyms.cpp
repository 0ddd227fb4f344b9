#include "engine/sharing/pseudonyms.hpp"

#include "knowledge-base/encoding.hpp"

#include <sanwise/text.hpp>

#include <re2/re2.h>

namespace sanwise::engine {
namespace {

struct Shapes {
    // Words with what joins them inside a name. Every other character is punctuation.
    RE2 token{R"(([\pL\pM\pN]+(?:[-_.@]+[\pL\pM\pN]+)*))"};
    RE2 part{R"(([\pL\pM\pN]+))"};
    // A number belongs to the word before it, which makes `web_01` a name.
    RE2 metric_word{R"((name-[0-9a-f]{8}|[\pL\pM\pN]+(?:[-_.]\d+\b|[-_.]0\d+)?))"};
    RE2 hump{R"(([A-Z]?[a-z]+|[A-Z]+))"};
    RE2 wwn{R"(((?i)[0-9a-f]{2}(?:[-: .][0-9a-f]{2}){5,}|[0-9a-f]{12,}))"};
    // WWNs, MAC, IPv4 and IPv6 addresses, URLs, mail addresses and domain names.
    RE2 address{"(" + wwn.pattern() +
                R"(|(?i)\d{1,3}(?:\.\d{1,3}){3}|(?:[0-9a-f]{1,4}:){3,}[0-9a-f:]+)"
                R"(|[0-9a-f]{1,4}(?::[0-9a-f]{1,4})*::[0-9a-f:]*|\w+://\S+|[\w.-]+@[\w.-]*\w)"
                R"(|(?:[\w-]+\.)+(?:com|net|org|edu|gov|local|internal|corp|lan)\b))"};
    // A count, a date, a firmware level, or a number with its unit.
    RE2 quantity{
        R"(\d{1,5}|\d{4}-\d\d-\d\d|v?\d{1,4}(?:\.\d{1,3}){1,2}[a-z]?)"
        R"(|(?i)\d{1,4}(?:\.\d+)?(?:[kmgt](?:i?b|bit|bps|fc)?|[mun]?s|min|[hdx]|st|nd|rd|th))"};
    // The `r` of `r_await`; `p99` and `latency_99` are percentiles.
    RE2 abbreviation{R"([A-Za-z]|(?:[pP]|lat_|latency_)(?:50|75|9\d{1,2}))"};
    RE2 port_number{R"(\d{1,4})"};
    RE2 pseudonym{R"(name-[0-9a-f]{8})"};
};

const Shapes& shapes() {
    static const Shapes compiled;
    return compiled;
}

// Each match is the pattern's first group.
std::vector<std::string_view> matches_in(std::string_view text, const RE2& pattern) {
    std::vector<std::string_view> matches;
    re2::StringPiece rest(text.data(), text.size());
    for (re2::StringPiece match; RE2::FindAndConsume(&rest, pattern, &match);) {
        matches.emplace_back(match.data(), match.size());
    }
    return matches;
}

bool has_shape(std::string_view text, const RE2& pattern) {
    return RE2::FullMatch({text.data(), text.size()}, pattern);
}

// Passes the matches through one function, and what lies between them through another.
template <class Match, class Between>
std::string rewritten(std::string_view text, const RE2& pattern, const Match& of_match,
                      const Between& of_rest) {
    std::string result;
    const char* done = text.data();
    for (const auto match : matches_in(text, pattern)) {
        result.append(of_rest(std::string_view(done, match.data()))).append(of_match(match));
        done = match.data() + match.size();
    }
    return result.append(of_rest(std::string_view(done, text.data() + text.size())));
}

std::string_view unchanged(std::string_view text) {
    return text;
}

} // namespace

void Pseudonyms::add_vocabulary(std::string_view words) {
    for (const auto line : split(words, "\r\n")) {
        for (const auto word : split(line.substr(0, line.find('#')))) {
            vocabulary_.insert(kb::folded(word));
        }
    }
}

void Pseudonyms::add_name(std::string_view name) {
    for (const auto token : matches_in(name, shapes().token)) {
        // A host is also called by the first label of its name.
        for (const auto spelling : {token, token.substr(0, token.find('.'))}) {
            if (spelling.size() > 1 && !has_shape(spelling, shapes().port_number)) {
                names_.insert(kb::folded(spelling));
            }
        }
    }
}

std::string Pseudonyms::pseudonym(std::string_view name) const {
    constexpr std::size_t digits = 8;
    return has_shape(name, shapes().pseudonym)
               ? std::string(name)
               : "name-" + digest_(kb::folded(name)).substr(0, digits);
}

std::string Pseudonyms::replace_word(std::string_view word) {
    if (const auto folded = kb::folded(word);
        !names_.contains(folded) && !has_shape(word, shapes().pseudonym)) {
        unlisted_.insert(folded);
    }
    return pseudonym(word);
}

// A short stem would make words of names: `ares` is no form of `are`.
bool Pseudonyms::is_listed(const std::string& word) const {
    constexpr std::size_t shortest_stem = 4;
    const auto is_stem = [&](const std::string& stem) {
        return stem.size() >= shortest_stem && vocabulary_.contains(stem);
    };
    const auto is_form_in = [&](std::string_view ending) {
        if (!word.ends_with(ending) || word.size() <= ending.size() + 1) {
            return false;
        }
        const auto stem = word.substr(0, word.size() - ending.size());
        const auto shorter = stem.substr(0, stem.size() - 1);
        const bool alters_stem = ending != "s" && ending != "ly";
        return is_stem(stem) ||
               (alters_stem &&
                (is_stem(stem + "e") || (stem.back() == 'i' && is_stem(shorter + "y")) ||
                 (stem.back() == shorter.back() && is_stem(shorter))));
    };
    return vocabulary_.contains(word) ||
           std::ranges::any_of(std::array{"s", "es", "ed", "ing", "er", "ers", "ly"}, is_form_in);
}

bool Pseudonyms::is_ordinary(std::string_view word) const {
    const auto folded = kb::folded(word);
    return !names_.contains(folded) && (is_listed(folded) || has_shape(word, shapes().quantity));
}

bool Pseudonyms::is_metric_word(std::string_view word) const {
    const auto is_plain = [&](std::string_view each) {
        return is_ordinary(each) ||
               (has_shape(each, shapes().abbreviation) && !names_.contains(lower(each)));
    };
    const auto humps = matches_in(word, shapes().hump);
    return is_plain(word) || (join(humps, "") == word && !names_.contains(lower(word)) &&
                              std::ranges::all_of(humps, is_plain));
}

// A name can be several parts of a token, as `db_east` is of `db_east_load`.
std::vector<std::string_view> Pseudonyms::names_within(std::string_view token) const {
    constexpr std::size_t most_parts = 8;
    const auto parts = matches_in(token, shapes().part);
    std::vector<std::string_view> found;
    for (std::size_t first = 0; first < parts.size(); ++first) {
        for (std::size_t end = std::min(parts.size(), first + most_parts); end > first; --end) {
            const std::string_view span(parts[first].begin(), parts[end - 1].end());
            if (names_.contains(kb::folded(span))) {
                found.push_back(span);
                first = end - 1;
                break;
            }
        }
    }
    return found;
}

std::string Pseudonyms::of_name(std::string_view name) const {
    const auto replace = [&](std::string_view each) { return pseudonym(each); };
    return rewritten(name, shapes().wwn, replace, [&](std::string_view rest) {
        const auto of_token = [&](std::string_view token) {
            const bool is_port =
                token.data() != name.data() && has_shape(token, shapes().port_number);
            return is_port ? std::string(token) : pseudonym(token);
        };
        return rewritten(rest, shapes().token, of_token, unchanged);
    });
}

std::string Pseudonyms::of_text(std::string_view text, const Rewrite& of_token) const {
    return rewritten(
        text, shapes().address, [&](std::string_view address) { return pseudonym(address); },
        [&](std::string_view rest) {
            return rewritten(rest, shapes().token, of_token, unchanged);
        });
}

std::string Pseudonyms::of_prose(std::string_view text) {
    return of_text(text, [&](std::string_view token) {
        // Such as `write_ms`, once it is known to be a metric without a name in it.
        const bool is_metric =
            metrics_.contains(std::string(token)) && metrics_.at(std::string(token)) == token;
        // Such as `slow-drain`; but `backup-server` could be a host, and so goes if it is known.
        const bool is_compound =
            names_within(token).empty() && std::ranges::all_of(split(token, "-"), [&](auto part) {
                return is_listed(kb::folded(part));
            });
        return is_metric || is_compound || is_ordinary(token) ? std::string(token)
                                                              : replace_word(token);
    });
}

const std::string& Pseudonyms::of_metric(const std::string& metric) {
    const auto of_word = [&](std::string_view word) {
        return is_metric_word(word) ? std::string(word) : replace_word(word);
    };
    const auto of_token = [&](std::string_view token) {
        std::string result;
        const char* done = token.data();
        for (const auto name : names_within(token)) {
            result += rewritten({done, name.data()}, shapes().metric_word, of_word, unchanged);
            result += pseudonym(name);
            done = name.end();
        }
        return result + rewritten({done, token.end()}, shapes().metric_word, of_word, unchanged);
    };
    const auto [entry, is_new] = metrics_.try_emplace(metric);
    if (is_new) {
        entry->second = of_text(metric, of_token);
    }
    return entry->second;
}

bool Pseudonyms::mentions_name(std::string_view text) const {
    return !matches_in(text, shapes().wwn).empty() ||
           std::ranges::any_of(matches_in(text, shapes().token), [&](std::string_view token) {
               return !names_within(token).empty();
           });
}

} // namespace sanwise::engine
