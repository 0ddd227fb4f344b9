// Text in a CSV file.
#pragma once

#include <string>

namespace sanwise::cli {

/// Quoted if need be, and never a formula to a spreadsheet.
std::string csv_cell(std::string_view given);

} // namespace sanwise::cli
