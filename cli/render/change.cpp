#include "cli/render/change.hpp"

#include "cli/output.hpp"
#include "cli/render/json_writer.hpp"
#include "cli/render/paragraphs.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

constexpr std::size_t lines_listed = 12;

std::string describe(const Access& access) {
    auto text = fmt::format("{} to {}: {} -> {}", access.host, access.storage, access.before,
                            counted(access.after, access.unit));
    if (access.least < std::min(access.before, access.after)) {
        text += fmt::format(", dropping to {} midway", access.least);
    }
    return text + (access.expected ? " (expected)" : "");
}

template <class Visit>
void for_each_change(const Report& report, const ChangeKind& kind, std::string_view way,
                     const Visit& visit) {
    const Snapshot& snapshot = report.result.input.snapshot;
    const Table* table = snapshot.find(fmt::format("change_{}", kind.name));
    const Column* ways = table == nullptr ? nullptr : table->find("change");
    if (ways == nullptr) {
        return;
    }
    const Column* lasting = table->find("lasting");
    const Symbol wanted = snapshot.symbols.find(way);
    for (Row row = 0; wanted != missing && row < table->size(); ++row) {
        if (ways->cells[row] == wanted && (lasting == nullptr || lasting->cells[row] != no)) {
            visit(*table, row);
        }
    }
}

std::string paragraph(std::string_view heading, const std::vector<std::string>& lines,
                      bool show_all) {
    const auto shown = show_all ? lines.size() : std::min(lines.size(), lines_listed);
    std::string text;
    for (const auto& line : std::span(lines).first(shown)) {
        text += wrapped("  ", line);
    }
    if (shown < lines.size()) {
        text += fmt::format("  and {} more (--all shows each)\n", lines.size() - shown);
    }
    return lines.empty() ? "" : fmt::format("{}:\n{}\n", heading, text);
}

} // namespace

std::vector<Access> accesses(const Snapshot& snapshot) {
    std::vector<Access> found;
    const Table* table = snapshot.find("change_impact");
    for (Row row = 0; table != nullptr && row < table->size(); ++row) {
        const auto count = [&](const std::string& column) {
            return static_cast<std::size_t>(table->find(column)->numbers[row]);
        };
        const bool live = count("paths_before") != count("paths_after") ||
                          count("paths_left") < count("paths_before");
        const std::string column = live ? "paths" : "zoned";
        Access access{snapshot.text(*table, "from", row), snapshot.text(*table, "to", row),
                      table->cell("loses", row) == no,    live ? "live path" : "zoned path",
                      count(column + "_before"),          count(column + "_left"),
                      count(column + "_after"),           table->cell("expected", row) == yes};
        if (access.before != access.after || !access.gains) {
            found.push_back(access);
        }
    }
    std::sort(found.begin(), found.end(), [](const Access& a, const Access& b) {
        return std::tuple(a.gains, a.least > 0, a.host, a.storage) <
               std::tuple(b.gains, b.least > 0, b.host, b.storage);
    });
    return found;
}

std::vector<std::string> unexplained_pairs(const Snapshot& snapshot) {
    std::vector<std::string> lines;
    const Table* pairs = snapshot.find("change_pair");
    for (Row row = 0; pairs != nullptr && row < pairs->size(); ++row) {
        const auto text = [&](std::string_view column) {
            return snapshot.text(*pairs, column, row);
        };
        if (text("change") == "lost" && pairs->cell("lasting", row) == yes &&
            pairs->cell("live", row) != yes) {
            lines.push_back(fmt::format("{} and {} ({}{}{})", text("a"), text("b"), text("ends"),
                                        text("zone_name").empty() ? "" : ", zone ",
                                        text("zone_name")));
        }
    }
    std::sort(lines.begin(), lines.end());
    return lines;
}

std::vector<Ends> changes(const Report& report, const ChangeKind& kind, std::string_view way) {
    const Snapshot& snapshot = report.result.input.snapshot;
    std::vector<Ends> found;
    const Table* fabrics = snapshot.find("fabric");
    for_each_change(report, kind, way, [&](const Table& table, Row row) {
        found.push_back(
            {fabrics == nullptr ? "" : snapshot.text(*fabrics, "id", table.cell("fabric", row)),
             snapshot.text(table, kind.first, row), snapshot.text(table, kind.second, row)});
    });
    std::sort(found.begin(), found.end());
    return found;
}

std::size_t count_changes(const Report& report, const ChangeKind& kind, std::string_view way) {
    std::size_t count = 0;
    for_each_change(report, kind, way, [&](const Table&, Row) { ++count; });
    return count;
}

std::string describe(const engine::Doubt& doubt) {
    return doubt.file.empty()
               ? doubt.text
               : fmt::format("{}: {}", describe_place(doubt.file, doubt.line), doubt.text);
}

std::string render_waived(const Report& report) {
    std::vector<std::string> lines;
    lines.reserve(report.result.waived.size());
    for (const auto& [finding, waiver] : report.result.waived) {
        lines.push_back(fmt::format("{} on {}: {} ({}, until {})", waiver.rule, finding.entity,
                                    waiver.reason, waiver.owner, waiver.expires));
    }
    return paragraph("Waived", lines, report.show_all);
}

std::string render_effects(const Report& report) {
    const Snapshot& snapshot = report.result.input.snapshot;
    std::vector<std::string> losing;
    std::vector<std::string> gaining;
    for (const Access& access : accesses(snapshot)) {
        (access.gains ? gaining : losing).push_back(describe(access));
    }
    std::vector<std::string> fixed;
    fixed.reserve(report.result.change->fixed.size());
    for (const auto& finding : report.result.change->fixed) {
        fixed.push_back(fmt::format("{} on {}", finding.rule->id.text, finding.entity));
    }
    return paragraph("Loses paths", losing, report.show_all) +
           paragraph("Gains paths", gaining, report.show_all) +
           paragraph("Loses pairs that are not known to be logged in", unexplained_pairs(snapshot),
                     report.show_all) +
           paragraph("Fixed", fixed, report.show_all);
}

std::string render_verdict(const Report& report) {
    const engine::Comparison& change = *report.result.change;
    std::vector<std::string> doubts;
    doubts.reserve(change.doubts.size());
    for (const auto& doubt : change.doubts) {
        doubts.push_back(describe(doubt));
    }
    return paragraph("Cannot be told", doubts, report.show_all) +
           fmt::format("Paths: {} lost, {} gained. Pairs: {} lost, {} gained. Findings: {}, {}, "
                       "{}; {} as before.\nVerdict: {}\n",
                       count_changes(report, changed_paths, "lost"),
                       count_changes(report, changed_paths, "gained"),
                       count_changes(report, changed_pairs, "lost"),
                       count_changes(report, changed_pairs, "gained"),
                       counted(report.count(rules::Severity::error), "error"),
                       counted(report.count(rules::Severity::warning), "warning"),
                       counted(report.count(rules::Severity::note), "note"), change.unchanged,
                       name_of(change.verdict));
}

void write_change(JsonWriter& json, const Report& report) {
    const engine::Comparison& change = *report.result.change;
    const Snapshot& snapshot = report.result.input.snapshot;
    json.field("verdict", name_of(change.verdict));
    for (const ChangeKind& kind : {changed_paths, changed_pairs}) {
        for (const auto* way : {"lost", "gained"}) {
            json.key(fmt::format("{}s_{}", kind.name, way))
                .records(changes(report, kind, way), [&](const Ends& ends) {
                    json.field("fabric", ends[0])
                        .field(kind.first, ends[1])
                        .field(kind.second, ends[2]);
                });
        }
    }
    json.key("access").records(accesses(snapshot), [&](const Access& access) {
        json.field("host", access.host)
            .field("storage", access.storage)
            .field("counts", access.unit);
        json.field("before", access.before)
            .field("least", access.least)
            .field("after", access.after)
            .field("expected", access.expected);
    });
    json.key("doubts").records(change.doubts, [&](const engine::Doubt& doubt) {
        json.field("file", doubt.file).field("line", doubt.line).field("reason", doubt.text);
    });
    json.key("fixed").records(change.fixed,
                              [&](const auto& finding) { write_finding(json, report, finding); });
}

} // namespace sanwise::cli
