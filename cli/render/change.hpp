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

/// Paths or pairs, with the columns of their ends.
struct ChangeKind {
    std::string_view name;
    std::string_view first;
    std::string_view second;
};

inline constexpr ChangeKind changed_paths{"path", "initiator", "target"};
inline constexpr ChangeKind changed_pairs{"pair", "a", "b"};

using Ends = std::array<std::string_view, 3>; // the fabric and two ports

/// Those that end up "lost" or "gained", sorted.
std::vector<Ends> changes(const Report& report, const ChangeKind& kind, std::string_view way);
std::size_t count_changes(const Report& report, const ChangeKind& kind, std::string_view way);

} // namespace sanwise::cli
