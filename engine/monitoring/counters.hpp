// Cumulative counters: telling them from gauges, and turning them into rates.
#pragma once

#include "engine/monitoring/period.hpp"

#include <sanwise/cell.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace sanwise::engine {

/// A counter rises at most steps and next to never falls; or it counts whole events, never falls
/// and has a long rise. A few rows that happen to rise, or a level that steps up, are a gauge.
template <class Number>
bool looks_cumulative(const std::vector<Number>& values, const std::vector<Number>& earlier) {
    constexpr std::size_t least_rises = 16;
    constexpr std::size_t rises_a_reset = 16;
    constexpr std::size_t long_rise = 8;
    std::size_t steps = 0;
    std::size_t rises = 0;
    std::size_t falls = 0;
    std::size_t slips = 0; // falls too small to be a reset
    std::size_t longest_rise = 0;
    bool whole = true;
    for (const auto* period : {&values, &earlier}) {
        Number last = missing_number;
        std::size_t rise = 0;
        for (const Number value : *period) {
            if (value < 0 ||
                std::max(falls, 8 * slips) * rises_a_reset > values.size() + earlier.size()) {
                return false;
            }
            if (!std::isnan(value)) {
                steps += std::isnan(last) ? 0 : 1;
                rises += value > last ? 1 : 0;
                falls += value < last ? 1 : 0;
                slips += value < last && value > last / 2 ? 1 : 0;
                rise = value > last ? rise + 1 : 0;
                longest_rise = std::max(longest_rise, rise);
                whole = whole && value == std::floor(value);
                last = value;
            }
        }
    }
    const bool steady = rises >= least_rises && 5 * rises >= 3 * steps &&
                        falls * rises_a_reset <= rises && slips * 8 * rises_a_reset <= rises;
    return steady || (whole && falls == 0 && longest_rise >= long_rise);
}

/// Each of a metric's gathered values becomes the rise since the one before it, in a second or, for
/// plain numbers, in a unit of time. After a fall, which is a reset or a wrap, the rate is unknown.
/// Between rounded values it is the least that they prove.
template <class Number>
void turn_into_rates(std::vector<Number>& values, const Period& period, std::size_t metric) {
    const auto is_known = [](Number value) { return !std::isnan(value); };
    // A row joins nearby times, so a device's counter is timed by its own samples.
    auto samples = period.metrics[metric].measure == SANWISE_COUNTER
                       ? period.samples(metric)
                       : std::vector<Period::Sample>();
    if (std::ssize(samples) != std::ranges::count_if(values, is_known)) {
        samples.clear();
    }
    const double ticks = std::max(1.0, period.clock.ticks_a_second());
    Number last = missing_number;
    double last_time = 0;
    double last_margin = 0;
    for (std::size_t row = 0, next = 0; row < values.size(); ++row) {
        if (const Number value = values[row]; is_known(value)) {
            const double time = samples.empty() ? period.times[row] : samples[next].time;
            const double margin = samples.empty() ? 0 : samples[next++].margin;
            const double length = (time - last_time) / ticks;
            const Number rise = std::max<Number>(value - last - margin - last_margin, 0);
            values[row] = value >= last && length > 0 ? rise / length : missing_number;
            if (length != 0 || std::isnan(last)) {
                last = value;
                last_time = time;
                last_margin = margin;
            }
        }
    }
}

} // namespace sanwise::engine
