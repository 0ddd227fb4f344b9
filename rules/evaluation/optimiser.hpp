// Rewrites a plan so that it gives the same values for less work.
#pragma once

#include "rules/evaluation/joins.hpp"
#include "rules/language/plan.hpp"

namespace sanwise::rules {

/// Gives each `sharing` its shape, so that a table is grouped once for all rules.
void name_partitions(Plan& plan, Joins& joins);

/// Works out what is the same for every row. A table or column that the input lacks makes much of
/// a rule so.
void fold_constants(Plan& plan, Joins& joins);

enum class Memos : std::uint8_t { shared, own };

/// `fabric.ports.count(logged_in)` asked of every port would walk each fabric once a port. What
/// depends on a single row or group is computed once for it.
void remember_rows(Plan& plan, Joins& joins, Memos memos);

} // namespace sanwise::rules
