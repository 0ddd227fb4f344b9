// Checks a built plugin against the contract. None of its code runs in this process.
#pragma once

#include "engine/workspace.hpp"

#include <chrono>

namespace sanwise::engine {

struct ContractCheck {
    enum class Outcome : std::uint8_t { passed, failed, skipped };

    std::string name;
    Outcome outcome;
    std::string detail;
};

/// `samples` are inputs for a source, deriver or simulator. One call of the plugin may take up to
/// `patience`. Call it before this process starts threads.
std::vector<ContractCheck> check_contract(const Workspace& workspace, const Manifest& plugin,
                                          const Paths& samples, std::chrono::milliseconds patience);

} // namespace sanwise::engine
