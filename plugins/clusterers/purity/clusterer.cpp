// Purity-driven re-clustering (Cohen et al., 2005), around any clusterer.
#include "common/numerics/examples.hpp"
#include "common/numerics/statistics.hpp"

#include <array>
#include <map>
#include <numeric>

namespace sanwise::numerics {
namespace {

/// Without a limit, rows that no metric tells apart would be split down to one each.
constexpr std::size_t most_states_unasked = 32;

struct Part {
    std::vector<Row> rows;
    double disorder = 0; // its entropy times its size; 0 once it is to stay whole
};

template <class T>
void append_rows(std::vector<T>& result, std::span<const T> column, std::span<const Row> rows) {
    if (!column.empty()) {
        std::ranges::transform(rows, std::back_inserter(result),
                               [&](Row row) { return column[row]; });
    }
}

std::vector<std::uint32_t> cluster_rows(const Host& host, const Series& series,
                                        std::span<const Row> rows, std::size_t count) {
    std::vector<float> values;
    std::vector<double> times;
    std::vector<std::uint8_t> failed;
    values.reserve(rows.size() * series.values.columns);
    for (std::size_t column = 0; column < series.values.columns; ++column) {
        append_rows(values, series.values.column(column), rows);
    }
    append_rows(times, series.times, rows);
    append_rows(failed, series.failed, rows);
    Series part = series;
    part.values = {{values.data(), rows.size(), series.values.columns}};
    part.times = times;
    part.failed = failed;
    return cluster(host, method_option(host, "clusterer"), part, static_cast<std::uint32_t>(count));
}

std::vector<Part> split_part(const Host& host, const Series& series, std::span<const Row> rows,
                             std::size_t count) {
    const auto states = cluster_rows(host, series, rows, count);
    std::map<std::uint32_t, std::vector<Row>> members;
    for (std::size_t at = 0; at < rows.size(); ++at) {
        members[states[at]].push_back(rows[at]);
    }
    const double threshold = number_option(host, "entropy");
    std::vector<Part> parts;
    for (auto& [state, own] : members) {
        std::array<double, 2> classes{};
        for (const Row row : own) {
            ++classes[series.failed[row]];
        }
        const double disorder = total_entropy(classes);
        const bool mixed = disorder > threshold * static_cast<double>(own.size());
        parts.push_back({std::move(own), mixed && members.size() > 1 ? disorder : 0});
    }
    return parts;
}

std::vector<std::uint32_t> cluster_until_pure(const Host& host, const Series& series,
                                              std::uint32_t max_states) {
    require_annotation(series, "purity");
    const std::size_t fan = count_option(host, "parts");
    const std::size_t limit = max_states > 0 ? max_states : most_states_unasked;
    std::vector<Part> parts{{std::vector<Row>(series.values.rows), 1}};
    std::iota(parts[0].rows.begin(), parts[0].rows.end(), 0);
    while (parts.size() < limit) {
        const auto worst = std::ranges::max_element(parts, {}, &Part::disorder);
        if (worst->disorder == 0) {
            break;
        }
        auto pieces =
            split_part(host, series, worst->rows, std::min(fan, limit - parts.size() + 1));
        parts.erase(worst);
        std::ranges::move(pieces, std::back_inserter(parts));
    }
    std::vector<std::uint32_t> states(series.values.rows);
    for (std::uint32_t state = 0; state < parts.size(); ++state) {
        for (const Row row : parts[state].rows) {
            states[row] = state;
        }
    }
    return states;
}

} // namespace
} // namespace sanwise::numerics

SANWISE_PLUGIN(sanwise::Clusterer<sanwise::numerics::cluster_until_pure>);
