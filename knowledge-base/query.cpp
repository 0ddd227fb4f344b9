#include "knowledge-base/query.hpp"

#include "support/literals.hpp"

#include <sanwise/text.hpp>

#include <fmt/format.h>
#include <sqlite3.h>

#include <chrono>
#include <cmath>

namespace sanwise::kb {
namespace {

using Deadline = std::chrono::steady_clock::time_point;
using Prepared = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

// A query holds writers up, and they wait for 30 seconds.
constexpr std::chrono::seconds longest_query{20};
constexpr int largest_answer_mib = 256;
constexpr int largest_answer = largest_answer_mib << 20;
constexpr const char* only_reads = "`sanwise kb sql` only reads: give it one SELECT";

// SQLite counts ATTACH, BEGIN and many a PRAGMA as read-only, and runs some while it prepares them.
int authorise(void* /*unused*/, int action, const char* first, const char* second,
              const char* /*database*/, const char* /*view*/) {
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE: return SQLITE_OK;
    case SQLITE_FUNCTION:
        return is_one_of(lower(second), {"load_extension", "fts3_tokenizer"}) ? SQLITE_DENY
                                                                              : SQLITE_OK;
    case SQLITE_PRAGMA:
        return is_one_of(lower(first), {"table_info", "table_list"}) ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_UPDATE: // asked, but not done, on the first use of a function such as json_each
        return std::string_view(first) == "sqlite_master" ? SQLITE_OK : SQLITE_DENY;
    default: return SQLITE_DENY;
    }
}

int is_late(void* deadline) {
    return std::chrono::steady_clock::now() > *static_cast<const Deadline*>(deadline) ? 1 : 0;
}

Error too_large() {
    return Error{fmt::format("the query needs more than {} MiB; add a LIMIT", largest_answer_mib)};
}

void check_query(const Database& database, int status) {
    const std::string message = sqlite3_errmsg(database.handle());
    if (status == SQLITE_AUTH || contains(message, "modif")) {
        throw Error(only_reads);
    }
    if (status == SQLITE_INTERRUPT) {
        throw Error(fmt::format("the query was stopped after {} seconds", longest_query.count()));
    }
    if (status == SQLITE_NOMEM || status == SQLITE_TOOBIG) {
        throw too_large();
    }
    if (status == SQLITE_ERROR || status == SQLITE_MISMATCH) {
        throw Error(fmt::format("in the query: {}{}", message,
                                message.starts_with("no such") ? "; see `sanwise kb --help`" : ""));
    }
    database.check(status);
}

// Null once only spaces and comments are left.
Prepared next_statement(const Database& database, const char*& rest) {
    sqlite3_stmt* statement = nullptr;
    check_query(database, sqlite3_prepare_v2(database.handle(), rest, -1, &statement, &rest));
    return {statement, sqlite3_finalize};
}

Answer::Cell cell_at(sqlite3_stmt* statement, int column) {
    const Cursor row(statement);
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL: return {};
    case SQLITE_INTEGER: return {Answer::Cell::number, row.text(column)};
    case SQLITE_FLOAT:
        return {std::isfinite(*row.real(column)) ? Answer::Cell::number : Answer::Cell::text,
                format_number(*row.real(column))};
    case SQLITE_BLOB: {
        std::string digits;
        for (const char byte : row.bytes(column)) {
            fmt::format_to(std::back_inserter(digits), "{:02x}", static_cast<unsigned char>(byte));
        }
        return {Answer::Cell::text, digits};
    }
    default: return {Answer::Cell::text, row.text(column)};
    }
}

} // namespace

Answer query(KnowledgeBase base, const std::string& sql) {
    constexpr int steps_between_looks = 1000;
    Database& database = base.database();
    Deadline deadline = std::chrono::steady_clock::now() + longest_query;
    database.run_script("PRAGMA query_only = ON; PRAGMA temp_store = MEMORY");
    sqlite3_limit(database.handle(), SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_hard_heap_limit64(largest_answer);
    sqlite3_set_authorizer(database.handle(), authorise, nullptr);
    sqlite3_progress_handler(database.handle(), steps_between_looks, is_late, &deadline);

    const char* rest = sql.c_str();
    const auto statement = next_statement(database, rest);
    if (!statement || sqlite3_stmt_readonly(statement.get()) == 0 ||
        sqlite3_column_count(statement.get()) == 0 || next_statement(database, rest)) {
        throw Error(only_reads);
    }
    Answer answer;
    const int width = sqlite3_column_count(statement.get());
    for (int column = 0; column < width; ++column) {
        answer.columns.emplace_back(sqlite3_column_name(statement.get(), column));
    }
    std::size_t size = 0;
    int status = sqlite3_step(statement.get());
    for (; status == SQLITE_ROW; status = sqlite3_step(statement.get())) {
        auto& row = answer.rows.emplace_back();
        for (int column = 0; column < width; ++column) {
            size += sizeof(Answer::Cell) +
                    row.emplace_back(cell_at(statement.get(), column)).value.size();
        }
        if (size > largest_answer) {
            throw too_large();
        }
    }
    check_query(database, status);
    return answer;
}

} // namespace sanwise::kb
