// What the knowledge base keeps of a failure, and of a healthy state.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sanwise::kb {

/// Never reused, and never changed, within one knowledge base.
using Id = std::int64_t;

/// Monitoring data, in enough detail to compute any signature again. Names are kept apart from
/// numbers, so that it can be exported as text and anonymised without being understood.
struct Observation {
    struct Trace {
        std::string component; // or empty
        std::string metric;    // without its component
        std::vector<float> values;
        std::string unit;
    };

    std::int32_t layout = 1;    // says what the numbers mean
    std::vector<float> numbers; // of the whole
    std::vector<Trace> traces;
    std::vector<std::pair<std::string, std::string>> depends; // components: first on second
};

/// The SAN in which an incident happened, which makes it a problem report.
struct Setting {
    std::string snapshot;             // as `import --format json` writes it; empty if none
    std::vector<std::string> victims; // `table:id`
};

/// A metric that marked an incident.
struct Marker {
    std::string component;
    std::string metric;
};

struct Incident {
    std::string fingerprint;       // a `digest`; left empty, that of `began` and the observation
    std::optional<double> began;   // seconds since 1970, if the data have dates
    std::optional<double> seconds; // how long it lasted, if that is known
    std::string source;            // the file that it was read from
    std::vector<Marker> markers;   // the clearest first
    Observation observation;
    Setting setting;
    std::string recorded_at; // left empty, now
};

struct Baseline {
    std::string name;
    std::vector<Observation> states;
    std::string saved_at; // left empty, now
};

/// 32 hexadecimal digits, the same on every machine.
std::string digest(std::string_view bytes);

} // namespace sanwise::kb
