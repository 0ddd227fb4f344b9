// Checks a server's state at one time.
#pragma once

#include "engine/health/health.hpp"
#include "engine/watch/tracker.hpp"

namespace sanwise::engine {

struct WatchOptions {
    HistoryOptions history; // its path is the URL
    InputOptions config;
    std::vector<std::string> only; // wildcards for rules
    double window = 900;           // seconds
};

class Watcher {
public:
    /// Reads the rules and the configuration, once.
    Watcher(const Workspace& workspace, WatchOptions options, Site site);

    /// Once the tracker has had a verdict, whatever goes wrong is a failed outcome. Before,
    /// only an unavailable server is, and anything else is an Error in the call.
    WatchOutcome look(double time, const Tracker& tracker);

    /// The names of the configuration's files.
    [[nodiscard]] std::vector<InputFile> inputs() const;

private:
    class Look;

    [[nodiscard]] CheckResult check_last(double length, double time, Recognise which,
                                         std::optional<Window> healthy = {}) const;
    /// Compares with the time before `since`, if the server has data of it.
    [[nodiscard]] std::optional<CheckResult> check_against(double since, double time,
                                                           bool recognises) const;

    const Workspace& workspace_;
    WatchOptions options_;
    Site site_;
    Rules rules_;
    std::optional<Loaded> config_;
    double long_window_;
    std::optional<Window> recognised_; // the latest run of checks that recognised something
};

} // namespace sanwise::engine
