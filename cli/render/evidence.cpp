#include "cli/render/evidence.hpp"

#include "cli/output.hpp"
#include "cli/render/paragraphs.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <span>

namespace sanwise::cli {
namespace {

std::string share(std::size_t part, std::size_t whole, std::string_view undefined) {
    return whole == 0
               ? std::string(undefined)
               : fmt::format("{:.2f}", static_cast<double>(part) / static_cast<double>(whole));
}

} // namespace

std::vector<std::string_view> condition_lines(std::string_view toml) {
    auto lines = split(toml, "\n");
    std::erase_if(lines, [](std::string_view line) {
        return !is_one_of(line.substr(0, line.find(' ')),
                          {"for", "when", "affects", "avoid", "count", "per", "at_least", "among",
                           "never", "with", "same", "unique", "within"});
    });
    return lines;
}

std::string explained_text(const kb::Evidence& evidence) {
    const auto problem = evidence.problem.empty() ? "" : " of \"" + evidence.problem + "\"";
    return fmt::format("{}{} from {}", counted(evidence.explained.size(), "report"), problem,
                       counted(evidence.sites, "site"));
}

std::string held_out_text(const kb::Evidence::HeldOut& held_out) {
    if (held_out.reports == 0) {
        return "not measured; no report on it could be held out";
    }
    const auto reports = counted(held_out.reports, "report");
    if (held_out.flagged == 0) {
        return fmt::format("recall 0.00 on {}; learning without their sites flags no host there",
                           reports);
    }
    return fmt::format("precision {}, recall {} on {}", share(held_out.both, held_out.flagged, ""),
                       share(held_out.both, held_out.named, ""), reports);
}

std::string first_few(const std::vector<std::string>& items, std::size_t most) {
    const auto shown = join(std::span(items).first(std::min(most, items.size())));
    return items.size() <= most ? shown : fmt::format("{} and {} more", shown, items.size() - most);
}

std::string render_evidence_text(const kb::Evidence& evidence) {
    Texts explained;
    for (const auto& witness : evidence.explained) {
        explained.push_back(witness.report);
    }
    Texts against;
    for (const auto& [report, hosts] : evidence.counter_examples) {
        const auto names = split(hosts, ",");
        Texts trimmed(names.size());
        std::ranges::transform(names, trimmed.begin(), trim);
        against.push_back(fmt::format("{} ({})", report, first_few(trimmed, 3)));
    }
    return wrapped("  explains: ", explained_text(evidence) + ": " + first_few(explained, 8)) +
           wrapped("  counter-examples: ",
                   against.empty() ? "none"
                                   : "flagged hosts are not named in " + first_few(against, 3)) +
           wrapped("  held out: ", held_out_text(evidence.held_out));
}

void write_evidence(JsonWriter& json, const kb::Evidence& evidence) {
    json.field("source", evidence.source).field("generator", evidence.generator);
    if (!evidence.learned_at.empty()) {
        json.field("learned_at", evidence.learned_at);
    }
    json.field("problem", evidence.problem).field("sites", evidence.sites);
    const auto write = [&](const kb::Evidence::Witness& witness) {
        json.field("report", witness.report).field("hosts", witness.hosts);
    };
    json.key("explained").records(evidence.explained, write);
    json.key("counter_examples").records(evidence.counter_examples, write);
    json.key("held_out").object([&] {
        const auto& held_out = evidence.held_out;
        json.field("reports", held_out.reports);
        json.key("precision").literal(share(held_out.both, held_out.flagged, "null"));
        json.key("recall").literal(share(held_out.both, held_out.named, "null"));
    });
}

} // namespace sanwise::cli
