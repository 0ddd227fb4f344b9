// Restates monitoring data so that rows of one state lie close.
#include <sanwise/monitoring.hpp>

namespace {

float median(std::span<const float> column) {
    std::vector<float> known(column.begin(), column.end());
    std::erase_if(known, [](float value) { return std::isnan(value); });
    std::ranges::sort(known);
    return known.empty() ? 0 : known[known.size() / 2];
}

std::vector<float> mark_far_cells(const sanwise::Host& host, const sanwise::Series& series) {
    const double share = sanwise::number_option(host, "share");
    std::vector<float> signatures;
    for (std::size_t metric = 0; metric < series.values.columns; ++metric) {
        const float usual = median(series.values.column(metric));
        for (const float value : series.values.column(metric)) {
            signatures.push_back(std::abs(value - usual) > share * std::abs(usual) ? 1 : 0);
        }
    }
    return signatures;
}

} // namespace

SANWISE_PLUGIN(sanwise::Signature<mark_far_cells>);
