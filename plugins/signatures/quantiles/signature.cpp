// An incident as the shift of five quantiles of each metric, and of how often it has a value.
#include "common/episodes/robust.hpp"

#include <sanwise/signature.hpp>

#include <array>

namespace sanwise::episodes {
namespace {

struct Quantile {
    double share;
    double weight;
};

// The squares of the weights add up to 1. The tails show bursts, but also a misplaced window.
constexpr std::array<Quantile, 5> quantiles{
    {{0.1, 0.267}, {0.25, 0.535}, {0.5, 0.535}, {0.75, 0.535}, {0.9, 0.267}}};
constexpr std::uint32_t signature_width = quantiles.size() + 1;

// Load and machines differ by far more than a metric's noise, so a shift counts against the level.
constexpr double share_of_level = 0.25;
constexpr double share_of_shift = 0.003;
constexpr double share_of_shift_from_constant = 0.02;
// A shift that is small beside the level, yet far beyond the noise, still counts for this much.
constexpr double precise_weight = 0.25;
constexpr double precise_scales = 5;
constexpr double presence_weight = 0.8;
constexpr double further_period_rows = 10; // what its spread is worth

/// Between two ranks, since an incident may have only two or three rows.
double interpolated(Sample& sample, double share) {
    if (sample.size() < 2) {
        return sample.median();
    }
    const auto last = static_cast<double>(sample.size() - 1);
    const double rank = std::floor(share * last);
    return std::lerp(sample.quantile((rank + 0.5) / last),
                     sample.quantile(std::min(1.0, (rank + 1.5) / last)), share * last - rank);
}

/// A metric while all is well. The rows beside the failure show the load of the time, so a further
/// period lends only its spread, unless there is nothing else.
struct Health {
    Sample values;
    Norm norm;
    double presence = unknown;
};

Health health_of(const Series& series, std::size_t metric, const Rows& healthy) {
    Sample own(series.values.column(metric), healthy);
    Sample further(series.healthy.column(metric), sample_rows({0, series.healthy.rows}));
    const auto count = static_cast<double>(own.size());
    const Norm usual = norm_of(further);
    double presence = healthy.empty() ? unknown : count / static_cast<double>(healthy.size());
    if (own.size() == 0) {
        if (healthy.empty() && further.size() > 0) {
            presence = static_cast<double>(further.size()) /
                       static_cast<double>(sample_rows({0, series.healthy.rows}).size());
        }
        return {std::move(further), usual, presence};
    }
    Norm norm = norm_of(own);
    if (further.size() > 0) {
        norm.spread = std::sqrt((count * norm.spread * norm.spread +
                                 further_period_rows * usual.spread * usual.spread) /
                                (count + further_period_rows));
    }
    return {std::move(own), norm, presence};
}

/// `largest` is the size of the shifts being measured.
double departure(double shift, double largest, const Health& health) {
    if (std::isnan(shift) || shift == 0) {
        return 0;
    }
    const auto [centre, spread] = health.norm;
    const double doubt = std::pow(static_cast<double>(health.values.size()), -2);
    const double scale =
        std::hypot(spread, (share_of_level + doubt) * centre,
                   (spread > 0 ? share_of_shift : share_of_shift_from_constant) * largest);
    const double noise = scale_of({centre, std::hypot(spread, doubt * centre)}, 0);
    const double precise = 1 / (1 + std::pow(precise_scales * noise / shift, 4));
    return compressed(shift / scale) + std::copysign(precise_weight * precise, shift);
}

Rows rows_that_are(const Series& series, bool failed) {
    if (series.failed.empty()) {
        return sample_rows({0, failed ? 0 : series.values.rows});
    }
    return sample_rows(runs_of(series.failed, failed));
}

std::vector<float> sign_failure(const Host& host, const Series& series) {
    constexpr std::size_t metrics_a_task = 256;
    const Rows healthy = rows_that_are(series, false);
    const Rows failed = rows_that_are(series, true);
    std::vector<float> signature(series.values.columns * signature_width);
    const auto sign_metric = [&](std::size_t metric) {
        Health health = health_of(series, metric, healthy);
        Sample during(series.values.column(metric), failed);
        std::array<double, quantiles.size()> shifts{};
        double largest = 0;
        for (std::size_t i = 0; i < shifts.size(); ++i) {
            shifts[i] = interpolated(during, quantiles[i].share) -
                        interpolated(health.values, quantiles[i].share);
            largest = std::fmax(largest, std::abs(shifts[i]));
        }
        const auto numbers = std::span(signature).subspan(metric * signature_width);
        for (std::size_t i = 0; i < shifts.size(); ++i) {
            numbers[i] =
                static_cast<float>(quantiles[i].weight * departure(shifts[i], largest, health));
        }
        // Cubed, so that a few gaps are nothing beside a metric that falls silent.
        const double gained =
            static_cast<double>(during.size()) / static_cast<double>(failed.size()) -
            health.presence;
        numbers[shifts.size()] =
            static_cast<float>(presence_weight * std::pow(known_or(gained, 0), 3));
    };
    parallel_blocks(host, series.values.columns, metrics_a_task,
                    [&](std::size_t begin, std::size_t end) {
                        for (std::size_t metric = begin; metric < end; ++metric) {
                            sign_metric(metric);
                        }
                    });
    return signature;
}

std::vector<float> sign_cells(const Host& host, const Series& series) {
    const Rows healthy = rows_that_are(series, false);
    std::vector<float> signatures(series.values.rows * series.values.columns);
    parallel_for(host, series.values.columns, [&](std::size_t metric) {
        const Health health = health_of(series, metric, healthy);
        for (std::size_t row = 0; row < series.values.rows; ++row) {
            const double shift = series.values(row, metric) - health.norm.centre;
            signatures[metric * series.values.rows + row] =
                static_cast<float>(departure(shift, std::abs(shift), health));
        }
    });
    return signatures;
}

} // namespace
} // namespace sanwise::episodes

SANWISE_PLUGIN(
    sanwise::IncidentSignature<sanwise::episodes::sign_failure, sanwise::episodes::signature_width>,
    sanwise::Signature<sanwise::episodes::sign_cells>);
