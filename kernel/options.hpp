// The options that a manifest declares, and the values that a caller gives them.
#pragma once

#include <sanwise/cell.hpp>

#include <limits>
#include <span>
#include <string>
#include <vector>

namespace sanwise {

class TomlTable;

struct Option {
    enum class Type : std::uint8_t { flag, count, number, text };

    std::string name;
    std::string description;
    Type type = Type::text;
    std::vector<std::string> choices; // if any, a text must be one of them
    std::string text;
    double number = 0;
    std::string default_text;
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();

    /// "true or false", "a whole number from 1 to 10", ...
    [[nodiscard]] std::string expected() const;
};

/// The manifest's `[option.NAME]` tables, each with its default as its value.
std::vector<Option> read_options(const TomlTable& manifest);

/// Checks the value and sets it.
void set_option(std::string_view plugin, std::vector<Option>& options, std::string_view name,
                std::string_view value);

/// `options` with each NAME=VALUE of `given` checked and set.
std::vector<Option> set_options(std::string_view plugin, std::vector<Option> options,
                                std::span<const sanwise_text> given);

} // namespace sanwise
