// The matrix of paths from hosts to arrays.
#include "cli/html/check.hpp"
#include "cli/html/rows.hpp"

namespace sanwise::cli::html {
namespace {

constexpr std::size_t hosts_listed = 15;
constexpr std::size_t most_columns = 18;    // as many as paper holds
constexpr std::size_t upright_letters = 60; // in all the headings of a table
constexpr std::size_t longest_heading = 28;

struct Tally {
    unsigned live = 0;
    unsigned down = 0;
    unsigned masked = 0;
    unsigned unknown = 0;
};

using ByFabric = std::map<std::string_view, Tally>;
using ByArray = std::map<Row, ByFabric>;

Markup cell_of(const ByFabric& fabrics) {
    Texts counts;
    Texts lines;
    Tally total;
    for (const auto& [fabric, tally] : fabrics) {
        counts.push_back(tally.unknown == 0 ? std::to_string(tally.live)
                                            : fmt::format("{}?", tally.live + tally.unknown));
        auto& line = lines.emplace_back(
            fmt::format("{}{}{} live", fabric, fabric.empty() ? "" : ": ", tally.live));
        for (const auto& [count, word] : {std::pair(tally.down, "down"),
                                          {tally.masked, "masked"},
                                          {tally.unknown, "unknown"}}) {
            line += count == 0 ? "" : fmt::format(", {} {}", count, word);
        }
        total = {total.live + tally.live, total.down + tally.down, total.masked + tally.masked,
                 total.unknown + tally.unknown};
    }
    const auto* tone = total.live > 0 ? "note" : "plain";
    if (total.unknown > 0) {
        tone = "unknown";
    } else if (total.down > 0) {
        tone = total.live > 0 ? "warning" : "error";
    }
    return Markup(R"(<td class="{}" title="{}">{}{}</td>)", tone, join(lines, "\n"),
                  join(counts, "+"), total.down > 0 ? "↓" : "");
}

class PathMatrix {
public:
    explicit PathMatrix(const Report& report)
        : report_(report), snapshot_(report.result.input.snapshot) {
        const Rows paths(snapshot_, "path");
        const Rows fabrics(snapshot_, "fabric");
        for (Row path = 0; path < paths.size(); ++path) {
            const Row host = paths.cell("host", path);
            const Row array = paths.cell("storage", path);
            if (host == missing || array == missing) {
                ++ownerless_;
                continue;
            }
            Tally& tally = reach_[host][array][fabrics.id(paths.cell("fabric", path))];
            if (const Truth live = paths.cell("live", path); live == no) {
                ++(paths.cell("masked", path) == yes ? tally.masked : tally.down);
            } else {
                ++(live == yes ? tally.live : tally.unknown);
            }
        }
        order_hosts();
    }

    [[nodiscard]] std::size_t ownerless() const { return ownerless_; }

    // Many arrays are parted among several tables, each with the hosts that reach one of them.
    [[nodiscard]] Markup draw() const {
        const std::size_t count = (arrays_.size() + most_columns - 1) / most_columns;
        Markup markup;
        for (std::size_t i = 0; i < count; ++i) {
            markup += draw(static_cast<Row>(i * arrays_.size() / count),
                           static_cast<Row>((i + 1) * arrays_.size() / count));
        }
        return markup;
    }

private:
    // Of equally severe findings, one on the host itself says more than one that many share.
    void order_hosts() {
        using Rank = std::tuple<rules::Severity, bool, Mark>;
        constexpr Rank clean{rules::Severity::note, true, unmarked};
        std::map<std::string_view, Rank> worst;
        const auto& findings = report_.result.verdicts.findings;
        for (Mark mark = 0;
             mark < findings.size() && findings[mark].severity != rules::Severity::note; ++mark) {
            for (const auto host : findings[mark].affects) {
                Rank& rank = worst.try_emplace(host, clean).first->second;
                rank = std::min(rank,
                                {findings[mark].severity, findings[mark].affects.size() > 1, mark});
            }
        }
        const auto rank_of = [&](Row host) {
            return worst.try_emplace(hosts_.id(host), clean).first->second;
        };
        std::multimap<Rank, Row> ranked;
        for (Row host = 0; host < hosts_.size(); ++host) {
            ranked.emplace(rank_of(host), host);
        }
        for (const auto& [rank, host] : ranked) {
            order_.emplace_back(std::get<Mark>(rank), host);
        }
    }

    [[nodiscard]] Markup draw(Row first, Row end) const {
        const auto gap = [](Row width) {
            return width == 0 ? Markup() : Markup(R"(<td colspan="{}"></td>)", width);
        };
        Markup rows;
        std::size_t index = 0;
        for (const auto& [mark, host] : order_) {
            Markup cells;
            Row column = first;
            for (auto at = reach_[host].lower_bound(first);
                 at != reach_[host].end() && at->first < end; ++at) {
                cells.add("{}{}", gap(at->first - column), cell_of(at->second));
                column = at->first + 1;
            }
            if (!cells.empty() || (first == 0 && reach_[host].empty())) {
                rows.add("\n<tr class=\"{}\"><th>{}</th>{}{}<td>{}{}</td></tr>",
                         item_class(index++, hosts_listed), hosts_.id(host), cells,
                         gap(end - column),
                         cells.empty() ? badge("plain", "no known path") : Markup(),
                         badge_of(report_, mark));
            }
        }
        Markup headings;
        std::size_t letters = 0;
        for (Row array = first; array < end; ++array) {
            letters += characters(arrays_.id(array)) + 2;
            headings.add(R"(<th title="{}"><span>{}</span></th>)", arrays_.id(array),
                         shortened(arrays_.id(array), longest_heading));
        }
        return rows.empty()
                   ? rows
                   : Markup(
                         R"(<div class="list card matrix {}"><div class="scroll"><table><thead><tr><th>Host</th>{}<th>Worst finding that affects it</th></tr></thead><tbody>{}</tbody></table></div></div>)",
                         letters > upright_letters ? "many" : "", headings, rows);
    }

    const Report& report_;
    const Snapshot& snapshot_;
    Rows hosts_{snapshot_, "host"};
    Rows arrays_{snapshot_, "storage"};
    std::vector<ByArray> reach_ = std::vector<ByArray>(hosts_.size());
    std::vector<std::pair<Mark, Row>> order_;
    std::size_t ownerless_ = 0;
};

} // namespace

void add_paths(Page& page, const Report& report) {
    const Snapshot& snapshot = report.result.input.snapshot;
    if (!Rows(snapshot, "path").present()) {
        return;
    }
    const PathMatrix matrix(report);
    if (matrix.ownerless() == Rows(snapshot, "path").size()) {
        page.add("Paths",
                 Markup(R"(<p class="soft">No path from a host to an array is known.</p>)"));
        return;
    }
    auto lead = fmt::format("Live paths in each fabric{}: 2+2 is two in each of two. ↓ marks zoned "
                            "paths that are down, and ? counts paths that are not known to be up.",
                            report.result.change ? ", afterwards" : "");
    if (!Rows(snapshot, "path").whole()) {
        lead += " The input is incomplete, so there may be more.";
    }
    if (matrix.ownerless() > 0) {
        lead += fmt::format(" Paths with no known host or array are left out ({}).",
                            matrix.ownerless());
    }
    page.add("Paths", matrix.draw(), lead);
}

} // namespace sanwise::cli::html
