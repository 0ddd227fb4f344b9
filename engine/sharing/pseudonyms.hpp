// Takes names out of text. What is not known to be an ordinary word counts as a name.
#pragma once

#include "knowledge-base/file.hpp"

#include <set>
#include <unordered_map>
#include <unordered_set>

namespace sanwise::engine {

class Pseudonyms {
public:
    explicit Pseudonyms(kb::KeyedDigest digest) : digest_(std::move(digest)) {}

    /// These and their regular forms are ordinary words. A `#` begins a comment.
    void add_vocabulary(std::string_view words);
    /// It is replaced wherever it stands, even if it is spelled like an ordinary word.
    void add_name(std::string_view name);

    // A name has the same pseudonym in all three, and in every export of one knowledge base.

    /// A component, an entity's id or the like. Its `/`, `:` and port numbers stay.
    [[nodiscard]] std::string of_name(std::string_view name) const;
    [[nodiscard]] std::string of_prose(std::string_view text);
    /// Here `_`, `.` and capitals part words, and short abbreviations are usual. Add names first.
    const std::string& of_metric(const std::string& metric);

    /// Whether a name that was added, or a WWN, stands in the text.
    [[nodiscard]] bool mentions_name(std::string_view text) const;
    /// The words that were replaced only because the vocabulary lacks them.
    [[nodiscard]] const std::set<std::string>& unlisted() const { return unlisted_; }

private:
    using Rewrite = std::function<std::string(std::string_view)>;

    [[nodiscard]] std::string pseudonym(std::string_view name) const;
    [[nodiscard]] std::string of_text(std::string_view text, const Rewrite& of_token) const;
    [[nodiscard]] std::vector<std::string_view> names_within(std::string_view token) const;
    std::string replace_word(std::string_view word);
    [[nodiscard]] bool is_listed(const std::string& word) const;
    [[nodiscard]] bool is_ordinary(std::string_view word) const;
    [[nodiscard]] bool is_metric_word(std::string_view word) const;

    kb::KeyedDigest digest_;
    std::unordered_set<std::string> vocabulary_;
    std::unordered_set<std::string> names_;
    std::set<std::string> unlisted_;
    std::unordered_map<std::string, std::string> metrics_;
};

} // namespace sanwise::engine
