// The site file: what the site knows and captures cannot show.
#pragma once

#include "engine/workspace.hpp"
#include "rules/rule.hpp"

namespace sanwise::engine {

/// The user's word that some files are of one fabric.
struct FabricFiles {
    std::string name;
    std::string pattern;        // a file, a folder or a wildcard
    std::filesystem::path base; // what a relative pattern starts from

    [[nodiscard]] bool matches(const std::string& file) const;
};

/// The site's word that a finding is known and accepted, until a date.
struct Waiver {
    std::string rule;
    std::string entity; // may hold wildcards
    std::string reason;
    std::string owner;
    std::string expires; // its last day, as YYYY-MM-DD
    std::uint32_t line = 0;
};

class Site {
public:
    Site() = default;
    Site(std::string name, std::string text);

    /// The named file; else `sanwise.toml` in the working directory or in an input folder; else an
    /// empty site.
    static Site find(const std::filesystem::path& named, const Paths& inputs,
                     const std::string& encoding);

    /// Empty if there is no file.
    [[nodiscard]] const std::string& name() const { return name_; }
    /// Null if there is no file.
    [[nodiscard]] const TomlTable* file() const { return file_.get(); }
    [[nodiscard]] std::vector<FabricFiles> fabrics() const;

    [[nodiscard]] std::vector<Waiver> waivers() const;
    /// The support matrices and advisories that it names.
    [[nodiscard]] Paths support_files() const;

    /// Adds the declared hosts and arrays to a snapshot that is not linked yet.
    void add_inventory(Snapshot& snapshot) const;
    /// Sets parameters and severities, and marks the rules that are switched off as disabled.
    void configure(std::vector<rules::Rule>& rules) const;
    /// Sets the options of plugins.
    void configure(Kernel& kernel) const;

private:
    std::string name_;
    std::shared_ptr<const TomlTable> file_;
};

} // namespace sanwise::engine
