// Monitoring data that a server holds, for the METRICS that are URLs.
#pragma once

#include "engine/load.hpp"
#include "engine/monitoring/clock.hpp"
#include "kernel/metrics.hpp"
#include "support/error.hpp"

namespace sanwise::engine {

/// Lengths of time are in seconds.
struct ServerOptions {
    std::vector<std::string> queries; // if there are none, the source's own
    std::string range;                // a length up to now, or FROM..TO; empty for an hour
    std::string healthy_range;
    double step = 60;
    double timeout = 30;
    std::uint32_t retries = 2;
    std::string ca_file;
    bool allow_clear_text = false;
    double stale_age = 0; // unless 0, some sample must be this near to the end of the range
};

/// The server did not answer or has no data, which may be otherwise later.
struct ServerUnavailable : Error {
    using Error::Error;
};

/// It answered, but with nothing.
struct NoSeries : ServerUnavailable {
    using ServerUnavailable::ServerUnavailable;
};

bool is_url(std::string_view text);

/// The URL without its credentials; any other text as it is.
std::string shown_url(std::string_view text);

/// `90s`, `1h30m` or `2d`, in seconds; NaN for other text.
double parse_duration(std::string_view text);

/// Seconds since 1970, whole.
double present_time();

/// Reads and writes dates as for data that end now.
Clock present_clock(const std::string& zone, DateOrder order);

/// A length up to now, or FROM..TO, cut off at now. `clock` is the present one.
Window past_window(const Clock& clock, std::string_view typed, std::string_view option);

/// Adds the server's samples to `intake`, and the server to the files of `loaded`.
void read_server(const Kernel& kernel, std::string_view url, const ServerOptions& options,
                 const Clock& clock, Loaded& loaded, MetricsIntake& intake);

} // namespace sanwise::engine
