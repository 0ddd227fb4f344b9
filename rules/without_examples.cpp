#include "rules/without_examples.hpp"

#include <algorithm>

namespace sanwise::rules {

std::string without_examples(std::string_view pack) {
    std::string kept;
    kept.reserve(pack.size());
    bool in_example = false;
    while (!pack.empty()) {
        const auto line = pack.substr(0, std::min(pack.find('\n'), pack.size() - 1) + 1);
        pack.remove_prefix(line.size());
        // A capture's prompt may start with a bracket too, so only these headings end an example.
        const auto starts = [&](std::initializer_list<std::string_view> headings) {
            return line[0] == '[' && std::ranges::any_of(headings, [&](auto heading) {
                       return line.starts_with(heading);
                   });
        };
        in_example = in_example ? !starts({"[[rule]]", "[rule.let]", "[rule.params]", "[let]",
                                           "[table.", "[[profile]]"})
                                : starts({"[[rule.example]]", "[fixture."});
        kept += in_example ? "\n" : line;
    }
    return kept;
}

} // namespace sanwise::rules
