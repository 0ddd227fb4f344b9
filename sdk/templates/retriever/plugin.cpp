// Finds the rows that are most like a given one, for `sanwise similar --method @NAME@`.
#include <sanwise/monitoring.hpp>

namespace {

float distance(const sanwise::Matrix& values, sanwise::Row a, sanwise::Row b) {
    float sum = 0;
    for (std::size_t metric = 0; metric < values.columns; ++metric) {
        const float difference = std::abs(values(a, metric) - values(b, metric));
        sum += std::isnan(difference) ? 0 : difference; // a missing cell is NaN
    }
    return sum;
}

// Sanwise keeps the first `top` matches of each query.
sanwise::Matches find_nearest(const sanwise::Host& host, const sanwise::Series& series,
                              std::span<const sanwise::Query> queries, std::size_t /*top*/) {
    sanwise::Matches matches(queries.size());
    sanwise::parallel_for(host, queries.size(), [&](std::size_t i) {
        for (sanwise::Row row = 0; row < queries[i].before; ++row) {
            if (row != queries[i].row) {
                matches[i].push_back({row, distance(series.values, row, queries[i].row)});
            }
        }
        std::ranges::stable_sort(matches[i], {}, &sanwise::Match::distance);
    });
    return matches;
}

} // namespace

SANWISE_PLUGIN(sanwise::Retriever<find_nearest>);
