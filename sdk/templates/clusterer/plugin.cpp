// Gives each row a state, for `sanwise states --method @NAME@`.
#include <sanwise/monitoring.hpp>

namespace {

std::vector<std::uint32_t> find_bands(const sanwise::Host& host, const sanwise::Series& series,
                                      std::uint32_t max_states) {
    const std::size_t wanted = max_states > 0 ? max_states : sanwise::count_option(host, "bands");
    const auto bands = static_cast<double>(std::min(wanted, series.values.rows));
    const auto values = series.values.column(0);
    double low = sanwise::missing_number;
    double high = sanwise::missing_number;
    for (const float value : values) {
        low = std::fmin(low, value); // passes over a missing cell, which is NaN
        high = std::fmax(high, value);
    }
    std::vector<std::uint32_t> states;
    for (const float value : values) {
        const double band = value > low ? (value - low) / (high - low) * bands : 0;
        states.push_back(static_cast<std::uint32_t>(std::min(band, bands - 1)));
    }
    return states;
}

} // namespace

SANWISE_PLUGIN(sanwise::Clusterer<find_bands>);
