// The names under which monitoring tools know a switch's ports.
#pragma once

#include "model.hpp"

#include <set>

namespace sanwise::health {

/// Rows by name. A name that two rows share stands for neither.
class NameIndex {
public:
    void enter(std::string name, Row row);
    void enter(Row owner, std::string_view name, Row row) { enter(key(owner, name), row); }

    Row operator[](std::string_view name) const;
    [[nodiscard]] Row within(Row owner, std::string_view name) const {
        return (*this)[key(owner, name)];
    }

private:
    static std::string key(Row owner, std::string_view name);

    std::map<std::string, Row, std::less<>> rows_;
};

/// All names are in lower case.
class SocketNames {
public:
    explicit SocketNames(const Health& health);

    /// Must be told every measured port before `find` is asked.
    void note_measured(Row owner, std::string_view port);
    /// By its whole id, or by what its switch calls it.
    [[nodiscard]] Row find(std::string_view id, Row owner, std::string_view port) const;

private:
    using Position = std::pair<int, int>; // a slot, and a port in it

    [[nodiscard]] Row by_ordinal(Row owner, std::string_view port) const;

    NameIndex by_id_;
    NameIndex by_label_;
    NameIndex by_index_;
    std::map<Row, std::map<double, Row>> unlabelled_; // of each switch, by index
    std::map<Row, std::set<Position>> measured_;
};

} // namespace sanwise::health
