// Runs code that may crash or hang in a process of its own.
#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace sanwise::engine {

struct ChildReport {
    std::string answer;  // what the job returned
    std::string failure; // or else why it did not, and in which step
    std::string output;  // what it wrote to standard output
};

/// Names what the job does next, and restarts its clock.
using BeginStep = std::function<void(std::string_view step)>;

/// A step that takes longer than `patience` is a hang. Call it before this process starts threads.
ChildReport run_in_child(const std::function<std::string(const BeginStep&)>& job,
                         std::chrono::milliseconds patience);

} // namespace sanwise::engine
