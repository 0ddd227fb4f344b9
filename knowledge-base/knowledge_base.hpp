// What a site has decided and learned, kept in one SQLite file.
#pragma once

#include "knowledge-base/database.hpp"
#include "knowledge-base/evidence.hpp"
#include "support/source_text.hpp"

#include <optional>

namespace sanwise::kb {

struct Practice {
    std::string id;
    std::string origin;   // shipped, site or learned
    std::string status;   // proposed, accepted or retired
    std::string document; // its key among the documents; empty for a shipped rule
};

class KnowledgeBase {
public:
    /// Nothing if there is none yet. Never creates one.
    static std::optional<KnowledgeBase> open(const std::filesystem::path& path);
    /// A new one is private to its owner.
    static KnowledgeBase open_or_create(const std::filesystem::path& path);

    struct Contents {
        std::vector<Practice> practices;
        std::vector<std::pair<std::string, Document>> documents; // by key
    };
    Contents contents();

    /// Stores the rules `ids` of a rule file, in place of any that have those ids. Proposing a
    /// rule again leaves the decision on it as it is.
    void store(const Document& file, const std::vector<std::string>& ids, std::string_view origin,
               std::string_view status);
    /// An id that is not stored is taken to be a shipped rule's.
    void set_status(const std::vector<std::string>& ids, std::string_view status);

    struct Lesson {
        std::string id;
        std::optional<Document> rule; // nothing to leave the rule's text as it is
        Evidence evidence;
    };
    /// Stores all the lessons, or none. Evidence replaces that from the same source. `accept`
    /// accepts what is proposed, and leaves what is retired.
    void learn(const std::vector<Lesson>& lessons, bool accept);
    /// The latest first.
    std::vector<Evidence> evidence(const std::string& id);

    /// Stores all that `body` writes, or none of it.
    void transact(const std::function<void()>& body) { database_.transact(body); }
    /// All that `body` reads is of one moment.
    void read(const std::function<void()>& body) { database_.read(body); }
    /// For the code in this folder.
    Database& database() { return database_; }

private:
    void put(const Document& file, const std::vector<std::string>& ids, std::string_view origin,
             std::string_view status);

    explicit KnowledgeBase(const std::filesystem::path& path);

    Database database_;
};

} // namespace sanwise::kb
