// What `check` shares with other commands that report findings.
#pragma once

#include "cli/arguments.hpp"
#include "rules/finding.hpp"

#include <optional>

namespace sanwise::cli {

/// The least severity that fails the command; none for `never`.
std::optional<rules::Severity> fail_on_of(const Arguments& arguments);

} // namespace sanwise::cli
