#include "cli/html/chart.hpp"

#include "cli/render/monitoring_words.hpp"

#include <sanwise/text.hpp>

namespace sanwise::cli::html {
namespace {

using engine::Stretch;

constexpr double scale_width = 48;
constexpr double axis_height = 18;
constexpr double inset = 5;
constexpr double tick_spacing = 90;

double round_step(double least, double ticks_a_second) {
    constexpr std::array clock_steps{1,   2,   5,    10,   15,   30,    60,    120,  300,
                                     600, 900, 1800, 3600, 7200, 10800, 21600, 43200};
    constexpr double day = 86400;
    double unit = 1;
    if (ticks_a_second > 0 && least > ticks_a_second) {
        if (const auto* step = std::ranges::lower_bound(clock_steps, least / ticks_a_second);
            step != clock_steps.end()) {
            return *step * ticks_a_second;
        }
        unit = day * ticks_a_second;
    }
    const double power = unit * std::pow(10, std::floor(std::log10(least / unit)));
    return power * (least <= 2 * power ? 2 : (least <= 5 * power ? 5 : 10));
}

// The rows of a cell's least and greatest values, in their order; missing if it has none.
std::pair<Row, Row> extremes_in(std::span<const float> values, Stretch cell) {
    Row least = missing;
    Row most = missing;
    for (Row row = cell.first; row <= cell.last; ++row) {
        if (std::isfinite(values[row])) {
            least = least == missing || values[row] < values[least] ? row : least;
            most = most == missing || values[row] > values[most] ? row : most;
        }
    }
    return {std::min(least, most), std::max(least, most)};
}

} // namespace

Chart::Chart(Stretch rows, double width, double height)
    : rows_(rows), width_(width), height_(height) {}

double Chart::x_of(double row) const {
    return scale_width +
           (width_ - scale_width) * (row - rows_.first + 0.5) / (rows_.last - rows_.first + 1);
}

void Chart::blocks(const std::vector<Stretch>& stretches, std::string_view classes) {
    // Stretches that would touch are one block, and none is too thin to see.
    std::vector<std::pair<double, double>> spans;
    for (const auto [first, last] : stretches) {
        if (last < rows_.first || first > rows_.last) {
            continue;
        }
        const double left = x_of(std::max(first, rows_.first) - 0.5);
        const double right = std::max(left + 2, x_of(std::min(last, rows_.last) + 0.5));
        if (spans.empty() || left > spans.back().second) {
            spans.emplace_back(left, right);
        }
        spans.back().second = right;
    }
    std::string path;
    for (const auto& [left, right] : spans) {
        path += fmt::format("M{:.1f} 0H{:.1f}V{}H{:.1f}z", left, right, height_, left);
    }
    layers_.add(R"(<path class="{}" d="{}"/>)", classes, path);
}

void Chart::shade(const std::vector<Stretch>& stretches, std::string_view tone) {
    blocks(stretches, fmt::format("shade {}", tone));
}

void Chart::lane(const std::vector<Stretch>& stretches, std::string_view tone) {
    blocks({rows_}, "track");
    blocks(stretches, fmt::format("lane {}", tone));
}

void Chart::axis(std::span<const double> times, double ticks_a_second,
                 const std::function<std::string(double)>& describe) {
    has_axis_ = true;
    const double length = std::abs(times[rows_.last] - times[rows_.first]);
    const double step = length > 0 ? round_step(length * tick_spacing / width_, ticks_a_second) : 1;
    double free_from = 0;
    for (Row row = rows_.first; row <= rows_.last; ++row) {
        const double before = row == rows_.first ? times[row] - step / 1e3 : times[row - 1];
        if (std::floor(times[row] / step) != std::floor(before / step)) {
            // The round time lies between two rows, unless they are far apart.
            const double lapse = times[row] - before;
            const double time =
                lapse > 0 && lapse <= step ? std::floor(times[row] / step) * step : times[row];
            const double x = x_of(row - (row == rows_.first ? 0 : (times[row] - time) / lapse));
            const auto label = x > free_from ? describe(time) : "";
            const double half = 3.2 * static_cast<double>(characters(label));
            if (!label.empty() && x - half >= free_from && x + half <= width_) {
                layers_.add(
                    R"(<path class="grid" d="M{0:.1f} 0V{1}"/><text class="soft" x="{0:.1f}" y="{2}" text-anchor="middle">{3}</text>)",
                    x, height_ + 3, height_ + axis_height - 3, label);
                free_from = x + half + 16;
            }
        }
    }
}

void Chart::axis(const engine::History& history) {
    const engine::Clock& clock = history.clock;
    double previous = history.times[rows_.first];
    if (clock.describe(history.times[rows_.last], previous) ==
        clock.describe(history.times[rows_.last])) {
        previous = missing_number;
    }
    axis(history.times, clock.ticks_a_second(), [&](double time) {
        auto label = clock.describe(time, previous);
        if (std::ranges::count(label, ':') == 2 && label.ends_with(":00")) {
            label.resize(label.size() - 3);
        }
        return label.ends_with(" 00:00") ? label.substr(0, label.rfind(' ')) : label;
    });
}

void Chart::allow_for(std::span<const float> values) {
    for (const double value : values) {
        if (std::isfinite(value)) {
            least_ = std::fmin(least_, value);
            most_ = std::fmax(most_, value);
        }
    }
}

void Chart::plot(std::span<const float> values, const engine::Level& usual) {
    allow_for(values.subspan(rows_.first, rows_.last - rows_.first + 1));
    if (std::isnan(least_)) {
        return;
    }
    const double low = std::fmin(least_, usual.low);
    const double high = std::fmax(most_, usual.high);
    const auto y_of = [&](double value) {
        return high > low ? inset + (height_ - 2 * inset) * (high - value) / (high - low)
                          : height_ / 2;
    };
    if (usual.low <= usual.high) {
        layers_.add(R"(<rect class="band" x="{}" y="{:.1f}" width="{}" height="{:.1f}"/>)",
                    scale_width, y_of(usual.high) - 1, width_ - scale_width,
                    y_of(usual.low) - y_of(usual.high) + 2);
    }
    int digits = 3;
    while (digits < 6 && high > low && quantity(low, digits) == quantity(high, digits)) {
        ++digits;
    }
    for (const double value : {low, high}) {
        layers_.add(R"(<text class="soft" x="{}" y="{:.0f}" text-anchor="end">{}</text>)",
                    scale_width - 6, y_of(value) + 4, quantity(value, digits));
    }
    std::string path;
    bool drawing = false;
    for (const Stretch cell : chart_cells(rows_, static_cast<std::size_t>(width_ / 2))) {
        const auto [first, second] = extremes_in(values, cell);
        if (first != missing) {
            // A line of no length shows a lone value as a dot.
            path += fmt::format("{}{:.1f} {:.1f}{}", drawing ? 'L' : 'M', x_of(first),
                                y_of(values[first]), drawing ? "" : "h0");
            path += second == first
                        ? ""
                        : fmt::format("L{:.1f} {:.1f}", x_of(second), y_of(values[second]));
        }
        drawing = first != missing;
    }
    layers_.add(R"(<path class="course" d="{}"/>)", path);
}

void Chart::pin(Row row) {
    if (rows_.first <= row && row <= rows_.last) {
        layers_.add(R"(<path class="onset" d="M{:.1f} 0V{}"/>)", x_of(row), height_);
    }
}

Markup Chart::finish(std::string_view description) const {
    return Markup(R"(<svg class="chart" viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>)",
                  width_, height_ + (has_axis_ ? axis_height : 0), description, layers_);
}

} // namespace sanwise::cli::html
