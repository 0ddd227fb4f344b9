#include "socket_names.hpp"

#include "common/pattern.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::health {
namespace {

// Of one of Cisco's physical interfaces.
std::optional<std::pair<int, int>> position_of(std::string_view port) {
    static const Pattern physical{R"(^fc(\d{1,4})[/_\-](\d{1,4})$)"};
    std::pair<int, int> position;
    return port.starts_with("fc") && search(port, physical, &position.first, &position.second)
               ? std::optional(position)
               : std::nullopt;
}

// `port5` and `p5` are `5`, and so is the `0/5` of Brocade's REST interface.
std::string_view plain_port(std::string_view port) {
    for (const std::string_view prefix : {"port ", "port_", "port-", "port", "p", "0/"}) {
        if (port.size() > prefix.size() && port.starts_with(prefix) &&
            is_digit(port[prefix.size()])) {
            return port.substr(prefix.size());
        }
    }
    return port;
}

} // namespace

std::string NameIndex::key(Row owner, std::string_view name) {
    return owner == missing || name.empty() ? "" : fmt::format("{}/{}", owner, name);
}

void NameIndex::enter(std::string name, Row row) {
    if (!name.empty()) {
        Row& entry = rows_.emplace(std::move(name), row).first->second;
        entry = entry == row ? row : missing;
    }
}

Row NameIndex::operator[](std::string_view name) const {
    const auto found = rows_.find(name);
    return found == rows_.end() ? missing : found->second;
}

SocketNames::SocketNames(const Health& health) {
    const Sockets& sockets = health.sockets;
    for (const Row row : rows_of(sockets)) {
        const Row owner = sockets.owner[row];
        const double index = sockets.index[row];
        const auto id = lower(health.text(sockets.id[row]));
        auto label = lower(health.text(sockets.label[row]));
        // A table without labels may end its ids in them, as in `mds1:fc1/3`.
        if (const auto start = id.rfind("fc");
            label.empty() && start != std::string::npos && position_of(id.substr(start))) {
            label = id.substr(start);
        }
        if (const auto position = position_of(label)) {
            label = fmt::format("fc{}/{}", position->first, position->second);
        }
        by_id_.enter(id, row);
        by_label_.enter(owner, label, row);
        if (!std::isnan(index)) {
            by_index_.enter(owner, fmt::format("{}", index), row);
            if (label.empty()) {
                unlabelled_[owner][index] = row;
            }
        }
    }
}

void SocketNames::note_measured(Row owner, std::string_view port) {
    if (const auto position = position_of(port); position && unlabelled_.contains(owner)) {
        measured_[owner].insert(*position);
    }
}

Row SocketNames::find(std::string_view id, Row owner, std::string_view port) const {
    const auto plain = plain_port(port);
    Row row = value_or(by_id_[id], by_label_.within(owner, port));
    row = row != missing ? row : by_label_.within(owner, plain);
    row = row != missing ? row : by_index_.within(owner, plain);
    return row != missing ? row : by_ordinal(owner, port);
}

// On Cisco an index is the ordinal of the interface. Beyond the first slot, only a capture of all
// interfaces tells it.
Row SocketNames::by_ordinal(Row owner, std::string_view port) const {
    const auto measured = measured_.find(owner);
    const auto position = measured == measured_.end() ? std::nullopt : position_of(port);
    if (!position) {
        return missing;
    }
    const auto& all = measured->second;
    const auto& sockets = unlabelled_.at(owner);
    if (position->first == 1) {
        const auto found = sockets.find(position->second - (sockets.contains(0) ? 1 : 0));
        return found == sockets.end() ? missing : found->second;
    }
    const auto own = all.find(*position);
    return all.size() == sockets.size() && own != all.end()
               ? std::next(sockets.begin(), std::distance(all.begin(), own))->second
               : missing;
}

} // namespace sanwise::health
