// Which sources find their `contains` pattern in a text.
#pragma once

#include "kernel/manifest.hpp"

#include <re2/set.h>

#include <optional>
#include <span>

namespace sanwise {

class Sharers {
public:
    /// `bytes` is about how much text will be searched in all.
    Sharers(std::span<const Manifest> plugins, std::size_t bytes)
        : plugins_(plugins), is_large_(bytes >= worth_a_set) {}

    /// In the order of the plugins.
    std::vector<const Manifest*> of(std::string_view file, std::string_view content);

    /// From here on, one pass for all patterns saves more than it costs to join them.
    static constexpr std::size_t worth_a_set = std::size_t{1} << 20U;

private:
    void join_patterns();

    std::span<const Manifest> plugins_;
    bool is_large_;
    std::optional<RE2::Set> set_;
    std::vector<const Manifest*> in_set_;
};

} // namespace sanwise
