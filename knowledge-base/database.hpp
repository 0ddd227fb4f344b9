// A SQLite connection whose failures are Errors that name the file.
#pragma once

#include "support/error.hpp"

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace sanwise::kb {

struct Blob {
    std::string_view bytes;
};

/// What a `?` in a statement stands for. An optional without a number is NULL.
using Argument = std::variant<std::string_view, std::int64_t, std::optional<double>, Blob>;
using Arguments = std::initializer_list<Argument>;

/// A row of a result, while it is the current one. NULL reads as empty, or as 0.
class Cursor {
public:
    explicit Cursor(sqlite3_stmt* statement) : statement_(statement) {}

    [[nodiscard]] std::string_view bytes(int column) const;
    [[nodiscard]] std::string text(int column) const { return std::string(bytes(column)); }
    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] std::optional<double> real(int column) const;
    [[nodiscard]] int size() const;

private:
    sqlite3_stmt* statement_;
};

class Database {
public:
    using Rows = std::vector<std::vector<std::string>>;

    /// The file must exist.
    explicit Database(const std::filesystem::path& path);

    /// Runs one statement. `visit` may run others.
    void each(const std::string& sql, Arguments arguments,
              const std::function<void(const Cursor&)>& visit);
    Rows run(const std::string& sql, Arguments arguments = {});
    /// The first column of the last row; 0 if there is no row.
    std::int64_t number(const std::string& sql, Arguments arguments = {});
    void run_script(const std::string& sql);

    /// Runs `body` holding the write lock. All of it is stored, or none. Within another
    /// transaction, it is a part of that one. A damaged file is refused.
    void transact(const std::function<void()>& body);
    /// All that `body` reads is of one moment.
    void read(const std::function<void()>& body) { within("BEGIN", body); }

    /// Reads every page, the first time. An Error if one is damaged.
    void require_sound();
    [[nodiscard]] Error damaged(std::string_view how) const;

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] sqlite3* handle() const { return handle_.get(); }
    void check(int status) const;

private:
    using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

    void within(const char* begin, const std::function<void()>& body);

    std::string name_;
    bool is_sound_ = false;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
    std::map<std::string, Statement> idle_statements_;
};

} // namespace sanwise::kb
