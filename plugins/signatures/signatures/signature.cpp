// Signatures (Cohen et al., 2005). A classifier is learned for each chunk of the history. A cell
// becomes 1 if it is attributable to failure, -1 if not, and 0 if its metric was not selected.
#include "common/episodes/change_points.hpp"
#include "common/numerics/examples.hpp"

#include <sanwise/signature.hpp>

#include <array>

namespace sanwise::numerics {
namespace {

/// The row after each chunk. A chunk ends at the first chance once it has enough rows of each
/// kind, and what is left over joins the last one.
std::vector<std::size_t> chunk_ends(const Host& host, const Series& series) {
    const bool fixed = text_option(host, "chunks") == "fixed";
    const auto changes =
        fixed ? std::vector<std::size_t>() : episodes::change_points(series.values);
    const std::size_t size = count_option(host, "chunk_rows");
    const std::size_t least = count_option(host, "min_rows");
    std::vector<std::size_t> ends;
    std::array<std::size_t, 2> seen{};
    for (std::size_t end = 1; end <= series.values.rows; ++end) {
        ++seen[series.failed[end - 1]];
        const bool may_end =
            end == series.values.rows ||
            (fixed ? seen[0] + seen[1] >= size : std::ranges::binary_search(changes, end));
        if (may_end && std::ranges::min(seen) >= least) {
            ends.push_back(end);
            seen = {};
        }
    }
    ends.resize(std::max<std::size_t>(1, ends.size()));
    ends.back() = series.values.rows;
    return ends;
}

/// Signs the first `rows` examples of the problem, which begin at `first` in the series.
void sign_chunk(const Host& host, Problem problem, std::size_t first, std::size_t rows,
                std::span<float> signatures) {
    problem.queries = problem.features;
    problem.query_rows = rows;
    problem.wants_evidence = true;
    const auto answers = classify(host, method_option(host, "classifier"), problem);
    const Matrix evidence{{answers.evidence.data(), rows, problem.features.size()}};
    for (std::size_t metric = 0; metric < evidence.columns; ++metric) {
        const auto cells = evidence.column(metric);
        if (std::ranges::any_of(cells, [](float cell) { return cell != 0; })) {
            std::ranges::transform(
                cells, &signatures[signatures.size() / evidence.columns * metric + first],
                [](float cell) { return cell > 0 ? 1.0F : -1.0F; });
        }
    }
}

std::vector<float> sign_rows(const Host& host, const Series& series) {
    if (const Method other = method_option(host, "signature"); !other.name.empty()) {
        return sign(host, other, series);
    }
    require_annotation(series, "signatures");
    std::vector<float> signatures(series.values.rows * series.values.columns);
    const auto ends = chunk_ends(host, series);
    // A further healthy period has no place in time, so it can serve only a lone chunk.
    if (ends.size() == 1) {
        sign_chunk(host, Examples(series).problem(), 0, series.values.rows, signatures);
        return signatures;
    }
    const std::vector<std::uint32_t> labels(series.failed.begin(), series.failed.end());
    std::size_t first = 0;
    for (const std::size_t end : ends) {
        const auto features = features_of(series.values, first);
        sign_chunk(host, {features, {&labels[first], end - first}}, first, end - first, signatures);
        report_progress(host, "signing rows", end, series.values.rows);
        first = end;
    }
    return signatures;
}

// An incident is the share of its failed rows in which each metric is attributable to failure, less
// that of its healthy rows.
std::vector<float> sign_failed_rows(const Host& host, const Series& series) {
    const auto signatures = sign_rows(host, series);
    const Matrix cells{{signatures.data(), series.values.rows, series.values.columns}};
    const auto failed = static_cast<float>(std::ranges::count(series.failed, 1));
    const float healthy = static_cast<float>(series.failed.size()) - failed;
    std::vector<float> signature(cells.columns);
    for (std::size_t metric = 0; metric < cells.columns; ++metric) {
        for (std::size_t row = 0; row < series.failed.size(); ++row) {
            signature[metric] +=
                std::max(0.0F, cells(row, metric)) / (series.failed[row] == 1 ? failed : -healthy);
        }
    }
    return signature;
}

Series restated(Series series, const std::vector<float>& signatures) {
    series.values.values = signatures.data();
    series.healthy = {};
    return series;
}

std::vector<std::uint32_t> cluster_signatures(const Host& host, const Series& series,
                                              std::uint32_t max_states) {
    const auto signatures = sign_rows(host, series);
    return cluster(host, method_option(host, "clusterer"), restated(series, signatures),
                   max_states);
}

Matches retrieve_signatures(const Host& host, const Series& series, std::span<const Query> queries,
                            std::size_t top) {
    const auto signatures = sign_rows(host, series);
    return retrieve(host, method_option(host, "retriever"), restated(series, signatures), queries,
                    top);
}

} // namespace
} // namespace sanwise::numerics

SANWISE_PLUGIN(sanwise::Signature<sanwise::numerics::sign_rows>,
               sanwise::IncidentSignature<sanwise::numerics::sign_failed_rows, 1>,
               sanwise::Clusterer<sanwise::numerics::cluster_signatures>,
               sanwise::Retriever<sanwise::numerics::retrieve_signatures>);
