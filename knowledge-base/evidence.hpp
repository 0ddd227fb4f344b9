// What a set of problem reports says for and against a rule.
#pragma once

#include <string>
#include <vector>

namespace sanwise::kb {

struct Evidence {
    struct Witness {
        std::string report;
        std::string hosts;
    };

    /// How the rule fares on reports from sites that were kept from the generator, in hosts.
    struct HeldOut {
        std::size_t reports = 0;
        std::size_t flagged = 0;
        std::size_t named = 0;
        std::size_t both = 0;
    };

    std::string source; // the file of reports
    std::string generator;
    std::string problem; // the label of most of the reports explained, if one is
    std::size_t sites = 0;
    std::vector<Witness> explained;        // with the hosts that are named and flagged
    std::vector<Witness> counter_examples; // with those that are only flagged
    HeldOut held_out;
    std::string learned_at; // left empty, when it is stored
};

} // namespace sanwise::kb
