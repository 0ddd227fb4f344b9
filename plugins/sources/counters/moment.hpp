// The times that devices print: by `date` and `show clock`, and before each event.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sanwise::counters {

struct Moment {
    std::int64_t local = 0;    // seconds since 1970 on the device's own clock
    std::optional<int> offset; // seconds east of UTC

    [[nodiscard]] std::int64_t universal() const { return local - offset.value_or(0); }
    /// ISO 8601.
    [[nodiscard]] std::string text() const;
};

struct Stamp {
    std::optional<Moment> moment;
    std::string_view other; // the first word that is no part of a time
    int others = 0;
    bool names_zone = false; // even one whose offset is not known
};

/// Reads the words of a time in any order. Of two times, the later in the text counts.
Stamp read_stamp(std::string_view text);

/// The time that a line holds with nothing else. Logs have such lines too, so one that names no
/// zone counts only if the command above it may have asked for it.
std::optional<Moment> read_clock(std::string_view line, std::string_view command);

} // namespace sanwise::counters
