#include "cli/incident_setting.hpp"

#include "cli/output.hpp"
#include "cli/render/report.hpp"
#include "engine/learning/incidents.hpp"

#include <sanwise/text.hpp>

namespace sanwise::cli {

void vet_config(const engine::Loaded& loaded) {
    if (loaded.understood().empty()) {
        throw Error(explain_failure(loaded, "nothing in --config could be read"));
    }
    if (loaded.is_partial()) {
        complain("warning", explain_failure(loaded, "part of --config could not be read"));
    }
}

kb::Setting incident_setting(const Arguments& arguments, const engine::Workspace& workspace) {
    const auto named = arguments.values("config");
    if (named.empty()) {
        if (arguments.has("victim")) {
            throw Error("--victim needs --config, the configuration that the victim is part of");
        }
        return {};
    }
    const engine::InputOptions options{{named.begin(), named.end()}, arguments.value("encoding")};
    const auto loaded = engine::import_inputs(workspace, options, arguments.site(options.paths));
    vet_config(loaded);
    kb::Setting setting{render_snapshot_json(loaded.snapshot)};
    for (const auto& given : arguments.values("victim")) {
        for (const auto victim : split(given, ",")) {
            setting.victims.emplace_back(trim_cell(victim));
        }
    }
    return engine::checked_setting(workspace, join(named), "--victim", std::move(setting));
}

} // namespace sanwise::cli
