// Reads logs like sample.txt. Sanwise reads the times, orders the rows and makes rates of counters.
#include <sanwise/lines.hpp>
#include <sanwise/metrics.hpp>

namespace {

bool read_line(const sanwise::PlacedLine& line, sanwise::Samples& samples) {
    const auto words = sanwise::split(line.text);
    if (words.size() != 4) {
        return false;
    }
    const auto errors = sanwise::parse_integer<std::uint64_t>(words[2]);
    const auto latency = sanwise::parse_integer(words[3]);
    if (!errors || !latency) {
        return false;
    }
    const sanwise::Row row = samples.row_at(words[0], line.place.line);
    samples.metric(words[1], "crc_errors", "", SANWISE_COUNTER).add_exact(row, *errors);
    samples.metric(words[1], "latency", "us", SANWISE_GAUGE).add(row, *latency);
    return true;
}

void read_logs(const sanwise::Host& host, std::span<const sanwise::File> files) {
    for (const sanwise::File& file : files) {
        sanwise::Samples samples(file);
        for (const auto& line : sanwise::lines(file)) {
            if (!line.text.ends_with("port log") && !read_line(line, samples)) {
                host.unread(line.place, "expected a time, a port, its errors and its latency");
            }
        }
        std::move(samples).commit(host);
    }
}

} // namespace

SANWISE_PLUGIN(sanwise::MetricsSource<read_logs>);
