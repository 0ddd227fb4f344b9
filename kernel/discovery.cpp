// Finds the plugins on the search path.
#include "kernel/library.hpp"
#include "kernel/permissions.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "tables/find_named.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <set>

namespace sanwise {
namespace {

// Other TOML files lie about too: rule packs, a site file, and the plugin.toml of a project.
bool is_manifest(const std::filesystem::directory_entry& entry) {
    if (entry.path().stem() == "plugin" || !entry.is_regular_file()) {
        return false;
    }
    try {
        return RE2::PartialMatch(read_bytes(entry.path()), R"((?m)^\s*abi\s*=)");
    } catch (const Error&) {
        return false;
    }
}

// What has a folder of its own was added later, so it comes before the plugins beside that folder.
std::vector<std::filesystem::path> libraries_in(const std::filesystem::path& given) {
    namespace fs = std::filesystem;
    // An absolute path keeps the loader from searching anywhere else.
    const auto folder = fs::absolute(given).lexically_normal();
    if (folder.extension() == ".so" && fs::is_regular_file(folder)) {
        return {folder};
    }
    if (!fs::is_directory(folder)) {
        throw Error(fmt::format("{}: no such plugin folder", given.string()));
    }
    std::set<std::pair<int, std::string>> found;
    std::vector<std::pair<int, fs::directory_entry>> tomls;
    for (fs::recursive_directory_iterator
             entry(folder, fs::directory_options::follow_directory_symlink |
                               fs::directory_options::skip_permission_denied),
         end;
         entry != end; ++entry) {
        if (entry.depth() > 0) {
            entry.disable_recursion_pending();
        }
        if (entry->path().extension() == ".so") {
            found.emplace(-entry.depth(), entry->path());
        } else if (entry->path().extension() == ".toml") {
            tomls.emplace_back(-entry.depth(), *entry);
        }
    }
    for (const auto& [rank, toml] : tomls) {
        const std::pair library(rank, fs::path(toml.path()).replace_extension(".so").string());
        if (!found.contains(library) && is_manifest(toml)) {
            found.insert(library);
        }
    }
    std::vector<fs::path> libraries;
    libraries.reserve(found.size());
    for (const auto& [rank, library] : found) {
        libraries.emplace_back(library);
    }
    return libraries;
}

std::string fault_in_files(const Manifest& plugin, Permissions& permissions) {
    std::vector files{plugin.library, plugin.manifest_file()};
    files.insert(files.end(), plugin.rule_packs.begin(), plugin.rule_packs.end());
    files.insert(files.end(), plugin.metric_names.begin(), plugin.metric_names.end());
    for (const auto& file : files) {
        if (std::error_code absent; !std::filesystem::is_regular_file(file, absent)) {
            return fmt::format("{} is missing", file.string());
        }
        if (const auto& exposure = permissions.exposure(file); !exposure.empty()) {
            return exposure;
        }
    }
    return {};
}

} // namespace

std::vector<Manifest> find_plugins(const std::vector<std::filesystem::path>& folders) {
    Permissions permissions(executable_path());
    std::vector<Manifest> plugins;
    for (const auto& folder : folders) {
        for (const auto& library : libraries_in(folder)) {
            Manifest plugin = read_manifest(library);
            if (Manifest* first = find_named(plugins, plugin.name)) {
                // A broken plugin that hides another leaves that one's work undone.
                first->shapes_verdicts |=
                    plugin.shapes_verdicts ||
                    (first->is_blank && plugin.refusal.empty() && plugin.kind == "source");
                continue;
            }
            if (plugin.refusal.empty()) {
                plugin.refusal = fault_in_files(plugin, permissions);
            }
            plugins.push_back(std::move(plugin));
        }
    }
    return plugins;
}

} // namespace sanwise
