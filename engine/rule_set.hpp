// The rules that a command works with, and the site's decisions on them.
#pragma once

#include "engine/site.hpp"

namespace sanwise::engine {

using Rules = std::vector<rules::Rule>;

/// Shipped, stored and given rules of every status, by id. A given rule replaces a stored one with
/// its id, and a stored one a shipped one.
Rules load_rules(const Workspace& workspace, const Site& site,
                 rules::Examples examples = rules::Examples::skip);

/// The rules in files, and in the `*.toml` files of folders, under their own and shipped profiles.
Rules read_rule_paths(const Workspace& workspace, const Paths& paths, const std::string& origin,
                      rules::Examples examples);

/// The rules whose ids match a pattern, or all if there is none. A pattern must match.
Rules select(Rules rules, const std::vector<std::string>& patterns);

/// An Error unless the rules could run in every check, beside the shipped ones.
void require_storable(const Workspace& workspace, const rules::Pack& pack);

/// Checks the rules of the files and stores them in the knowledge base. Returns their ids.
std::vector<std::string> add_rules(const Workspace& workspace, const Paths& files, bool accept);

/// Accepts or retires shipped and stored rules. Returns their ids.
std::vector<std::string> decide(const Workspace& workspace,
                                const std::vector<std::string>& patterns, std::string_view status);

} // namespace sanwise::engine
