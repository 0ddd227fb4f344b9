// Charts over time, as inline SVG.
#pragma once

#include "cli/html/markup.hpp"
#include "engine/monitoring/workflows.hpp"

namespace sanwise::cli::html {

inline constexpr double plot_width = 800; // beside a caption

/// Rows are evenly spaced from left to right. Later layers cover earlier ones.
class Chart {
public:
    Chart(engine::Stretch rows, double width, double height);

    void shade(const std::vector<engine::Stretch>& stretches, std::string_view tone);
    /// Solid blocks on a track.
    void lane(const std::vector<engine::Stretch>& stretches, std::string_view tone);
    /// Labels rows at round times. `times` has one for each row, in `ticks_a_second`, or 0 if that
    /// is unknown.
    void axis(std::span<const double> times, double ticks_a_second,
              const std::function<std::string(double)>& describe);
    void axis(const engine::History& history);
    /// With a band for the usual values. Where rows share a pixel, their extremes are kept.
    void plot(std::span<const float> values, const engine::Level& usual);
    /// Makes room in the scale, so that two charts can share one.
    void allow_for(std::span<const float> values);
    void pin(Row row);

    [[nodiscard]] Markup finish(std::string_view description) const;

private:
    [[nodiscard]] double x_of(double row) const;
    void blocks(const std::vector<engine::Stretch>& stretches, std::string_view classes);

    engine::Stretch rows_;
    double width_;
    double height_;
    double least_ = missing_number;
    double most_ = missing_number;
    bool has_axis_ = false;
    Markup layers_;
};

} // namespace sanwise::cli::html
