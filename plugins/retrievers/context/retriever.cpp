// Rows are alike if the same metrics depart from health in the same way, both at the row and in the
// rows that lead up to it.
#include "common/episodes/description.hpp"

namespace sanwise::episodes {

namespace {

using Eigen::Index;

constexpr float newest_weight = 0.3F; // in the running mean that is a row's context

constexpr float least_weight = 0.1F;

constexpr Row rows_per_pass = 256;
constexpr std::size_t queries_per_batch = 48;

/// A column for each row of the series.
struct Departures {
    Eigen::MatrixXf own;
    Eigen::MatrixXf context;
};

/// Each metric's correlation from one row to the next. States last, so noise says little of them.
Eigen::ArrayXf persistence(const Eigen::MatrixXf& departures) {
    const Eigen::ArrayXf mean = departures.rowwise().mean();
    Eigen::ArrayXd products = Eigen::ArrayXd::Zero(mean.size());
    Eigen::ArrayXd squares = products;
    for (Index row = 1; row < departures.cols(); ++row) {
        const auto now = (departures.col(row).array() - mean).cast<double>();
        products += now * (departures.col(row - 1).array() - mean).cast<double>();
        squares += now.square();
    }
    return (products / (squares + 1e-9)).cast<float>().max(least_weight).min(1);
}

Departures departures_of(const Host& host, const Series& series) {
    const auto rows = static_cast<Index>(series.values.rows);
    const Span whole{0, series.values.rows};
    std::vector<Span> healthy = runs_of(series.failed, false);
    if (healthy.empty() && series.healthy.rows == 0) {
        healthy = {whole};
    }
    const std::vector<Baseline> baselines = baselines_of(host, series, healthy);
    const Rows sample = sample_rows(whole);
    Eigen::MatrixXf own(static_cast<Index>(series.values.columns), rows);
    // Blocks of metrics, so that threads seldom write to one cache line.
    parallel_blocks(host, series.values.columns, 16, [&](std::size_t begin, std::size_t end) {
        std::vector<Norm> units;
        for (std::size_t metric = begin; metric < end; ++metric) {
            const Sample all(series.values.column(metric), sample);
            const Baseline& baseline = baselines[metric];
            const double centre = known_or(baseline.quartiles[1], 0);
            units.push_back({centre, scale_of({centre, baseline.spread},
                                              all.distances_from(centre).usual_nonzero())});
        }
        for (Index row = 0; row < rows; ++row) {
            for (std::size_t metric = begin; metric < end; ++metric) {
                const auto [centre, scale] = units[metric - begin];
                own(static_cast<Index>(metric), row) =
                    static_cast<float>(compressed((series.values(row, metric) - centre) / scale));
            }
        }
    });
    own.array().colwise() *= persistence(own);
    keep_directions(own);
    Eigen::MatrixXf context = own;
    for (Index row = 1; row < rows; ++row) {
        context.col(row) =
            newest_weight * own.col(row) + (1 - newest_weight) * context.col(row - 1);
    }
    return {std::move(own), std::move(context)};
}

bool nearer(Match one, Match other) {
    return std::tie(one.distance, one.row) < std::tie(other.distance, other.row);
}

/// Keeps the `top` nearest in a heap with the worst on top.
void offer(const Departures& departures, Query query, Row row, std::size_t top,
           std::vector<Match>& matches) {
    const auto apart = [&](const Eigen::MatrixXf& rows) {
        return (rows.col(row) - rows.col(query.row)).squaredNorm();
    };
    // A geometric mean, so that a row's exact twin is at distance 0 whatever led up to it.
    const Match match{row, apart(departures.own) * apart(departures.context)};
    if (row == query.row || (matches.size() == top && !nearer(match, matches.front()))) {
        return;
    }
    if (matches.size() == top) {
        std::ranges::pop_heap(matches, nearer);
        matches.pop_back();
    }
    matches.push_back(match);
    std::ranges::push_heap(matches, nearer);
}

/// Lower bounds on the squared distances from a block of rows to some queries. A matrix product
/// gives them several times faster than the distances, and they allow for its rounding.
class LowerBounds {
public:
    LowerBounds(const Eigen::MatrixXf& rows, std::span<const Query> queries)
        : rows_(&rows), targets_(rows.rows(), static_cast<Index>(queries.size())),
          shrink_(1 -
                  4 * static_cast<float>(rows.rows() + 4) * std::numeric_limits<float>::epsilon()) {
        for (Index i = 0; i < targets_.cols(); ++i) {
            targets_.col(i) = rows.col(queries[static_cast<std::size_t>(i)].row);
        }
        target_lengths_ = shrink_ * targets_.colwise().squaredNorm().transpose();
    }

    void move_to(Index first, Index count) {
        const auto block = rows_->middleCols(first, count);
        lengths_ = shrink_ * block.colwise().squaredNorm().transpose();
        products_.noalias() = block.transpose() * targets_;
    }

    [[nodiscard]] auto to(Index query) const {
        return (lengths_ + target_lengths_[query] - 2 * products_.col(query).array()).max(0.0F);
    }

private:
    const Eigen::MatrixXf* rows_;
    Eigen::MatrixXf targets_;
    float shrink_;
    Eigen::ArrayXf target_lengths_;
    Eigen::ArrayXf lengths_;
    Eigen::MatrixXf products_;
};

void find_nearest(const Departures& departures, std::span<const Query> queries, std::size_t top,
                  std::span<std::vector<Match>> matches) {
    LowerBounds own(departures.own, queries);
    LowerBounds context(departures.context, queries);
    const Row horizon = std::ranges::max(queries, {}, &Query::before).before;
    Eigen::ArrayXf bounds;
    for (Row first = 0; first < horizon && top > 0; first += rows_per_pass) {
        const Row end = std::min(first + rows_per_pass, horizon);
        own.move_to(first, end - first);
        context.move_to(first, end - first);
        for (std::size_t i = 0; i < queries.size(); ++i) {
            bounds = own.to(static_cast<Index>(i)) * context.to(static_cast<Index>(i));
            const auto is_beyond = [&](float bound) {
                return matches[i].size() == top && bound > matches[i].front().distance;
            };
            const Row last = is_beyond(bounds.minCoeff()) ? 0 : std::min(end, queries[i].before);
            for (Row row = first; row < last; ++row) {
                if (!is_beyond(bounds[row - first])) {
                    offer(departures, queries[i], row, top, matches[i]);
                }
            }
        }
    }
}

Matches retrieve_in_context(const Host& host, const Series& series, std::span<const Query> queries,
                            std::size_t top) {
    const Departures departures = departures_of(host, series);
    Matches matches(queries.size());
    parallel_blocks(host, queries.size(), queries_per_batch,
                    [&](std::size_t begin, std::size_t end) {
                        find_nearest(departures, queries.subspan(begin, end - begin), top,
                                     std::span(matches).subspan(begin));
                    });
    for (auto& nearest : matches) {
        std::ranges::sort_heap(nearest, nearer);
        for (Match& match : nearest) {
            match.distance = std::sqrt(std::sqrt(match.distance));
        }
    }
    return matches;
}

} // namespace

} // namespace sanwise::episodes

SANWISE_PLUGIN(sanwise::Retriever<sanwise::episodes::retrieve_in_context>);
