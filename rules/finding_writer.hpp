// Turns the rows on which a rule fires into findings.
#pragma once

#include "rules/compiled_rule.hpp"
#include "rules/evaluation/joins.hpp"

namespace sanwise::rules {

/// Adds one finding for each row.
void write_findings(const CompiledRule& compiled, Joins& joins, std::span<const Row> rows,
                    std::vector<Finding>& findings);

} // namespace sanwise::rules
