// Findings as JSON.
#include "cli/render/json_writer.hpp"
#include "cli/render/report.hpp"

#include <span>

namespace sanwise::cli {
namespace {

void write_unchecked(JsonWriter& json, const rules::NotChecked& gap) {
    json.field("rule", gap.rule->id.text).field("reason", explain_unchecked(gap));
    json.field("judged", gap.judged)
        .field("unknown", gap.unknown)
        .key("entities")
        .texts(std::span(gap.entities).first(std::min<std::size_t>(gap.entities.size(), 10)));
    json.key("capture").array([&] {
        for (const auto& capture : gap.captures) {
            json.object(
                [&] { json.field("command", capture.command).field("scope", capture.scope); });
        }
    });
}

} // namespace

void write_finding(JsonWriter& json, const Report& report, const rules::Finding& finding) {
    json.field("rule", finding.rule->id.text).field("severity", name_of(finding.severity));
    json.field("entity", finding.entity)
        .field("message", finding.message)
        .field("fix", finding.fix);
    json.key("source").object(
        [&] { json.field("file", finding.file).field("line", finding.line); });
    json.key("affects").texts(report.affected(finding));
    if (!finding.status.empty()) {
        json.field("status", finding.status);
    }
}

std::string render_json(const Report& report) {
    const auto& verdicts = report.result.verdicts;
    JsonWriter json(512 * verdicts.findings.size());
    json.object([&] {
        json.key("findings").records(verdicts.findings, [&](const auto& finding) {
            write_finding(json, report, finding);
        });
        json.key("not_checked").records(verdicts.not_checked, [&](const auto& gap) {
            write_unchecked(json, gap);
        });
        json.key("unread").records(report.result.input.unread(), [&](const engine::Remark& remark) {
            json.field("file", remark.file)
                .field("line", remark.line)
                .field("reason", remark.text)
                .field("partial", remark.partial);
        });
        json.key("assumptions")
            .records(report.result.input.assumptions(), [&](const engine::Remark& remark) {
                json.field("file", remark.file)
                    .field("line", remark.line)
                    .field("text", remark.text);
            });
        json.key("waived").records(report.result.waived, [&](const engine::Waived& waived) {
            write_finding(json, report, waived.finding);
            json.field("reason", waived.waiver.reason)
                .field("owner", waived.waiver.owner)
                .field("expires", waived.waiver.expires);
        });
        if (report.result.change) {
            json.key("change").object([&] { write_change(json, report); });
        }
        json.key("summary").object([&] {
            json.field("errors", report.count(rules::Severity::error))
                .field("warnings", report.count(rules::Severity::warning));
            json.field("notes", report.count(rules::Severity::note))
                .field("rules", report.result.rules.size());
            json.field("partial", report.result.input.is_partial());
        });
    });
    return json.take();
}

} // namespace sanwise::cli
