// One metric's name, as different exports spell it.
#pragma once

#include <sanwise/text.hpp>

namespace sanwise::engine {

constexpr char plain_letter(char letter) {
    return letter == ' ' || letter == '-' ? '_' : lower(letter);
}

/// `Write Ms`, `write-ms` and `write_ms` give the same.
inline std::string plain_spelling(std::string name) {
    std::ranges::transform(name, name.begin(), plain_letter);
    return name;
}

} // namespace sanwise::engine
