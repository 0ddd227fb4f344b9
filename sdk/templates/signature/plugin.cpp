// Says how each metric behaved in a failure, for `sanwise record` and `recall --method @NAME@`.
#include <sanwise/signature.hpp>

namespace {

double mean_of_known(const std::vector<float>& values) {
    double mean = 0;
    double count = 0;
    for (const float value : values) {
        mean += std::isnan(value) ? 0 : (value - mean) / ++count; // a missing cell is NaN
    }
    return count > 0 ? mean : sanwise::missing_number;
}

// One number for each metric, whatever its unit: from -1 (it fell away) to 1 (it shot up).
std::vector<float> sign_shifts(const sanwise::Host& /*host*/, const sanwise::Series& series) {
    std::vector<float> signature;
    for (std::size_t metric = 0; metric < series.values.columns; ++metric) {
        const auto further = series.healthy.column(metric);
        std::vector<float> healthy(further.begin(), further.end());
        std::vector<float> failed;
        for (std::size_t row = 0; row < series.values.rows; ++row) {
            (series.failed[row] != 0 ? failed : healthy).push_back(series.values(row, metric));
        }
        const double before = mean_of_known(healthy);
        const double during = mean_of_known(failed);
        const double shift = (during - before) / (std::abs(during) + std::abs(before));
        signature.push_back(std::isfinite(shift) ? static_cast<float>(shift) : 0);
    }
    return signature;
}

} // namespace

SANWISE_PLUGIN(sanwise::IncidentSignature<sign_shifts, 1>);
