// Text as it must be written in XML and HTML.
#pragma once

#include <string>
#include <string_view>

namespace sanwise::cli {

/// Fit for an element or a quoted attribute, and `printable`.
std::string xml_escaped(std::string_view text);

} // namespace sanwise::cli
