// The rows that answer the user's SQL.
#pragma once

#include "knowledge-base/query.hpp"

namespace sanwise::cli {

std::string render_answer_text(const kb::Answer& answer);
std::string render_answer_json(const kb::Answer& answer);
std::string render_answer_csv(const kb::Answer& answer);

} // namespace sanwise::cli
