// The knowledge base's record of what was learned, and from what.
#include "knowledge-base/storage.hpp"

namespace sanwise::kb {

void put_evidence(Database& database, const std::string& id, const Evidence& evidence) {
    using std::to_string;
    database.run("DELETE FROM evidence WHERE practice = ? AND source = ?", {id, evidence.source});
    const auto& held_out = evidence.held_out;
    const auto rows = database.run(
        "INSERT INTO evidence (practice, source, generator, problem, sites, held_out_reports,"
        " held_out_flagged, held_out_named, held_out_both, learned_at)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        " RETURNING id",
        {id, evidence.source, evidence.generator, evidence.problem, to_string(evidence.sites),
         to_string(held_out.reports), to_string(held_out.flagged), to_string(held_out.named),
         to_string(held_out.both), given_or_now(database, evidence.learned_at)});
    for (const auto& [role, witnesses] :
         {std::pair("explained", &evidence.explained),
          std::pair("counter-example", &evidence.counter_examples)}) {
        for (const auto& [report, hosts] : *witnesses) {
            database.run("INSERT INTO evidence_report VALUES (?, ?, ?, ?)",
                         {rows.at(0).at(0), role, report, hosts});
        }
    }
}

void KnowledgeBase::learn(const std::vector<Lesson>& lessons, bool accept) {
    database_.transact([&] {
        for (const auto& [id, rule, evidence] : lessons) {
            if (rule) {
                put(*rule, {id}, "learned", "proposed");
            }
            if (accept) {
                database_.run("UPDATE practice SET status = 'accepted',"
                              " changed_at = strftime('%Y-%m-%dT%H:%M:%SZ')"
                              " WHERE id = ? AND status = 'proposed'",
                              {id});
            }
            put_evidence(database_, id, evidence);
        }
    });
}

std::vector<Evidence> KnowledgeBase::evidence(const std::string& id) {
    std::vector<Evidence> result;
    database_.read([&] {
        for (const auto& row : database_.run(
                 "SELECT id, source, generator, problem, sites, held_out_reports, held_out_flagged,"
                 " held_out_named, held_out_both, learned_at FROM evidence WHERE practice = ?"
                 " ORDER BY id DESC",
                 {id})) {
            const auto count = [&](std::size_t column) { return std::stoul(row[column]); };
            Evidence& each = result.emplace_back(Evidence{row[1], row[2], row[3], count(4)});
            each.held_out = {count(5), count(6), count(7), count(8)};
            each.learned_at = row[9];
            for (const auto& witness :
                 database_.run("SELECT role, report, hosts FROM evidence_report "
                               "WHERE evidence = ? ORDER BY rowid",
                               {row[0]})) {
                (witness[0] == "explained" ? each.explained : each.counter_examples)
                    .push_back({witness[1], witness[2]});
            }
        }
    });
    return result;
}

} // namespace sanwise::kb
