#include "engine/learning/incidents.hpp"

#include "engine/learning/corpus.hpp"
#include "knowledge-base/incidents.hpp"

#include <fmt/core.h>

namespace sanwise::engine {

Loaded load_stored(const Workspace& workspace, const std::string& name, const std::string& json) {
    return load(workspace, {{.name = name, .content = json, .reader = "json"}}, {}, {});
}

kb::Setting checked_setting(const Workspace& workspace, const std::string& name,
                            const std::string& place, kb::Setting setting) {
    if (setting.victims.empty()) {
        return setting;
    }
    Report report{.snapshot = name, .stored = std::make_shared<std::string>(setting.snapshot)};
    for (const auto& victim : setting.victims) {
        report.entities.push_back({victim, place});
    }
    const Corpus corpus(workspace, {report}, {}, {}, [](auto...) {});
    setting.victims.clear();
    for (const auto& entity : corpus.cases()[0].report.entities) {
        setting.victims.push_back(entity.name);
    }
    return setting;
}

std::vector<Report> incident_reports(const Workspace& workspace) {
    std::vector<Report> reports;
    std::map<kb::Id, std::shared_ptr<const std::string>> snapshots;
    const auto add = [&](kb::KnowledgeBase& base, const kb::ProblemReport& stored) {
        auto& snapshot = snapshots[stored.configuration];
        if (!snapshot) {
            snapshot =
                std::make_shared<std::string>(kb::read_configuration(base, stored.configuration));
        }
        Report& report = reports.emplace_back(
            Report{.id = fmt::format("incident-{}", stored.incident),
                   .problem = stored.cause,
                   .snapshot = fmt::format("configuration-{}.json", stored.configuration),
                   .stored = snapshot});
        for (const auto& victim : stored.victims) {
            report.entities.push_back({victim, fmt::format("incident {}", stored.incident)});
        }
    };
    if (auto base = kb::KnowledgeBase::open(workspace.knowledge_base())) {
        base->read([&] {
            for (const auto& stored : kb::problem_reports(*base)) {
                add(*base, stored);
            }
        });
    }
    if (reports.empty()) {
        throw Error("no incident has a configuration and victims; record some with `sanwise record "
                    "METRICS --cause TEXT --config INPUT --victim ENTITY`");
    }
    return reports;
}

} // namespace sanwise::engine
