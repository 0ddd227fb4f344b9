// Scores each metric as the cause of a failure, for `sanwise diagnose --method @NAME@`.
#include <sanwise/monitoring.hpp>

namespace {

sanwise::Attribution compare_peaks(const sanwise::Host& host, const sanwise::Series& series) {
    const double factor = sanwise::number_option(host, "factor");
    sanwise::Attribution result;
    for (std::size_t metric = 0; metric < series.values.columns; ++metric) {
        double healthy = 1e-9; // so that the score is finite
        double failed = 0;
        for (const float value : series.healthy.column(metric)) {
            healthy = std::fmax(healthy, value); // passes over a missing cell, which is NaN
        }
        for (std::size_t row = 0; row < series.values.rows; ++row) {
            double& peak = series.failed[row] != 0 ? failed : healthy;
            peak = std::fmax(peak, series.values(row, metric));
        }
        result.metrics.push_back(
            {.score = failed / healthy, .selected = failed > factor * healthy});
    }
    return result;
}

} // namespace

SANWISE_PLUGIN(sanwise::Attributor<compare_peaks>);
