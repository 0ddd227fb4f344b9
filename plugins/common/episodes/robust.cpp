#include "common/episodes/robust.hpp"

#include <sanwise/eigen.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sanwise::episodes {

namespace {

constexpr std::size_t sample_limit = 4096;
constexpr double level_floor = 0.005;   // a smaller share of the level is no change
constexpr double shift_floor = 0.003;   // so no departure counts for more than some 300 scales
constexpr double constant_floor = 0.05; // and one from a constant, which has no spread, for 20

} // namespace

std::vector<Span> runs_of(std::span<const std::uint8_t> flags, bool wanted) {
    std::vector<Span> runs;
    for (std::size_t row = 0; row < flags.size(); ++row) {
        if ((flags[row] != 0) != wanted) {
            continue;
        }
        if (runs.empty() || runs.back().end != row) {
            runs.push_back({row, row});
        }
        ++runs.back().end;
    }
    return runs;
}

Rows sample_rows(std::span<const Span> spans) {
    std::size_t total = 0;
    for (const Span span : spans) {
        total += span.size();
    }
    Rows rows(std::min(total, sample_limit));
    auto span = spans.begin();
    std::size_t passed = 0;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const std::size_t first = index * total / rows.size();
        const std::size_t width = (index + 1) * total / rows.size() - first;
        // A fixed stride could fall in step with a periodic job.
        const double turns = static_cast<double>(index) * std::numbers::phi;
        const double jitter = turns - std::trunc(turns);
        const auto place = first + static_cast<std::size_t>(jitter * static_cast<double>(width));
        for (; place >= passed + span->size(); ++span) {
            passed += span->size();
        }
        rows[index] = static_cast<std::uint32_t>(span->begin + place - passed);
    }
    return rows;
}

Rows sample_rows(Span span) {
    return sample_rows(std::span(&span, 1));
}

Sample::Sample(Column column) {
    values_.reserve(column.size());
    for (const float value : column) {
        add(value);
    }
}

Sample::Sample(Column column, const Rows& rows) {
    values_.reserve(rows.size());
    for (const auto row : rows) {
        add(column[row]);
    }
}

void Sample::add(double value) {
    if (!std::isnan(value)) {
        values_.push_back(value);
    }
}

double Sample::quantile(double share) {
    if (values_.empty()) {
        return unknown;
    }
    const auto place =
        values_.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(size() - 1));
    std::nth_element(values_.begin(), place, values_.end());
    return *place;
}

double Sample::median() {
    const double lower = quantile(0.5);
    if (values_.empty() || size() % 2 == 1) {
        return lower;
    }
    const auto upper_half = values_.begin() + static_cast<std::ptrdiff_t>(size() / 2);
    return (lower + *std::min_element(upper_half, values_.end())) / 2;
}

Sample Sample::distances_from(double centre) const {
    Sample distances;
    distances.values_.reserve(size());
    for (const double value : values_) {
        distances.add(std::abs(value - centre));
    }
    return distances;
}

double Sample::usual_nonzero() const {
    Sample nonzero = *this;
    std::erase(nonzero.values_, 0.0);
    return known_or(nonzero.quantile(0.75), 0);
}

Norm norm_of(Sample sample) {
    const double centre = sample.median();
    return {centre, sample.distances_from(centre).quantile(0.9)};
}

double scale_of(Norm norm, double shift) {
    const double spread = known_or(norm.spread, 0);
    const double scale = std::hypot(spread, level_floor * known_or(norm.centre, 0),
                                    (spread > 0 ? shift_floor : constant_floor) * shift);
    return scale > 0 ? scale : std::numeric_limits<float>::min();
}

double compressed(double scales) {
    const auto bounded = static_cast<float>(std::min(std::abs(known_or(scales, 0)), 1e6));
    return std::copysign(std::log(1 + bounded * bounded) / 2, scales);
}

std::vector<float> without_spikes(Column column) {
    std::vector<float> smooth(column.begin(), column.end());
    if (column.size() < 3) {
        return smooth;
    }
    const auto inner = static_cast<Eigen::Index>(column.size() - 2);
    const auto a = Eigen::ArrayXf::Map(column.data(), inner);
    const auto b = Eigen::ArrayXf::Map(column.data() + 1, inner);
    const auto c = Eigen::ArrayXf::Map(column.data() + 2, inner);
    Eigen::ArrayXf::Map(smooth.data() + 1, inner) = a.min(b).max(a.max(b).min(c));
    smooth.front() = smooth[1];
    smooth.back() = smooth[inner];
    // Beside a gap there is no median of three.
    const bool has_gaps = std::isnan((a + b + c).sum());
    for (std::size_t row = 0; has_gaps && row < column.size(); ++row) {
        const std::size_t middle = std::clamp<std::size_t>(row, 1, column.size() - 2);
        if (std::isnan(column[middle - 1] + column[middle] + column[middle + 1])) {
            smooth[row] = column[row];
        }
    }
    return smooth;
}

double known_or(double value, double otherwise) {
    return std::isnan(value) ? otherwise : value;
}

} // namespace sanwise::episodes
