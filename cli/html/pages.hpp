// `--format html`: each result as one page.
#pragma once

#include <string>
#include <vector>

namespace sanwise::engine {
struct Diagnosis;
struct Learned;
struct Recall;
struct States;
struct TopSymptoms;
} // namespace sanwise::engine

namespace sanwise::cli {

struct Report;

std::string render_html(const Report& report);
std::string render_html(const engine::Diagnosis& result, std::size_t top);
/// `saved` says what was stored of them, if anything.
std::string render_html(const engine::States& result, const std::vector<std::string>& saved);
std::string render_html(const engine::Recall& result);
std::string render_html(const engine::Learned& learned);
/// `filters` says which incidents count, if not all do.
std::string render_html(const engine::TopSymptoms& top, std::string_view filters);

} // namespace sanwise::cli
