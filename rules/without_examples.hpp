// Most of a shipped pack is examples, and parsing them would be a fifth of a small check.
#pragma once

#include <string>
#include <string_view>

namespace sanwise::rules {

/// The pack with the lines of its examples and fixtures left empty. It goes by the layout of the
/// shipped packs and not by all of TOML, so it is not for a user's file.
std::string without_examples(std::string_view pack);

} // namespace sanwise::rules
