// Findings as CSV, one a row.
#include "cli/render/csv.hpp"

#include "cli/output.hpp"
#include "cli/render/report.hpp"

#include <sanwise/text.hpp>

#include <re2/re2.h>

namespace sanwise::cli {

// An apostrophe keeps a spreadsheet from running a cell that starts like a formula. One that parts
// cells at semicolons or tabs takes no notice of these quotes, so a cell may start there too.
std::string csv_cell(std::string_view given) {
    static const RE2 inner_formula(R"(([;\t\n])("*[=+\-@]))");
    const bool like_formula = !trim(given).empty() && contains("=+-@", trim(given).substr(0, 1));
    auto text = (like_formula ? "'" : "") + printable(given);
    RE2::GlobalReplace(&text, inner_formula, R"(\1'\2)");
    if (text.find_first_of(",;\"\n\t") == std::string::npos) {
        return text;
    }
    std::string quoted = "\"";
    for (const char c : text) {
        quoted.append(c == '"' ? 2 : 1, c);
    }
    return quoted + '"';
}

std::string render_csv(const Report& report) {
    std::string text = "rule,severity,entity,message,fix,file,line,affects\r\n";
    for (const auto& finding : report.result.verdicts.findings) {
        text += join(std::array{csv_cell(finding.rule->id.text),
                                csv_cell(name_of(finding.severity)), csv_cell(finding.entity),
                                csv_cell(finding.message), csv_cell(finding.fix),
                                csv_cell(finding.file), std::to_string(finding.line),
                                csv_cell(join(report.affected(finding), " "))},
                     ",");
        text += "\r\n";
    }
    return text;
}

} // namespace sanwise::cli
