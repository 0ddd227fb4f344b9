// The tables of a source, and what they may lack.
#pragma once

#include <sanwise/table_writer.hpp>

#include <map>

namespace sanwise {

/// Nothing reaches the host before `commit`.
class Tables {
public:
    explicit Tables(const Host& host) : host_(host) {}

    /// A table exists from its first use on. Even without rows, it then counts as complete.
    TableWriter& operator[](std::string_view name) {
        auto found = writers_.find(name);
        if (found == writers_.end()) {
            found = writers_.try_emplace(std::string(name), host_, name).first;
        }
        return found->second;
    }

    /// Says that rows of a `table`, or cells of a `table.column`, may be missing until `command` is
    /// captured, so that no rule passes on their absence. The scope is an entity such as
    /// `storage:flash1`, or empty for everywhere.
    TableWriter& gap(Place place, std::string_view fact, std::string_view scope,
                     std::string_view command) {
        TableWriter& row = (*this)["coverage"].add(place);
        const auto dot = fact.find('.');
        row.set("table", fact.substr(0, dot));
        if (dot != std::string_view::npos) {
            row.set("column", fact.substr(dot + 1));
        }
        return row.set("scope", scope).set("complete", false).set("command", command);
    }

    void commit() {
        for (auto& [name, writer] : writers_) {
            writer.commit();
        }
        writers_.clear();
    }

private:
    Host host_;
    std::map<std::string, TableWriter, std::less<>> writers_;
};

} // namespace sanwise
