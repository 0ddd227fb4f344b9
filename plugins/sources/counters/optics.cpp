// The readings of an optic and its own limits, which both vendors print as one line each.
#include "readers.hpp"
#include "words.hpp"

#include <array>
#include <cmath>

namespace sanwise::counters {
namespace {

// What optics report for no light at all.
constexpr double darkness = -40;
constexpr double thousand = 1000;

struct Amount {
    double number = 0;
    std::string unit;
};

// Every number with the unit after it, except in parentheses, which repeat one in another unit.
std::vector<Amount> amounts_in(std::string_view text) {
    std::vector<Amount> amounts;
    while (!(text = trim(text)).empty()) {
        if (text[0] == '(') {
            take_until(text, ')');
        } else if (const auto number = take_number(text)) {
            amounts.push_back({*number});
        } else if (const auto word = take_word(text); is_letter(word[0])) {
            if (amounts.empty()) {
                break;
            }
            amounts.back().unit = lower(word.substr(0, word.find('(')));
        }
    }
    return amounts;
}

double in_own_unit(double number, std::string_view unit) {
    if (unit.starts_with("uw") || unit.starts_with("mw")) {
        return decibels_of(unit[0] == 'm' ? number * thousand : number);
    }
    return unit.starts_with("mv") ? number / thousand : std::max(number, darkness);
}

} // namespace

double decibels_of(double microwatts) {
    const double decibels = microwatts > 0 ? 10 * std::log10(microwatts / thousand) : darkness;
    return std::max(darkness, std::round(decibels * 100) / 100);
}

Port read_optic(std::string_view text) {
    static constexpr auto labels = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"temperature", "temperature"},
         {"current", "current"},
         {"voltage", "voltage"},
         {"rx power", "rx_power"},
         {"tx power", "tx_power"},
         {"optical rx power", "rx_power"},
         {"optical tx power", "tx_power"}});
    const auto* label = std::ranges::find_if(labels, [&](const auto& known) {
        return equal_ignoring_case(text.substr(0, known.first.size()), known.first);
    });
    if (label == labels.end()) {
        return {};
    }
    text = trim(text.substr(label->first.size()));
    const bool has_colon = text.starts_with(':');
    const auto amounts = amounts_in(text.substr(has_colon ? 1 : 0));
    if (amounts.empty() || amounts[0].unit.empty()) {
        return {};
    }
    std::vector<double> values;
    values.reserve(amounts.size());
    for (const auto& [number, unit] : amounts) {
        values.push_back(in_own_unit(number, unit.empty() ? amounts[0].unit : unit));
    }
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
        return {};
    }
    Port port;
    const std::string name(label->second);
    port.set(name, values[0]);
    // Both print the alarms first, but they differ in whether the low or the high one leads.
    for (std::size_t i = 1; values.size() == 5 && i < values.size(); i += 2) {
        if (values[i] != values[i + 1]) {
            const auto* level = i == 1 ? "_alarm" : "_warning";
            port.set(name + "_low" + level, std::min(values[i], values[i + 1]));
            port.set(name + "_high" + level, std::max(values[i], values[i + 1]));
        }
    }
    return port;
}

} // namespace sanwise::counters
