#include "knowledge-base/knowledge_base.hpp"

#include "knowledge-base/file.hpp"
#include "knowledge-base/migrations.hpp"

#include <fmt/core.h>

namespace sanwise::kb {

KnowledgeBase::KnowledgeBase(const std::filesystem::path& path) : database_(path) {
    // Reading more would slow every command. A larger file is read whole only before a change.
    constexpr std::uintmax_t quickly_read = 8U << 20U;
    const auto size = std::filesystem::file_size(path);
    // SQLite takes a file of one byte for an empty one.
    if (size == 1) {
        throw Error(fmt::format("{}: this is not a Sanwise knowledge base", path.string()));
    }
    if (format_of(database_) != 0 && size <= quickly_read) {
        database_.require_sound();
    }
}

std::optional<KnowledgeBase> KnowledgeBase::open(const std::filesystem::path& path) {
    if (!std::filesystem::exists(path)) {
        return std::nullopt;
    }
    KnowledgeBase base(path);
    if (format_of(base.database_) == 0) {
        return std::nullopt;
    }
    migrate(base.database_);
    return base;
}

KnowledgeBase KnowledgeBase::open_or_create(const std::filesystem::path& path) {
    create_private(path);
    KnowledgeBase base(path);
    migrate(base.database_);
    return base;
}

KnowledgeBase::Contents KnowledgeBase::contents() {
    Contents result;
    database_.read([&] {
        for (const auto& row :
             database_.run("SELECT id, origin, status, document FROM practice ORDER BY id")) {
            result.practices.push_back({row[0], row[1], row[2], row[3]});
        }
        for (const auto& row : database_.run("SELECT id, name, text FROM document ORDER BY id")) {
            result.documents.emplace_back(row[0], Document{row[1], row[2]});
        }
    });
    return result;
}

void KnowledgeBase::store(const Document& file, const std::vector<std::string>& ids,
                          std::string_view origin, std::string_view status) {
    database_.transact([&] { put(file, ids, origin, status); });
}

void KnowledgeBase::put(const Document& file, const std::vector<std::string>& ids,
                        std::string_view origin, std::string_view status) {
    const auto key = database_
                         .run("INSERT INTO document (name, text) VALUES (?, ?) RETURNING id",
                              {file.name, file.text})
                         .at(0)
                         .at(0);
    for (const auto& id : ids) {
        database_.run(
            "INSERT INTO practice (id, origin, status, document) VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET origin = excluded.origin, document = excluded.document,"
            " changed_at = excluded.changed_at,"
            " status = iif(excluded.status = 'proposed', status, excluded.status)",
            {id, origin, status, key});
    }
    database_.run("DELETE FROM document WHERE id NOT IN (SELECT document FROM practice WHERE "
                  "document IS NOT NULL)");
}

void KnowledgeBase::set_status(const std::vector<std::string>& ids, std::string_view status) {
    database_.transact([&] {
        for (const auto& id : ids) {
            database_.run("INSERT INTO practice (id, origin, status) VALUES (?, 'shipped', ?)"
                          " ON CONFLICT DO UPDATE SET status = excluded.status, changed_at = "
                          "excluded.changed_at",
                          {id, status});
        }
    });
}

} // namespace sanwise::kb
