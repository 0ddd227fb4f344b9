// Checks monitoring data in memory.
#pragma once

#include "engine/health/health.hpp"
#include "tests/harness.hpp"

#include <fmt/core.h>

namespace sanwise::test {

inline std::vector<InputFile> as_inputs(const Files& files) {
    std::vector<InputFile> inputs;
    for (const auto& [name, content] : files) {
        inputs.push_back({name, content});
    }
    return inputs;
}

/// With the shipped symptom rules alone.
inline engine::CheckResult check_metrics(const Files& config, const Files& metrics,
                                         const std::string& site_text = "") {
    static const auto symptoms = [] {
        auto rules = engine::load_rules(workspace(), {});
        std::erase_if(rules, [](const rules::Rule& rule) {
            return !rule.tables[0].text.ends_with("_health");
        });
        return rules;
    }();
    const auto site = site_text.empty() ? engine::Site() : engine::Site("sanwise.toml", site_text);
    auto input = engine::load(workspace(), as_inputs(config), site, "");
    engine::add_monitoring(workspace(), as_inputs(metrics), site, input);
    return engine::check(workspace(), std::move(input), symptoms, site);
}

} // namespace sanwise::test
