// What is said of recurrences and of what was stored, in the terminal and on pages.
#pragma once

#include "engine/monitoring/record.hpp"

namespace sanwise::cli {

/// The recognition's reason, as a sentence.
std::string verdict_words(const engine::Recognition& recognition);
/// "3 times, from 2026-01-04 to 2026-03-14".
std::string how_often(const engine::SymptomMatch& match);
/// "then flash1, now flash2"; empty if it is the same component.
std::string where_else(const engine::SymptomMatch& match);
/// "0.6 to 12 ms", or "not measured".
std::string course_words(const engine::Course& course);
/// The metric's name, and the one that it had then if that is another.
std::string likeness_name(const engine::Likeness& likeness);

std::vector<std::string> describe_saved(const engine::SavedStates& saved);

/// For the end of a diagnosis; empty if no symptom is stored.
std::string matches_text(const engine::Recognition& recognition);

std::string render_text(const engine::Recall& result);
std::string render_text(const engine::Recording& result);
std::string render_text(const engine::SavedStates& saved);

std::string render_json(const engine::Recall& result);
std::string render_json(const engine::Recording& result);
std::string render_json(const engine::States& result, const engine::SavedStates& saved);

} // namespace sanwise::cli
