// What a comparison adds to a report: who gains and loses what, and the verdict.
#pragma once

#include "cli/render/report.hpp"

namespace sanwise::cli {

struct Access {
    std::string_view host;
    std::string_view storage;
    bool gains;
    std::string_view unit; // what is counted
    std::size_t before;
    std::size_t least;
    std::size_t after;
    bool expected;
};

/// Those that lose everything come first, and those that gain last.
std::vector<Access> accesses(const Snapshot& snapshot);

/// Lost pairs by WWPN, where the hosts' paths do not say it all.
std::vector<std::string> unexplained_pairs(const Snapshot& snapshot);

/// How many of a `kind`, "path" or "pair", end up "lost" or "gained".
std::size_t count_changes(const Report& report, const std::string& kind, std::string_view way);

} // namespace sanwise::cli
