#include "kernel/options.hpp"

#include "kernel/manifest.hpp"
#include "support/literals.hpp"
#include "support/suggest.hpp"
#include "support/toml_file.hpp"
#include "tables/find_named.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <cmath>

namespace sanwise {
namespace {

/// Returns what is wrong with the value, or nothing.
std::string assign(Option& option, std::string_view text) {
    option.text = text;
    option.number = parse_number(text);
    const bool in_range = option.number >= option.least && option.number <= option.most;
    bool fits = in_range;
    switch (option.type) {
    case Option::Type::flag:
        option.number = parse_truth(text);
        fits = parse_truth(text) != missing;
        break;
    case Option::Type::count: fits = in_range && option.number == std::floor(option.number); break;
    case Option::Type::number: break;
    case Option::Type::text:
        return option.choices.empty() || includes(option.choices, text)
                   ? ""
                   : "is not a choice" + suggestion(text, option.choices);
    }
    return fits ? "" : "is not " + option.expected();
}

void read_range(const TomlTable& table, Option& option) {
    if (option.type == Option::Type::count) {
        option.least = 0;
        option.most = missing - 1;
    }
    const auto bound = [&](std::string_view key, double otherwise) {
        const auto value = table.find(key);
        if (value && !value->node().is_number()) {
            throw value->error("expected a number");
        }
        return value ? value->node().value_or(otherwise) : otherwise;
    };
    option.least = std::max(option.least, bound("min", option.least));
    option.most = std::min(option.most, bound("max", option.most));
}

std::pair<Option::Type, std::string> typed_default(const TomlValue& value) {
    if (value.node().is_boolean()) {
        return {Option::Type::flag, value.boolean() ? "true" : "false"};
    }
    if (value.node().is_integer()) {
        return {Option::Type::count, std::to_string(value.integer())};
    }
    if (const auto* number = value.node().as_floating_point()) {
        return {Option::Type::number, format_number(number->get())};
    }
    return {Option::Type::text, value.text().text};
}

} // namespace

std::string Option::expected() const {
    switch (type) {
    case Type::flag: return "true or false";
    case Type::text: return choices.empty() ? "text" : "one of " + join(choices);
    case Type::count:
    case Type::number: break;
    }
    std::string words = type == Type::count ? "a whole number" : "a number";
    if (std::isfinite(least)) {
        words += " from " + format_number(least);
    }
    // The limit of all whole numbers is worth a word only to someone who has passed it.
    if (std::isfinite(most) && (most != missing - 1 || number > most)) {
        words += (std::isfinite(least) ? " to " : " up to ") + format_number(most);
    }
    return words;
}

std::vector<Option> read_options(const TomlTable& manifest) {
    std::vector<Option> options;
    for (const auto& [name, entry] : manifest.entries("option")) {
        if (!fault_in_name(name.text).empty()) {
            throw name.error("an option's name is made of letters, digits, `-` and `_`");
        }
        const TomlTable table = entry.table();
        const auto [type, text] = typed_default(table.require("default"));
        std::vector<std::string> keys{"default", "description"};
        if (type == Option::Type::text) {
            keys.emplace_back("values");
        } else if (type != Option::Type::flag) {
            keys.insert(keys.end(), {"min", "max"});
        }
        table.allow_only(keys);
        Option option{name.text, table.text("description").text, type, table.texts("values")};
        option.default_text = text;
        read_range(table, option);
        if (const auto problem = assign(option, text); !problem.empty()) {
            throw table.require("default").error("this " + problem);
        }
        options.push_back(std::move(option));
    }
    return options;
}

void set_option(std::string_view plugin, std::vector<Option>& options, std::string_view name,
                std::string_view value) {
    Option* option = find_named(options, name);
    if (option == nullptr) {
        throw Error(fmt::format("`{}` has no option `{}`{}", plugin, name,
                                suggestion(name, names_of(options))));
    }
    if (const auto problem = assign(*option, value); !problem.empty()) {
        throw Error(fmt::format("option `{}` of `{}`: `{}` {}", name, plugin, value, problem));
    }
}

std::vector<Option> set_options(std::string_view plugin, std::vector<Option> options,
                                std::span<const sanwise_text> given) {
    for (const sanwise_text raw : given) {
        const auto setting = from_abi(raw);
        const auto equals = setting.find('=');
        if (equals == std::string_view::npos) {
            throw Error(fmt::format("the option `{}` is not of the form NAME=VALUE", setting));
        }
        set_option(plugin, options, trim(setting.substr(0, equals)),
                   trim(setting.substr(equals + 1)));
    }
    return options;
}

} // namespace sanwise
