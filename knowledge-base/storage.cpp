#include "knowledge-base/storage.hpp"

#include "knowledge-base/encoding.hpp"
#include "support/files.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::kb {

std::string checked_cause(std::string_view cause) {
    if (folded(cause).empty()) {
        throw Error("the cause is blank; say in a few words what went wrong");
    }
    return join(split(valid_utf8(cause), " \t\r\n"), " ");
}

std::string checked_fix(std::string_view fix) {
    return valid_utf8(trim(fix));
}

Id add_symptom(Database& database, const Diagnosed& diagnosed) {
    const Id symptom =
        database.number("INSERT INTO symptom (cause, fix, status) VALUES (?, ?, ?) RETURNING id",
                        {checked_cause(diagnosed.cause), checked_fix(diagnosed.fix),
                         diagnosed.proposed ? "proposed" : "accepted"});
    add_key(database, symptom, "cause", folded(diagnosed.cause));
    return symptom;
}

void add_key(Database& database, Id symptom, std::string_view kind, std::string_view key) {
    database.run("INSERT INTO symptom_key VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                 {kind, key, symptom});
}

Id symptom_with_key(Database& database, std::string_view kind, std::string_view key) {
    return database.number("SELECT symptom FROM symptom_key WHERE kind = ? AND key = ?",
                           {kind, key});
}

Recorded add_incident(Database& database, Id symptom, const Incident& incident,
                      const Signature& signature) {
    const auto bytes = pack(incident.observation);
    const auto fingerprint = incident.fingerprint.empty()
                                 ? digest(fmt::format("{}\n{}", incident.began.value_or(0), bytes))
                                 : incident.fingerprint;
    if (const Id known =
            database.number("SELECT id FROM incident WHERE fingerprint = ? AND symptom = ?",
                            {fingerprint, symptom});
        known != 0) {
        return {.symptom = symptom, .incident = known};
    }
    const Id id = database.number(
        "INSERT INTO incident (symptom, fingerprint, began, seconds, source, recorded_at, time)"
        " SELECT ?1, ?2, ?3, ?4, ?5, strftime('%Y-%m-%dT%H:%M:%SZ', recorded),"
        " coalesce(?3, unixepoch(recorded)) FROM (SELECT iif(?6 = '', 'now', ?6) AS recorded)"
        " RETURNING id",
        {symptom, fingerprint, incident.began, incident.seconds, valid_utf8(incident.source),
         incident.recorded_at});
    database.run("INSERT INTO observation VALUES (?, ?)", {id, Blob{bytes}});
    database.run("INSERT INTO signature VALUES (?, ?, ?, ?)",
                 {id, symptom, signature.scheme, Blob{signature.bytes}});
    std::int64_t rank = 0;
    for (const auto& [component, metric] : incident.markers) {
        database.run("INSERT INTO marker VALUES (?, ?, ?, ?)", {id, ++rank, component, metric});
    }
    return {.symptom = symptom, .incident = id, .is_new_incident = true};
}

void put_setting(Database& database, Id incident, const Setting& setting) {
    if (!setting.snapshot.empty()) {
        const auto key = digest(setting.snapshot);
        database.run("INSERT INTO configuration (digest, snapshot) VALUES (?, ?)"
                     " ON CONFLICT DO NOTHING",
                     {key, setting.snapshot});
        database.run("UPDATE incident SET configuration ="
                     " (SELECT id FROM configuration WHERE digest = ?) WHERE id = ?",
                     {key, incident});
    }
    if (!setting.snapshot.empty() || !setting.victims.empty()) {
        database.run("DELETE FROM victim WHERE incident = ?", {incident});
    }
    for (const auto& victim : setting.victims) {
        database.run("INSERT INTO victim VALUES (?, ?) ON CONFLICT DO NOTHING", {incident, victim});
    }
}

std::vector<Marker> markers_of(Database& database, Id incident) {
    std::vector<Marker> markers;
    database.each("SELECT component, metric FROM marker WHERE incident = ? ORDER BY rank",
                  {incident}, [&](const Cursor& row) {
                      markers.push_back({row.text(0), row.text(1)});
                  });
    return markers;
}

std::vector<std::string> victims_of(Database& database, Id incident) {
    std::vector<std::string> victims;
    database.each("SELECT entity FROM victim WHERE incident = ? ORDER BY entity", {incident},
                  [&](const Cursor& row) { victims.push_back(row.text(0)); });
    return victims;
}

std::string united_fixes(const std::string& first, const std::string& second) {
    auto united = first;
    for (const auto line : split(second, "\r\n")) {
        const auto lines = split(united, "\r\n");
        if (std::ranges::none_of(lines, [&](auto own) { return folded(own) == folded(line); })) {
            united += fmt::format("{}{}", united.empty() ? "" : "\n", line);
        }
    }
    return united;
}

void drop_orphans(Database& database) {
    database.run("DELETE FROM symptom"
                 " WHERE NOT EXISTS (SELECT 1 FROM incident WHERE symptom = symptom.id)");
    database.run(
        "DELETE FROM configuration"
        " WHERE NOT EXISTS (SELECT 1 FROM incident WHERE configuration = configuration.id)");
}

} // namespace sanwise::kb
