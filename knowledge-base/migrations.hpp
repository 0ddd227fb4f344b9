// The knowledge base's format, as the steps that lead to it.
#pragma once

#include "knowledge-base/database.hpp"

#include <span>

namespace sanwise::kb {

inline constexpr int application_id = 0x53414e57; // "SANW"

/// Step N takes format N to format N + 1; an empty file is format 0. A released step never changes.
std::span<const std::string_view> migration_steps();

/// The database's format. Another program's database, or a newer format, is an Error.
std::size_t format_of(Database& database,
                      std::span<const std::string_view> steps = migration_steps());

/// Brings the database to the latest format in one transaction.
void migrate(Database& database, std::span<const std::string_view> steps = migration_steps());

} // namespace sanwise::kb
