// States arrays in the neutral tables.
#include "common/arrays/steps.hpp"

#include <sanwise/tables.hpp>

#include <fmt/core.h>

namespace sanwise::arrays {
namespace {

class Statement {
public:
    Statement(const Host& host, std::string_view vendor) : tables_(host), vendor_(vendor) {}

    void add(const Array& array) {
        array_ = &array;
        row("storage", array.place)
            .set("id", array.name)
            .set("kind", "disk")
            .set("vendor", vendor_)
            .set("model", array.model)
            .set("firmware", array.firmware)
            .set("serial", array.serial)
            .set("captured", true)
            .set("virtualiser", array.virtualiser ? "true" : "");
        for (const auto& [name, controller] : array.controllers) {
            owned_row("controller", controller.place, name).set("pair", controller.pair);
        }
        add_ports();
        add_hosts();
        add_volumes();
        add_masking();
        add_coverage();
    }

    void commit() { tables_.commit(); }

private:
    TableWriter& row(std::string_view name, Place place) { return tables_[name].add(place); }

    TableWriter& owned_row(std::string_view name, Place place, std::string_view key) {
        return row(name, place).set("id", id(key)).set("storage", array_->name);
    }

    [[nodiscard]] std::string id(std::string_view key) const {
        return key.empty() ? std::string() : fmt::format("{}/{}", array_->name, key);
    }

    void add_ports() {
        for (const auto& [wwpn, port] : array_->ports) {
            row("array_port", port.place)
                .set("wwpn", wwpn)
                .set("wwnn", port.wwnn)
                .set("storage", array_->name)
                .set("controller", id(port.controller))
                .set("label", port.label)
                .set("role", port.role)
                .set("virtual", port.is_virtual)
                .set("base_wwpn", port.base_wwpn)
                .set("host_io", port.host_io)
                .set("reserved_for", port.reserved_for)
                .set("partner_wwpn", port.partner_wwpn)
                .set("tenant", port.tenant)
                .set("online", port.online)
                .set("fabric_wwn", port.fabric_wwn)
                .set("speed", port.speed)
                .set("max_speed", port.max_speed);
        }
    }

    void add_hosts() {
        for (const auto& [key, object] : array_->hosts) {
            owned_row("host_object", object.place, key)
                .set("name", object.name)
                .set("tenant", object.tenant)
                .set("type", object.type)
                .set("os_family", object.os_family)
                .set("group", object.group)
                .set("protocol", object.members.empty() ? object.protocol : "fc")
                .set("one_host", array_->one_host)
                .set("complete", object.complete);
            for (const auto& [wwpn, member] : object.members) {
                row("host_object_member", member.place)
                    .set("host_object", id(key))
                    .set("wwpn", wwpn)
                    .set("online", member.online);
            }
        }
    }

    // The pair that serves every volume, if the array has no other.
    [[nodiscard]] std::string_view only_pair() const {
        std::set<std::string_view> pairs;
        for (const auto& [name, controller] : array_->controllers) {
            pairs.insert(controller.pair);
        }
        return pairs.size() == 1 && !array_->gaps.contains("array_port") ? *pairs.begin() : "";
    }

    void add_volumes() {
        const auto pair = only_pair();
        for (const auto& [key, volume] : array_->volumes) {
            owned_row("volume", volume.place, key)
                .set("name", volume.name)
                .set("wwid", volume.wwid)
                .set("bytes", volume.bytes)
                .set("online", volume.online)
                .set("pair", volume.pair.empty() ? pair : volume.pair)
                .set("controller", id(volume.controller));
        }
        for (const auto& [key, volume] : array_->backend_volumes) {
            owned_row("backend_volume", volume.place, key)
                .set("name", key)
                .set("wwid", volume.wwid);
        }
    }

    void add_port_set(const std::string& name, const Mapping& mapping) {
        PortSet all{.complete = true};
        for (const auto& part : mapping.port_sets) {
            const PortSet& set = array_->port_sets.at(part);
            all.wwpns.insert(set.wwpns.begin(), set.wwpns.end());
            all.complete = all.complete && set.complete;
        }
        owned_row("port_set", mapping.place, name).set("complete", all.complete);
        TableWriter& members = tables_["port_set_member"];
        for (const auto& wwpn : all.wwpns) {
            members.add(mapping.place).set("port_set", id(name)).set("wwpn", wwpn);
        }
    }

    void add_masking() {
        std::set<std::string> stated;
        for (const auto& [key, mapping] : array_->mappings) {
            const auto ports = join(mapping.port_sets, "+");
            if (!ports.empty() && stated.insert(ports).second) {
                add_port_set(ports, mapping);
            }
            row("masking", mapping.place)
                .set("host_object", id(key.host))
                .set("volume", id(key.volume))
                .set("lun", key.lun)
                .set("read_only", array_->volumes.at(key.volume).read_only)
                .set("by_group", mapping.by_group)
                .set("port_set", id(ports));
        }
    }

    void add_coverage() {
        for (const std::string_view name :
             {"array_port", "host_object", "host_object_member", "volume", "masking"}) {
            if (const auto gap = array_->gaps.find(name); gap != array_->gaps.end()) {
                tables_.gap(array_->place, name, fmt::format("storage:{}", array_->name),
                            join(gap->second, "; "));
            } else {
                tables_[name];
            }
        }
    }

    Tables tables_;
    std::string_view vendor_;
    const Array* array_ = nullptr;
};

} // namespace

void read_arrays(const Host& host, const Dialect& dialect, std::span<const File> files) {
    std::deque<FileOutputs> outputs;
    for (const File& file : files) {
        outputs.push_back(find_outputs(host, dialect, file));
    }
    Statement statement(host, dialect.vendor);
    for (const ArrayOutputs& group : group_by_array(host, dialect.vendor, outputs)) {
        const Output& first = group.found.front()->output;
        Array array{.place = first.file->at(first.list.line), .name = group.name};
        std::vector<Output*> own;
        own.reserve(group.found.size());
        for (Found* found : group.found) {
            own.push_back(&found->output);
            fill(array.firmware, found->firmware);
        }
        Capture capture(host, own);
        dialect.describe(capture, array);
        statement.add(array);
    }
    statement.commit();
}

} // namespace sanwise::arrays
