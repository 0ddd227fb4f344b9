// States each Unity in the neutral tables, for the shipped rules, and in its own, for rules.toml.
#include "answers.hpp"

namespace unity {
namespace {

using sanwise::Place;
using sanwise::Tables;
using sanwise::TableWriter;

// Values of the API's enumerations.
constexpr std::string_view link_up = "32784";
constexpr std::string_view link_down = "32785";
constexpr std::string_view unknown_health = "0";
constexpr std::string_view snapshot_access = "2";

// The hexadecimal digits of a name of 16 bytes, in lower case; empty if it is anything else.
std::string long_name(std::string_view name) {
    const auto digits = sanwise::lower(sanwise::join(sanwise::split(name, ":"), ""));
    const bool good =
        digits.size() == 32 && digits.find_first_not_of("0123456789abcdef") == std::string::npos;
    return good ? digits : "";
}

class Statement {
public:
    Statement(const sanwise::Host& host, Tables& tables, const std::string& address, Array& array)
        : host_(host), tables_(tables), array_(array), name_(address) {}

    void write() {
        write_system();
        write_ports();
        write_initiators();
        write_logins();
        write_members();
        write_masking();
        write_hosts_and_volumes();
        cover("array_port", {"fcPort"});
        cover("unity_port", {"fcPort"});
        cover("host_object", {"host"});
        cover("unity_host", {"host"});
        cover("host_object_member", {"hostInitiator"});
        cover("unity_initiator", {"hostInitiator"});
        cover("unity_login", {"fcPort", "hostInitiator", "hostInitiatorPath"});
        cover("volume", {"lun"});
        cover("masking", {"hostLUN", "hostInitiator"});
    }

private:
    Listing& listing(std::string_view type) { return array_.listings[type]; }

    // Ids are unique across arrays only with the array's name.
    [[nodiscard]] std::string id(std::string_view key) const {
        return key.empty() ? "" : name_ + "/" + std::string(key);
    }

    // Gives the id of a row, which this states. Rows with one id are joined, so an object may be
    // referred to although its own listing was not captured.
    std::string refer(std::string_view name, Place place, std::string_view key) {
        if (!key.empty()) {
            row(name, place, key);
        }
        return id(key);
    }

    TableWriter& row(std::string_view name, Place place, std::string_view key) {
        return tables_[name].add(place).set("id", id(key)).set("storage", name_);
    }

    void reject(std::string_view type, const Object& object, std::string_view reason) {
        host_.unread(object.place, reason);
        listing(type).damaged = true;
    }

    void write_system() {
        const auto& systems = listing("system").objects;
        const Object system = systems.empty() ? Object{array_.place, {}} : systems.begin()->second;
        if (!system["name"].empty()) {
            name_ = system["name"];
        }
        tables_["storage"]
            .add(system.place)
            .set("id", name_)
            .set("kind", "disk")
            .set("vendor", "Dell")
            .set("model", system["model"])
            .set("serial", system["serialNumber"])
            .set("captured", true);
    }

    void write_ports() {
        for (const auto& [key, port] : listing("fcPort").objects) {
            const auto names = long_name(port["wwn"]); // the node's, then the port's
            const auto processor = port["storageProcessor.id"];
            if (names.empty() || processor.empty()) {
                reject("fcPort", port,
                       "this port lacks a `wwn` of 16 bytes or a `storageProcessor`");
                continue;
            }
            int fastest = 0;
            for (const auto speed : sanwise::split(port["availableSpeeds"])) {
                fastest = std::max(fastest, sanwise::parse_integer(speed).value_or(0));
            }
            const auto status = sanwise::split(port["operationalStatus"]);
            const bool up = sanwise::includes(status, link_up);
            const bool known = up || sanwise::includes(status, link_down);
            row("controller", port.place, processor).set("pair", "sp");
            tables_["array_port"]
                .add(port.place)
                .set("storage", name_)
                .set("controller", id(processor))
                .set("wwnn", sanwise::wwn(names.substr(0, 16)))
                .set("wwpn", sanwise::wwn(names.substr(16)))
                .set("label", key)
                .set("online", known ? std::optional(up) : std::nullopt)
                .set("speed", port["currentSpeed"] == "0" ? "" : port["currentSpeed"])
                .set("max_speed", fastest > 0 ? std::optional(fastest) : std::nullopt);
            row("unity_port", port.place, key)
                .set("health", port["health.value"] == unknown_health ? "" : port["health.value"])
                .set("health_text", port["health.descriptions"])
                .set("needs_replacement", port["needsReplacement"]);
        }
    }

    void write_initiators() {
        for (const auto& [key, initiator] : listing("hostInitiator").objects) {
            const auto owner = initiator["parentHost.id"];
            if (const auto wwpn = sanwise::wwn(initiator["portWWN"]); !wwpn.empty()) {
                row("unity_initiator", initiator.place, key)
                    .set("wwpn", wwpn)
                    .set("unity_host", id(owner))
                    .set("assigned", !owner.empty())
                    .set("ignored", initiator["isIgnored"]);
                if (!owner.empty()) {
                    hosts_.emplace(owner, initiator.place);
                    fc_hosts_.emplace(owner);
                }
            } else if (!initiator["portWWN"].empty()) { // an iSCSI initiator has none
                reject("hostInitiator", initiator, "`portWWN` is not a WWN");
            }
        }
    }

    void write_logins() {
        for (const auto& [key, path] : listing("hostInitiatorPath").objects) {
            const auto port = path["fcPort.id"]; // an iSCSI path has none
            const auto initiator = path["initiator.id"];
            if (initiator.empty() || !sanwise::is_one_of(path["isLoggedIn"], {"true", "false"})) {
                reject("hostInitiatorPath", path, "this path lacks `initiator` or `isLoggedIn`");
            } else if (!port.empty() && path["isLoggedIn"] == "true") {
                if (listing("fcPort").complete() && listing("fcPort")[port].fields.empty()) {
                    reject("fcPort", path, "the list of ports lacks this path's port");
                }
                logged_in_.emplace(initiator);
                tables_["unity_login"]
                    .add(path.place)
                    .set("storage", name_)
                    .set("unity_initiator", refer("unity_initiator", path.place, initiator))
                    .set("unity_port", refer("unity_port", path.place, port))
                    .set("controller", id(listing("fcPort")[port]["storageProcessor.id"]));
            }
        }
    }

    void write_members() {
        for (const auto& [key, initiator] : listing("hostInitiator").objects) {
            const auto owner = initiator["parentHost.id"];
            const auto wwpn = sanwise::wwn(initiator["portWWN"]);
            // The array gives an ignored initiator none of its host's LUNs.
            if (!owner.empty() && !wwpn.empty() && initiator["isIgnored"] != "true") {
                const bool online = logged_in_.contains(key);
                const bool known = online || listing("hostInitiatorPath").complete();
                tables_["host_object_member"]
                    .add(initiator.place)
                    .set("host_object", id(owner))
                    .set("wwpn", wwpn)
                    .set("online", known ? std::optional(online) : std::nullopt);
            }
        }
    }

    // A Unity presents every LUN on all its ports, so no mapping has a port set.
    void write_masking() {
        for (const auto& [key, access] : listing("hostLUN").objects) {
            if (access["host.id"].empty() || access["lun.id"].empty()) {
                reject("hostLUN", access, "this entry lacks `host` or `lun`");
                continue;
            }
            // A snapshot is a volume of its own: a host that has it does not share the LUN.
            std::string volume(access["lun.id"]);
            if (access["type"] == snapshot_access) {
                volume.append("@").append(access["snap.id"].empty() ? "snapshot"
                                                                    : access["snap.id"]);
            }
            hosts_.emplace(access["host.id"], access.place);
            volumes_.emplace(volume, access.place);
            tables_["masking"]
                .add(access.place)
                .set("host_object", id(access["host.id"]))
                .set("volume", id(volume))
                .set("lun", access["hlu"])
                .set("read_only", access["isReadOnly"]);
        }
    }

    void write_hosts_and_volumes() {
        for (const auto& [key, object] : listing("host").objects) {
            hosts_[key] = object.place;
        }
        for (const auto& [key, place] : hosts_) {
            row("host_object", place, key)
                .set("name", listing("host")[key]["name"])
                .set("protocol", fc_hosts_.contains(key) ? "fc" : "")
                .set("one_host", true)
                .set("complete", listing("hostInitiator").complete());
            row("unity_host", place, key).set("host_object", id(key));
        }
        for (const auto& [key, lun] : listing("lun").objects) {
            volumes_[key] = lun.place;
        }
        for (const auto& [key, place] : volumes_) {
            const Object& lun = listing("lun")[key];
            row("volume", place, key)
                .set("name", lun["name"])
                .set("wwid", long_name(lun["wwn"]))
                .set("bytes", lun["sizeTotal"])
                .set("pair", "sp");
        }
    }

    // Without this, rules would take a missing row for a fact.
    void cover(std::string_view name, std::initializer_list<std::string_view> types) {
        std::vector<std::string> requests;
        for (const auto type : types) {
            if (!listing(type).complete()) {
                requests.push_back(request_for(type));
            }
        }
        if (requests.empty()) {
            tables_[name]; // complete, even if it has no row
        } else {
            tables_.gap(array_.place, name, "storage:" + name_, sanwise::join(requests, "; "));
        }
    }

    const sanwise::Host& host_;
    Tables& tables_;
    Array& array_;
    std::string name_;
    std::set<std::string> logged_in_;
    std::set<std::string> fc_hosts_;
    std::map<std::string, Place> hosts_;
    std::map<std::string, Place> volumes_;
};

void read_unity(const sanwise::Host& host, std::span<const sanwise::File> files) {
    Tables tables(host);
    for (auto& [address, array] : read_answers(host, files)) {
        Statement(host, tables, address, array).write();
    }
    tables.commit();
}

} // namespace
} // namespace unity

SANWISE_PLUGIN(sanwise::Source<unity::read_unity>);
