// Finds the failed rows of monitoring data in which nobody has marked them.
#include <sanwise/monitoring.hpp>

namespace {

std::vector<std::uint8_t> find_failures(const sanwise::Host& host, const sanwise::Series& series) {
    const double limit = sanwise::number_option(host, "limit");
    std::vector<std::uint8_t> failed(series.values.rows);
    for (std::size_t metric = 0; metric < series.values.columns; ++metric) {
        for (std::size_t row = 0; row < series.values.rows; ++row) {
            if (series.values(row, metric) > limit) { // false for a missing cell, which is NaN
                failed[row] = 1;
            }
        }
    }
    return failed;
}

} // namespace

SANWISE_PLUGIN(sanwise::Detector<find_failures>);
