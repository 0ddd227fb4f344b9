// Where in its file a piece of text stands.
#pragma once

#include <sanwise/plugin.hpp>
#include <sanwise/text.hpp>

namespace sanwise {

struct PlacedLine {
    std::string_view text; // keeps its indentation, and no trailing space
    Place place;
};

/// The lines that are not blank, whether they end in LF, CR LF or CR.
inline std::vector<PlacedLine> lines(const File& file) {
    std::vector<PlacedLine> found;
    const char ending = line_end(file.content);
    std::uint32_t number = 1;
    for (std::size_t start = 0; start < file.content.size(); ++number) {
        const auto end = std::min(file.content.find(ending, start), file.content.size());
        const auto line = file.content.substr(start, end - start);
        if (const auto last = line.find_last_not_of(" \t\r\f\v"); last != std::string_view::npos) {
            found.push_back({line.substr(0, last + 1), file.at(number)});
        }
        start = end + 1;
    }
    return found;
}

/// Turns the offsets that a JSON or XML parser gives into places.
class Places {
public:
    explicit Places(const File& file) : file_(file.symbol) {
        const char ending = line_end(file.content);
        for (auto at = file.content.find(ending); at != std::string_view::npos;
             at = file.content.find(ending, at + 1)) {
            ends_.push_back(at);
        }
    }

    [[nodiscard]] Place at(std::size_t offset) const {
        const auto before = std::lower_bound(ends_.begin(), ends_.end(), offset) - ends_.begin();
        return {file_, static_cast<std::uint32_t>(before + 1)};
    }

private:
    Symbol file_;
    std::vector<std::size_t> ends_;
};

} // namespace sanwise
