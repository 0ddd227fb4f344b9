#include "cli/render/groups.hpp"

#include <sanwise/text.hpp>

namespace sanwise::cli {

std::vector<std::span<const rules::Finding>>
group_by_rule(std::span<const rules::Finding> findings) {
    std::vector<std::span<const rules::Finding>> groups;
    for (auto first = findings.begin(); first != findings.end();) {
        const auto end = std::find_if(first, findings.end(), [&](const rules::Finding& finding) {
            return finding.rule != first->rule || finding.severity != first->severity;
        });
        groups.emplace_back(first, end);
        first = end;
    }
    return groups;
}

std::string_view message_after_entity(const rules::Finding& finding) {
    const std::string_view message = finding.message;
    const auto subject = finding.entity.substr(finding.entity.find(':') + 1) + " ";
    return message.substr(message.starts_with(subject) ? subject.size() : 0);
}

std::map<std::string_view, WantedCapture> wanted_captures(const Report& report) {
    std::map<std::string_view, WantedCapture> commands;
    for (const auto& gap : report.result.verdicts.not_checked) {
        for (const auto& [command, scope] : gap.captures) {
            WantedCapture& wanted = commands[command];
            if (!scope.empty()) {
                wanted.scopes.insert(scope);
            }
            if (!includes(wanted.rules, gap.rule->id.text)) {
                wanted.rules.push_back(gap.rule->id.text);
            }
        }
    }
    return commands;
}

} // namespace sanwise::cli
