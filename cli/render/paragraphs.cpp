#include "cli/render/paragraphs.hpp"

#include "support/error.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {

constexpr std::size_t line_width = 100;

std::string wrapped(std::string_view start, std::string_view text) {
    const auto indent = start.size() + (trim(start).empty() ? 4 : 0);
    std::string result(start);
    std::size_t column = start.size();
    for (const auto word : split(text, " \n")) {
        if (column > start.size()) {
            const bool fits = column + 1 + characters(word) <= line_width;
            result += fits ? " " : "\n" + std::string(indent, ' ');
            column = fits ? column + 1 : indent;
        }
        result += word;
        column += characters(word);
    }
    return result + "\n";
}

std::string one_line(std::string text) {
    std::ranges::replace(text, '\n', ' ');
    return text;
}

SourceLines::SourceLines(const std::vector<InputFile>& files) {
    for (const InputFile& file : files) {
        // A database has rows, not lines.
        if (!contains(std::string_view(file.content).substr(0, line_width), {"\0", 1})) {
            files_[file.name].text = file.content;
        }
    }
}

std::string_view SourceLines::line(std::string_view name, std::uint32_t number) {
    const auto found = files_.find(name);
    if (found == files_.end() || number == 0) {
        return {};
    }
    auto& [text, end, starts] = found->second;
    end = end == 0 ? line_end(text) : end;
    while (starts.size() <= number && starts.back() <= text.size()) {
        starts.push_back(std::min(text.find(end, starts.back()), text.size()) + 1);
    }
    return number < starts.size()
               ? trim(text.substr(starts[number - 1], starts[number] - starts[number - 1]))
               : "";
}

std::string SourceLines::quote(std::string_view name, std::uint32_t number) {
    const auto text = line(name, number);
    return text.size() < 3 * line_width ? join(split(text, " \t\r"), " ") : "";
}

std::string SourceLines::cite(std::string_view name, std::uint32_t number, std::size_t indent) {
    auto text = name.empty() ? ""
                             : fmt::format("{:{}}--> {}\n", "", indent + 4,
                                           one_line(describe_place(name, number)));
    if (const auto quoted = quote(name, number); !quoted.empty()) {
        text += fmt::format("{:>{}} | {}\n", number, indent + 7, quoted);
    }
    return text;
}

} // namespace sanwise::cli
