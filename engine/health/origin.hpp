// Where the symptom rules find that a failure starts.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sanwise::engine {

struct FailureOrigin {
    struct Sign {
        std::string rule;
        std::string severity;
        std::string message;
        std::string fix;
    };

    std::string entity;
    std::vector<Sign> signs;          // the most severe first
    std::vector<std::string> victims; // such as `host:db07`, sorted
};

} // namespace sanwise::engine
