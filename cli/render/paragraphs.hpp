// The pieces of text for people: wrapped lines and quotes from the input.
#pragma once

#include "kernel/inputs.hpp"

#include <map>

namespace sanwise::cli {

/// Breaks at spaces; later lines align with the end of `start`, or hang below a bare indent.
std::string wrapped(std::string_view start, std::string_view text);

/// With a space for each line feed, so that a name cannot start a line of its own.
std::string one_line(std::string text);

class SourceLines {
public:
    explicit SourceLines(const std::vector<InputFile>& files);

    /// The place, and under it its line if that can be shown. Empty without a file.
    std::string cite(std::string_view name, std::uint32_t number, std::size_t indent = 0);
    /// The line with single spaces; empty if it is unknown or too long to show.
    std::string quote(std::string_view name, std::uint32_t number);

private:
    struct Lines {
        std::string_view text;
        char end = 0; // of its lines, once one is asked for
        std::vector<std::size_t> starts{0};
    };

    std::string_view line(std::string_view name, std::uint32_t number);

    std::map<std::string_view, Lines> files_;
};

} // namespace sanwise::cli
