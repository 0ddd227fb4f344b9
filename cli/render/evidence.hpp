// A rule's evidence, as `learn` and `rules show` print it.
#pragma once

#include "cli/render/json_writer.hpp"
#include "knowledge-base/evidence.hpp"

namespace sanwise::cli {

inline constexpr std::string_view no_rule_learned =
    "No rule was learned: there is too little evidence for any. A rule needs reports from several "
    "sites whose hosts have something in common that the other hosts lack.";

/// The lines of a learned rule's TOML that say what it flags.
std::vector<std::string_view> condition_lines(std::string_view toml);

/// "12 reports of "link resets" from 9 sites".
std::string explained_text(const kb::Evidence& evidence);
std::string held_out_text(const kb::Evidence::HeldOut& held_out);
std::string render_evidence_text(const kb::Evidence& evidence);

/// Writes the fields of an object.
void write_evidence(JsonWriter& json, const kb::Evidence& evidence);

/// The first few, and how many more there are.
std::string first_few(const std::vector<std::string>& items, std::size_t most);

} // namespace sanwise::cli
