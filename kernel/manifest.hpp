// What a plugin says about itself, read without running any of its code.
#pragma once

#include "kernel/options.hpp"
#include "tables/schema.hpp"

#include <filesystem>
#include <memory>

namespace re2 {
class RE2;
}

namespace sanwise {

/// How a source wants its files.
enum class InputForm : std::uint8_t {
    text,       // decoded; a file that does not decode is refused
    lossy_text, // decoded, with U+FFFD for stray bytes, as terminal logs have them
    bytes,
};

struct Manifest {
    std::string name;
    std::string kind;
    std::string version;
    std::string description;
    std::filesystem::path library;
    std::string refusal; // why the plugin cannot be loaded, if that is known
    // What a refusal costs, as far as even a damaged manifest tells.
    bool shapes_verdicts = false; // it derives facts or brings rules, which every check then lacks
    bool is_blank = false;        // nobody knows which files it would have read

    InputForm input = InputForm::text;
    // A match of `file_name` or `starts` claims a file; a match of `contains` shares it.
    std::shared_ptr<const re2::RE2> file_name;
    std::shared_ptr<const re2::RE2> starts;
    std::shared_ptr<const re2::RE2> contains;
    std::shared_ptr<const re2::RE2> also_named; // shares a file by its name
    // A folder with an entry that matches `bundle` is this source's alone, and of its files only
    // those that match `bundle_files` are read.
    std::shared_ptr<const re2::RE2> bundle;
    std::shared_ptr<const re2::RE2> bundle_files;
    // For monitoring data, which goes to a source that contains it only if none starts it.
    std::shared_ptr<const re2::RE2> metrics_starts;
    std::shared_ptr<const re2::RE2> metrics_contains;

    Schema schema;

    std::vector<std::string> kinds; // `kind` is the first
    std::vector<std::string> default_for;
    std::vector<Option> options;

    std::vector<std::filesystem::path> rule_packs;
    std::vector<std::filesystem::path> metric_names;
    std::vector<std::string> after; // the derivers that run before this one
    std::string when;               // a deriver runs only on a snapshot with this table, if named

    [[nodiscard]] std::filesystem::path manifest_file() const;
    [[nodiscard]] bool claims(std::string_view file, std::string_view content) const;
    [[nodiscard]] bool shares(std::string_view content) const;
    [[nodiscard]] bool shares_name(std::string_view file) const;
    [[nodiscard]] bool marks_bundle(std::string_view entry) const;
    [[nodiscard]] bool wants_from_bundle(std::string_view file) const;
};

/// Reads the `NAME.toml` beside a `NAME.so`. What is wrong with it becomes the refusal.
Manifest read_manifest(const std::filesystem::path& library);

/// Every plugin in the folders and their direct subfolders; a library stands for itself. Of two
/// plugins with one name, the earlier folder's is taken.
std::vector<Manifest> find_plugins(const std::vector<std::filesystem::path>& folders);

/// What a plugin's name may be made of, if this one is not; else empty.
std::string_view fault_in_name(std::string_view name);

std::string wrong_abi(std::int64_t abi);

} // namespace sanwise
