// Plugins and their contract checks, for people and for scripts.
#pragma once

#include "engine/plugins/contract.hpp"

namespace sanwise::cli {

std::string render_plugins_json(std::span<const Manifest> plugins);
/// One line each.
std::string render_plugins_text(std::span<const Manifest> plugins);
/// With its options, and all that it brings.
std::string render_plugin_text(const Manifest& plugin);

std::string render_contract_json(const Manifest& plugin,
                                 std::span<const engine::ContractCheck> checks);
std::string render_contract_text(const Manifest& plugin,
                                 std::span<const engine::ContractCheck> checks);

std::size_t count_outcome(std::span<const engine::ContractCheck> checks,
                          engine::ContractCheck::Outcome outcome);

} // namespace sanwise::cli
