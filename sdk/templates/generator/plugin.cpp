// Proposes rules from problem reports, for `sanwise learn --generator @NAME@`.
#include <sanwise/generator.hpp>

#include <set>

namespace {

// The values of a column that a reported host has, and no other host of those snapshots.
std::set<std::string> suspects(const sanwise::Host& host, const sanwise::Casebook& casebook,
                               std::string_view column) {
    std::set<std::string> guilty;
    std::set<std::string> innocent{""};
    for (const sanwise_report& report : casebook.reports()) {
        const auto answer = casebook.evaluate(casebook.affected(), column, {&report.snapshot, 1});
        for (sanwise::Row row = 0; row < answer.rows(); ++row) {
            const bool named =
                std::binary_search(report.named, report.named + report.named_count, row);
            (named ? guilty : innocent).emplace(host.text(answer.cells[row]));
        }
    }
    std::erase_if(guilty, [&](const std::string& value) { return innocent.contains(value); });
    return guilty;
}

void generate(const sanwise::Host& host, const sanwise::Casebook& casebook) {
    using sanwise::toml_string;
    const auto table = sanwise::from_abi(casebook.types()[casebook.affected()].name);
    for (const sanwise_member& member : casebook.members(casebook.affected())) {
        if (member.type != SANWISE_TEXT || (member.flags & SANWISE_MEMBER_DERIVED) != 0) {
            continue;
        }
        const std::string column(sanwise::from_abi(member.name));
        for (const std::string& value : suspects(host, casebook, column)) {
            // Sanwise measures each proposal against the reports, with the validator itself.
            casebook.propose("avoid " + value,
                             "title = " + toml_string("Avoid " + value) +
                                 "\ncategory = 'cartesian'" + "\nfor = " + toml_string(table) +
                                 "\navoid." + toml_string(column) + " = " + toml_string(value));
        }
    }
}

} // namespace

SANWISE_PLUGIN(sanwise::Generator<generate>);
