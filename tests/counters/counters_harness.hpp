// Captures with counters, and what is read from them before any rate is made.
#pragma once

#include "tests/monitoring/monitoring_harness.hpp"

namespace sanwise::test {

using testing::IsSupersetOf;

struct Totals {
    Texts metrics; // each as `name: values`; `-` is an empty cell
    Texts times;
    engine::Notes notes;

    /// Those whose name holds this text.
    [[nodiscard]] Texts with(std::string_view part) const {
        Texts found = metrics;
        std::erase_if(found, [&](const std::string& metric) { return !contains(metric, part); });
        return found;
    }
};

/// Reads the folder that holds the files.
inline Totals totals_of(const Files& files, const engine::ReadingOptions& options = {}) {
    const Sandbox sandbox;
    for (const auto& [name, content] : files) {
        sandbox.write({{"in/" + name, content}});
    }
    Totals totals;
    const engine::Period period(workspace(), {sandbox.path("in")}, options, totals.notes);
    std::vector<double> values;
    for (const engine::Metric& metric : period.metrics) {
        period.gather(totals.metrics.size(), values);
        auto& text = totals.metrics.emplace_back(metric.name + ":");
        for (const double value : values) {
            text += std::isnan(value) ? " -" : fmt::format(" {:.12g}", value);
        }
    }
    for (const double time : period.times) {
        totals.times.push_back(period.clock.exact(time));
    }
    return totals;
}

inline Totals totals_of_log(const std::string& text) {
    return totals_of({{"a.log", text}});
}

inline const std::string error_header =
    "          frames      enc    crc    crc    too    too    bad    enc   disc   link   loss   "
    "loss"
    "   frjt   fbsy  c3timeout    pcs    uncor\n"
    "       tx     rx      in    err    g_eof  shrt   long   eof     out   c3    fail    sync   sig"
    "                  tx    rx     err    err\n";

/// A row of porterrshow with these frames sent and CRC errors.
inline std::string error_row(int port, std::string_view frames, std::string_view crc) {
    return fmt::format("{:3}: {:>6} 9 0 {:>6} 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0\n", port, frames, crc);
}

inline std::string date_at(std::string_view time, std::string_view name = "core") {
    return fmt::format("{}:admin> date\nFri Mar  1 {} UTC 2024\n", name, time);
}

/// The command and its output, for port 4 alone.
inline std::string porterrshow(std::string_view crc, std::string_view name = "core") {
    return fmt::format("{}:admin> porterrshow\n{}{}", name, error_header, error_row(4, "100", crc));
}

} // namespace sanwise::test
