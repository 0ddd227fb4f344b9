#include "knowledge-base/file.hpp"

#include "knowledge-base/encoding.hpp"
#include "knowledge-base/incidents.hpp"
#include "knowledge-base/migrations.hpp"

#include <boost/endian/conversion.hpp>
#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <fstream>

namespace sanwise::kb {
namespace {

namespace fs = std::filesystem;

// What the schema's constraints cannot say, each with a query for the first row that breaks it.
constexpr std::array<std::pair<const char*, const char*>, 5> invariants{{
    {"a row refers to one that is missing", "SELECT 1 FROM pragma_foreign_key_check"},
    {"an incident has lost its data",
     "SELECT 1 FROM incident WHERE id NOT IN (SELECT incident FROM observation)"},
    {"an incident's signature is missing, or under another symptom",
     "SELECT 1 FROM incident LEFT JOIN signature ON incident = id"
     " WHERE signature.symptom IS NOT incident.symptom"},
    {"a symptom has no incident",
     "SELECT 1 FROM symptom WHERE id NOT IN (SELECT symptom FROM incident)"},
    {"no cause leads to a symptom", "SELECT 1 FROM symptom WHERE id NOT IN (SELECT symptom FROM "
                                    "symptom_key WHERE kind = 'cause')"},
}};

std::int64_t incidents_ever(KnowledgeBase& base) {
    return base.database().number("SELECT seq FROM sqlite_sequence WHERE name = 'incident'");
}

void require_replaceable(KnowledgeBase& base, const fs::path& target) {
    if (!fs::exists(target) || (fs::is_regular_file(target) && fs::is_empty(target))) {
        return;
    }
    if (fs::equivalent(target, base.database().name())) {
        throw Error(fmt::format("{}: this is the knowledge base itself", target.string()));
    }
    auto other = is_knowledge_base(target) ? KnowledgeBase::open(target) : std::nullopt;
    if (!other || KeyedDigest(*other)("") != KeyedDigest(base)("") ||
        incidents_ever(*other) > incidents_ever(base)) {
        throw Error(fmt::format("{}: this exists, and is no earlier backup of {}; name a new file",
                                target.string(), base.database().name()));
    }
}

void copy_pages(Database& from, Database& to) {
    // The lock is taken first, so that waiting for a writer is told apart from failing to write.
    from.read([&] {
        from.run("SELECT count(*) FROM sqlite_schema");
        sqlite3_backup* backup = sqlite3_backup_init(to.handle(), "main", from.handle(), "main");
        to.check(backup == nullptr ? sqlite3_errcode(to.handle()) : SQLITE_OK);
        const int status = sqlite3_backup_step(backup, -1);
        sqlite3_backup_finish(backup);
        to.check(status);
    });
}

void sync_folder(const fs::path& folder) {
    const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        ::fsync(descriptor);
        ::close(descriptor);
    }
}

} // namespace

void create_private(const fs::path& path) {
    const auto check = [&](int result) {
        if (result < 0 && errno != EEXIST) {
            throw Error(fmt::format("{}: cannot create the knowledge base: {}", path.string(),
                                    std::generic_category().message(errno)));
        }
        return result;
    };
    fs::path folder;
    for (const auto& part : fs::absolute(path).parent_path()) {
        folder /= part;
        if (!fs::exists(folder)) {
            check(::mkdir(folder.c_str(), S_IRWXU));
        }
    }
    if (const int created =
            check(::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR));
        created >= 0) {
        ::close(created);
    }
}

bool is_knowledge_base(const fs::path& path) {
    constexpr std::size_t application_id_offset = 68;
    std::array<unsigned char, application_id_offset + sizeof application_id> header{};
    if (std::error_code unusable; fs::is_regular_file(path, unusable)) {
        std::ifstream(path, std::ios::binary)
            .read(reinterpret_cast<char*>(header.data()), header.size());
    }
    return std::string_view(reinterpret_cast<const char*>(header.data()), header.size())
               .starts_with("SQLite format 3") &&
           boost::endian::load_big_s32(&header[application_id_offset]) == application_id;
}

Census verify(KnowledgeBase& base) {
    Database& database = base.database();
    Census census;
    database.read([&] {
        if (const auto verdict = database.run("PRAGMA integrity_check(1)").at(0).at(0);
            verdict != "ok") {
            throw database.damaged(verdict.substr(verdict.rfind('\n') + 1));
        }
        for (const auto& [fault, query] : invariants) {
            if (database.number(std::string(query) + " LIMIT 1") != 0) {
                throw database.damaged(fault);
            }
        }
        database.each("SELECT bytes FROM observation UNION ALL SELECT bytes FROM baseline", {},
                      [&](const Cursor& row) { unpack(row.bytes(0), database.name()); });
        database.each("SELECT digest, snapshot FROM configuration", {}, [&](const Cursor& row) {
            if (digest(row.bytes(1)) != row.bytes(0)) {
                throw database.damaged("a stored configuration has changed");
            }
        });
        census = {static_cast<std::int64_t>(format_of(database)),
                  database.number("SELECT count(*) FROM practices"),
                  database.number("SELECT count(*) FROM symptom"),
                  database.number("SELECT count(*) FROM incident"),
                  database.number("SELECT count(*) FROM baselines")};
    });
    return census;
}

Census back_up(KnowledgeBase& base, const fs::path& target) {
    require_replaceable(base, target);
    base.database().require_sound();
    const auto final_path = fs::weakly_canonical(fs::absolute(target));
    const fs::path draft = fmt::format("{}.{}.part", final_path.string(), getpid());
    create_private(draft);
    Census census;
    try {
        Database copy(draft);
        copy_pages(base.database(), copy);
        auto copied = KnowledgeBase::open_or_create(draft);
        census = verify(copied);
        fs::rename(draft, final_path);
    } catch (...) {
        fs::remove(draft);
        throw;
    }
    sync_folder(final_path.parent_path());
    return census;
}

KeyedDigest::KeyedDigest(KnowledgeBase& base)
    : key_(base.database().run("SELECT key FROM secret").at(0).at(0)) {}

std::string KeyedDigest::operator()(std::string_view bytes) const {
    return digest(key_ + std::string(bytes));
}

} // namespace sanwise::kb
