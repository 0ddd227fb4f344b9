// What only a terminal gets.
#pragma once

#include <cstdio>
#include <string>

namespace sanwise::cli {

/// Whether the stream is a terminal that understands escape sequences.
bool is_terminal(std::FILE* stream);

/// Text for people, in colour if the stream is a terminal and NO_COLOR is not set. Colour is added
/// to the finished text, so renderers know nothing of it and `printable` admits no escape at all.
std::string coloured_for(std::FILE* stream, std::string text);

} // namespace sanwise::cli
