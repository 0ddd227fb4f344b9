// Finds plugins, routes files to them and runs them. It knows no vendor and no SAN.
#pragma once

#include "kernel/host.hpp"
#include "kernel/inputs.hpp"
#include "kernel/library.hpp"

namespace sanwise {

class Kernel {
public:
    explicit Kernel(const std::vector<std::filesystem::path>& plugin_folders);

    [[nodiscard]] const std::vector<Manifest>& plugins() const { return plugins_; }

    /// An Error if there is none of that name.
    [[nodiscard]] const Manifest& plugin(std::string_view name) const;

    /// For every later call of the plugin, unless its caller gives another value.
    void set_option(std::string_view plugin_name, std::string_view name, std::string_view value);

    /// A snapshot without tables, with the schema that the plugins declare.
    [[nodiscard]] Snapshot empty_snapshot() const;

    /// Adds what the sources make of the files, which are decoded in place. The snapshot still
    /// has to be linked.
    void read(std::vector<InputFile>& files, const std::string& encoding, Snapshot& snapshot) const;

    /// Runs the derivers on a linked snapshot: the shipped ones first, so others can build on them.
    /// `earlier` is the derived snapshot that this one is compared with. What a refused plugin
    /// might have added is reported as unread.
    void derive(Snapshot& snapshot, const TableFilter& wanted,
                const Snapshot* earlier = nullptr) const;

    /// Whether a source takes the file as its own, by its name or its start.
    [[nodiscard]] bool is_claimed(InputFile file, const std::string& encoding) const;

    /// Lets every simulator change `snapshot`, a copy of `earlier`. The scripts are decoded in
    /// place; one that no simulator recognises becomes a `change_doubt`.
    void simulate(std::vector<InputFile>& scripts, const std::string& encoding, Snapshot& snapshot,
                  const Snapshot& earlier) const;

    /// Loads the plugin on first use.
    [[nodiscard]] const Library& library(const Manifest& plugin) const;

    /// The sources that get the file, which is decoded in place.
    std::vector<const Manifest*> route(InputFile& file, const std::string& encoding) const;

private:
    std::vector<Manifest> plugins_;
    mutable std::map<const Manifest*, Library> loaded_;
};

} // namespace sanwise
