// Reads a whole knowledge base.
#include "knowledge-base/knowledge.hpp"

#include "knowledge-base/encoding.hpp"
#include "knowledge-base/incidents.hpp"

#include <algorithm>

namespace sanwise::kb {
namespace {

void read_practices(KnowledgeBase& base, Knowledge& knowledge) {
    const auto [practices, documents] = base.contents();
    for (const auto& [key, document] : documents) {
        auto& file = knowledge.rule_files.emplace_back(Knowledge::RuleFile{document});
        for (const Practice& practice : practices) {
            if (practice.document == key) {
                file.practices.push_back(practice);
            }
        }
    }
    std::ranges::sort(knowledge.rule_files, {},
                      [](const Knowledge::RuleFile& file) { return file.practices.at(0).id; });
    for (const Practice& practice : practices) {
        if (practice.document.empty() && practice.status == "retired") {
            knowledge.retired.push_back(practice.id);
        }
    }
    for (const auto& row :
         base.database().run("SELECT DISTINCT practice FROM evidence ORDER BY practice")) {
        auto all = base.evidence(row[0]);
        std::ranges::sort(all, {},
                          [](auto& each) { return std::tie(each.learned_at, each.source); });
        for (Evidence& evidence : all) {
            knowledge.evidence.emplace_back(row[0], std::move(evidence));
        }
    }
}

Knowledge::Symptom whole_symptom(KnowledgeBase& base, const Cursor& row) {
    Database& database = base.database();
    Knowledge::Symptom symptom{row.text(1), row.text(2), row.bytes(3) == "proposed"};
    for (const auto& key :
         database.run("SELECT kind, key FROM symptom_key WHERE symptom = ? ORDER BY key",
                      {row.integer(0)})) {
        if (key[1] != folded(symptom.cause)) {
            (key[0] == "tag" ? symptom.tags : symptom.merged_causes).push_back(key[1]);
        }
    }
    database.each("SELECT incident.id, digest FROM incident"
                  " LEFT JOIN configuration ON configuration.id = configuration"
                  " WHERE symptom = ? ORDER BY time, fingerprint",
                  {row.integer(0)}, [&](const Cursor& incident) {
                      symptom.incidents.push_back(read_incident(base, incident.integer(0)));
                      symptom.incidents.back().setting.snapshot = incident.text(1);
                  });
    return symptom;
}

} // namespace

Knowledge read_knowledge(KnowledgeBase& base) {
    Database& database = base.database();
    Knowledge knowledge;
    database.read([&] {
        database.require_sound();
        read_practices(base, knowledge);
        database.each(
            "SELECT id, cause, fix, status FROM symptom ORDER BY cause COLLATE NOCASE", {},
            [&](const Cursor& row) { knowledge.symptoms.push_back(whole_symptom(base, row)); });
        knowledge.baselines = read_baselines(base);
        database.each("SELECT digest, snapshot FROM configuration", {}, [&](const Cursor& row) {
            knowledge.configurations.emplace(row.text(0), row.text(1));
        });
    });
    return knowledge;
}

} // namespace sanwise::kb
