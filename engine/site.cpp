#include "engine/site.hpp"

#include "support/files.hpp"
#include "support/suggest.hpp"
#include "support/toml_file.hpp"

#include <sanwise/text.hpp>
#include <sanwise/version.hpp>

#include <fmt/core.h>

#include <chrono>

namespace sanwise::engine {
namespace {

namespace fs = std::filesystem;

class InventoryWriter {
public:
    InventoryWriter(Snapshot& snapshot, std::string_view file)
        : snapshot_(snapshot), file_(snapshot.symbols.intern(file)) {}

    void add_host(const TomlTable& host) {
        const auto name = add_row(
            "host", host, {"os", "os_version", "cluster", "environment", "purpose", "fenced"},
            {"name", "ports", "standby"});
        add_ports(host.list("ports"), name, "", "", "false");
        add_ports(host.list("standby"), name, "", "", "true");
    }

    void add_storage(const TomlTable& storage) {
        const auto name =
            add_row("storage", storage,
                    {"kind", "vendor", "model", "firmware", "environment", "virtualiser"},
                    {"name", "ports", "controllers"});
        add_ports(storage.list("ports"), "", name, "", "false");
        for (const auto& [key, ports] : storage.entries("controllers")) {
            const auto id = fmt::format("{}/{}", name, key.text);
            snapshot_.add_row("controller", {file_, key.line}, {{"id", id}, {"storage", name}});
            add_ports(ports.list(), "", name, id, "false");
        }
    }

    void add_fabric(const TomlTable& fabric) {
        const auto name = name_of(fabric);
        snapshot_.add_row("site_fabric", {file_, name.line}, {{"name", name.text}});
        for (const auto& value : fabric.list("switches")) {
            const auto member = value.text();
            claim(member, "switch", lower(trim(member.text)));
            snapshot_.add_row("site_fabric", {file_, member.line},
                              {{"name", name.text}, {"member", lower(trim(member.text))}});
        }
    }

    void add_floor(const TomlTable& floor) {
        floor.allow_only({"kind", "vendor", "model", "minimum", "note"});
        const auto kind = floor.find("kind");
        if (!kind && !floor.find("vendor") && !floor.find("model")) {
            throw floor.error("a floor needs a kind, a vendor or a model");
        }
        std::vector<std::string> releases;
        for (const auto& value : floor.require("minimum").list()) {
            const auto& release = releases.emplace_back(value.text().text);
            if (release.find_first_of(" ,*<>+") != std::string::npos ||
                !std::is_eq(compare_versions(release, release))) {
                throw value.error(
                    R"(expected a release such as "9.1.1c", or a list with one for each train)");
            }
        }
        const Place place{file_, floor.require("minimum").located("").line};
        snapshot_.add_row(
            "advisory", place,
            {{"id", fmt::format("{}#floor{}", snapshot_.symbols[file_], ++floors_)},
             {"kind",
              kind ? kind->one_of(snapshot_.schema.find("advisory")->find("kind")->values) : ""},
             {"vendor", floor.text("vendor").text},
             {"model", floor.text("model").text},
             {"minimum", join(releases)},
             {"note", floor.text("note").text}});
    }

private:
    static SourceText name_of(const TomlTable& section) {
        auto name = section.require("name").text();
        if (trim(name.text).empty()) {
            throw name.error("the name is empty");
        }
        return name;
    }

    static std::string cell_of(const TomlValue& value, const ColumnSpec& column) {
        if (column.type == SANWISE_BOOLEAN) {
            return value.boolean() ? "true" : "false";
        }
        std::string text(trim(value.text().text));
        return column.values.empty() || includes(column.values, lower(text))
                   ? text
                   : value.one_of(column.values);
    }

    std::string add_row(std::string_view table, const TomlTable& section,
                        const std::vector<std::string>& columns, std::vector<std::string> keys) {
        keys.insert(keys.end(), columns.begin(), columns.end());
        section.allow_only(keys);
        const auto name = name_of(section);
        snapshot_.add_row(table, {file_, name.line}, {{"id", name.text}});
        for (const auto& column : columns) {
            if (const auto value = section.find(column)) {
                const auto cell = cell_of(*value, *snapshot_.schema.find(table)->find(column));
                if (is_one_of(column, {"os", "os_version", "vendor", "model", "firmware"})) {
                    // Kept apart, since a capture may say it in other words.
                    snapshot_.add_row("site_description", {file_, value->located("").line},
                                      {{table, name.text}, {"column", column}, {"value", cell}});
                } else {
                    snapshot_.add(table).add(column).cells.back() = snapshot_.symbols.intern(cell);
                }
            }
        }
        return name.text;
    }

    void claim(const SourceText& where, std::string_view kind, std::string_view key) {
        if (const auto [first, is_new] =
                lines_.emplace(fmt::format("{} {}", kind, key), where.line);
            !is_new) {
            throw where.error(
                fmt::format("this {} is already listed on line {}", kind, first->second));
        }
    }

    void add_ports(const std::vector<TomlValue>& ports, std::string_view host,
                   std::string_view storage, std::string_view controller,
                   std::string_view standby) {
        for (const auto& port : ports) {
            const auto wwpn = port.text();
            auto digits = lower(wwpn.text.starts_with("0x") ? wwpn.text.substr(2) : wwpn.text);
            std::erase_if(digits, [](char c) { return contains(":-. ", {&c, 1}); });
            if (digits.size() != 16 ||
                digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
                throw wwpn.error("this is not a WWN of eight hexadecimal bytes");
            }
            claim(wwpn, "port", digits);
            snapshot_.add_row("inventory", {file_, wwpn.line},
                              {{"wwpn", digits},
                               {"host", host},
                               {"storage", storage},
                               {"controller", controller},
                               {"standby", standby}});
        }
    }

    Snapshot& snapshot_;
    Symbol file_;
    int floors_ = 0;
    std::map<std::string, std::uint32_t> lines_;
};

std::string read_date(const TomlValue& value) {
    std::string text;
    if (const auto* date = value.node().as_date()) {
        text = fmt::format("{:04}-{:02}-{:02}", (*date)->year, (*date)->month, (*date)->day);
    } else if (value.node().is_string()) {
        text = value.text().text;
    }
    const auto parts = split(text, "-");
    const auto part = [&](std::size_t i) { return parse_integer(parts[i]).value_or(0); };
    if (text.size() != 10 || parts.size() != 3 || parts[0].size() != 4 || parts[1].size() != 2 ||
        !(std::chrono::year(part(0)) / part(1) / part(2)).ok()) {
        throw value.error("expected a date such as 2027-06-30");
    }
    return text;
}

// A value of any type that an option can have, as the command line would give it.
std::string option_text(const TomlValue& value) {
    if (value.node().is_boolean()) {
        return value.boolean() ? "true" : "false";
    }
    if (value.node().is_integer()) {
        return std::to_string(value.integer());
    }
    const auto* number = value.node().as_floating_point();
    return number == nullptr ? value.text().text : fmt::format("{}", number->get());
}

} // namespace

bool FabricFiles::matches(const std::string& file) const {
    auto whole = fs::absolute(base / pattern).lexically_normal().string();
    whole.resize(whole.find_last_not_of('/') + 1);
    const auto path = fs::absolute(file).lexically_normal().string();
    return matches_glob(whole, path) || matches_glob(whole + "/*", path) ||
           (!contains(pattern, "/") && matches_glob(pattern, std::string(base_name(file))));
}

Site::Site(std::string name, std::string text)
    : name_(name),
      file_(std::make_shared<TomlTable>(TomlTable::parse(std::move(name), std::move(text)))) {
    file_->allow_only({"fabric", "host", "storage", "rules", "waiver", "support_matrix",
                       "advisories", "floor", "plugins", "metric"});
}

Site Site::find(const fs::path& named, const Paths& inputs, const std::string& encoding) {
    constexpr std::string_view usual_name = "sanwise.toml";
    fs::path path = named.empty() && fs::exists(usual_name) ? usual_name : named;
    for (const auto& input : inputs) {
        if (path.empty() && fs::is_directory(input) && fs::exists(input / usual_name)) {
            path = input / usual_name;
        }
    }
    return path.empty() ? Site()
                        : Site(path.lexically_normal().string(), read_text(path, encoding));
}

std::vector<FabricFiles> Site::fabrics() const {
    std::vector<FabricFiles> result;
    for (const auto& entry : file_ ? file_->list("fabric") : std::vector<TomlValue>{}) {
        const auto fabric = entry.table();
        fabric.allow_only({"name", "files", "switches"});
        for (const auto& pattern :
             fabric.find("switches") ? fabric.list("files") : fabric.require("files").list()) {
            result.push_back({fabric.require("name").text().text, pattern.text().text,
                              fs::path(name_).parent_path()});
        }
    }
    return result;
}

std::vector<Waiver> Site::waivers() const {
    std::vector<Waiver> result;
    for (const auto& entry : file_ ? file_->list("waiver") : std::vector<TomlValue>{}) {
        const auto waiver = entry.table();
        waiver.allow_only({"rule", "entity", "reason", "owner", "expires"});
        const auto text = [&](std::string_view key) {
            const auto value = waiver.require(key).text();
            if (trim(value.text).empty()) {
                throw value.error(fmt::format("a waiver needs its {}", key));
            }
            return std::string(trim(value.text));
        };
        result.push_back({text("rule"), text("entity"), text("reason"), text("owner"),
                          read_date(waiver.require("expires")), waiver.text("rule").line});
    }
    return result;
}

Paths Site::support_files() const {
    Paths paths;
    for (const auto* key : {"support_matrix", "advisories"}) {
        for (const auto& value : file_ ? file_->list(key) : std::vector<TomlValue>{}) {
            if (!fs::exists(
                    paths.emplace_back(fs::path(name_).parent_path() / value.text().text))) {
                throw value.error("there is no such file; the path starts from this file's folder");
            }
        }
    }
    return paths;
}

void Site::add_inventory(Snapshot& snapshot) const {
    if (!file_) {
        return;
    }
    InventoryWriter writer(snapshot, name_);
    for (const auto& fabric : file_->list("fabric")) {
        writer.add_fabric(fabric.table());
    }
    for (const auto& host : file_->list("host")) {
        writer.add_host(host.table());
    }
    for (const auto& storage : file_->list("storage")) {
        writer.add_storage(storage.table());
    }
    for (const auto& floor : file_->list("floor")) {
        writer.add_floor(floor.table());
    }
}

void Site::configure(Kernel& kernel) const {
    const auto at = [](const SourceText& key, const auto& step) {
        try {
            step();
        } catch (const Error& error) {
            throw key.error(error.what());
        }
    };
    for (const auto& section : file_ ? file_->entries("plugins") : TomlTable::Entries{}) {
        const SourceText& plugin = section.first;
        at(plugin, [&] { static_cast<void>(kernel.plugin(plugin.text)); });
        for (const auto& option : section.second.table().entries()) {
            const auto value = option_text(option.second);
            at(option.first, [&] { kernel.set_option(plugin.text, option.first.text, value); });
        }
    }
}

void Site::configure(std::vector<rules::Rule>& rules) const {
    std::vector<std::string> ids;
    ids.reserve(rules.size());
    for (const auto& rule : rules) {
        ids.push_back(rule.id.text);
    }
    for (const auto& waiver : file_ ? file_->list("waiver") : std::vector<TomlValue>{}) {
        if (const auto id = waiver.table().require("rule").text(); !includes(ids, id.text)) {
            throw id.error(
                fmt::format("there is no rule `{}`{}", id.text, suggestion(id.text, ids)));
        }
    }
    for (const auto& [id, settings] : file_ ? file_->entries("rules") : TomlTable::Entries{}) {
        const auto position =
            static_cast<std::size_t>(std::find(ids.begin(), ids.end(), id.text) - ids.begin());
        if (position == ids.size()) {
            throw id.error(
                fmt::format("there is no rule `{}`{}", id.text, suggestion(id.text, ids)));
        }
        if (!rules::apply_settings(rules[position], settings.table())) {
            rules[position].status = "disabled";
        }
    }
}

} // namespace sanwise::engine
