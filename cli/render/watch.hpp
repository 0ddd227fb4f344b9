// What `watch` writes: a line for each event, and a textfile for the node exporter.
#pragma once

#include "engine/monitoring/clock.hpp"
#include "engine/watch/tracker.hpp"

namespace sanwise::cli {

struct WatchReport {
    std::string server;
    engine::Clock clock;
};

std::string render_text(const WatchReport& report, const engine::WatchEvent& event);
std::string render_json(const WatchReport& report, const engine::WatchEvent& event);

/// `is_running` is false in the last one, so that a stopped watch does not look like good health.
std::string render_textfile(const WatchReport& report, const engine::Tracker& tracker,
                            bool is_running);

} // namespace sanwise::cli
