// The calls with which each kind of plugin is tried.
#pragma once

#include "engine/workspace.hpp"

namespace sanwise::engine {

struct Subject {
    const Workspace& workspace;
    const Manifest& plugin;
    const Paths& samples;
};

enum class Feed : std::uint8_t { whole, empty, truncated };

struct Trial {
    std::string input; // in words
    /// Returns all of the result, as bytes. Throws Breach, or an Error of the kernel's.
    std::function<std::string()> run;
};

using Trials = std::vector<Trial>;

/// A result that the host would take, and that is wrong all the same.
struct Breach : std::runtime_error {
    using std::runtime_error::runtime_error;
};

Trials source_trials(const Subject& subject, Feed feed);
Trials metrics_source_trials(const Subject& subject, Feed feed);
Trials deriver_trials(const Subject& subject, Feed feed);
Trials simulator_trials(const Subject& subject, Feed feed);
Trials generator_trials(const Subject& subject, Feed feed);
/// For a kind that works on monitoring data or examples.
Trials method_trials(const Subject& subject, std::string_view kind, Feed feed);

template <class Range>
std::string bytes_of(const Range& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0])};
}

} // namespace sanwise::engine
