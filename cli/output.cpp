#include "cli/output.hpp"

#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "support/files.hpp"

#include "knowledge-base/file.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <unistd.h>

#include <cstdio>

namespace sanwise::cli {
namespace {

namespace fs = std::filesystem;

bool write_all(std::FILE* file, std::string_view text) {
    end_progress();
    return std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
}

Error write_failure(std::string_view name) {
    return Error{
        fmt::format("{}: cannot be written: {}", name, std::generic_category().message(errno))};
}

// A device or pipe cannot be replaced, only written.
bool is_special(const fs::path& path) {
    return fs::exists(path) && !fs::is_regular_file(path);
}

void write_file(const fs::path& named, std::string_view text) {
    const bool special = is_special(named);
    const auto path = special ? named : fs::weakly_canonical(named);
    const auto draft = special ? path.string() : fmt::format("{}.{}.part", path.string(), getpid());
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
        std::fopen(draft.c_str(), special ? "w" : "wx"), std::fclose);
    if (!file) {
        throw write_failure(named.string());
    }
    if (!special && fs::exists(path)) {
        fs::permissions(draft, fs::status(path).permissions());
    }
    if (!write_all(file.get(), text) ||
        (!special && std::rename(draft.c_str(), path.c_str()) != 0)) {
        const auto failure = write_failure(named.string());
        if (!special) {
            fs::remove(draft);
        }
        throw Error(failure);
    }
}

void protect_inputs(const Arguments& arguments, std::string_view option, const fs::path& output,
                    const std::vector<InputFile>& inputs) {
    if (kb::is_knowledge_base(output)) {
        throw Error(
            fmt::format("--{} {} would overwrite a knowledge base", option, output.string()));
    }
    Texts read = arguments.operands();
    for (const auto* other : {"rules", "site", "kb", "before", "change", "graph", "ca-file",
                              "config", "metrics", "healthy"}) {
        const auto named = arguments.values(other);
        read.insert(read.end(), named.begin(), named.end());
    }
    read.emplace_back("sanwise.toml");
    for (const InputFile& input : inputs) {
        read.push_back(input.name);
    }
    for (const auto& name : read) {
        if (std::error_code absent;
            fs::is_regular_file(output, absent) && fs::equivalent(name, output, absent)) {
            throw Error(fmt::format("--{} {} would overwrite an input", option, output.string()));
        }
    }
}

} // namespace

void check_output(const Arguments& arguments, const fs::path& knowledge_base) {
    const fs::path output = arguments.value("output", "-");
    if (output == "-") {
        return;
    }
    protect_inputs(arguments, "output", output, {});
    if (fs::is_directory(output) || !output.has_filename()) {
        errno = EISDIR;
        throw write_failure(output.string());
    }
    const bool special = is_special(output);
    const auto path = special ? output : fs::weakly_canonical(fs::absolute(output));
    if (path == fs::weakly_canonical(fs::absolute(knowledge_base))) {
        throw Error(fmt::format("--output {} would overwrite a knowledge base", output.string()));
    }
    if (access((special ? path : path.parent_path() / ".").c_str(), W_OK) != 0) {
        throw write_failure(output.string());
    }
}

void write_output(const Arguments& arguments, std::string_view option, const fs::path& path,
                  std::string_view text, const std::vector<InputFile>& inputs) {
    protect_inputs(arguments, option, path, inputs);
    write_file(path, text);
}

void deliver(const Arguments& arguments, std::string_view results,
             const std::vector<InputFile>& inputs) {
    const auto output = arguments.value("output", "-");
    if (output != "-") {
        write_output(arguments, "output", output, results, inputs);
        return;
    }
    const bool for_people = is_terminal(stdout) && arguments.value("format", "text") == "text";
    if (!(for_people ? write_all(stdout, coloured_for(stdout, std::string(results)))
                     : write_all(stdout, results))) {
        throw write_failure("standard output");
    }
}

void deliver_more(const Arguments& arguments, std::string_view results,
                  const std::vector<InputFile>& inputs) {
    const auto output = arguments.value("output", "-");
    if (output == "-") {
        deliver(arguments, results);
        return;
    }
    protect_inputs(arguments, "output", output, inputs);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(output.c_str(), "a"),
                                                               std::fclose);
    if (!file || !write_all(file.get(), results)) {
        throw write_failure(output);
    }
}

void complain(std::string_view kind, std::string_view message) {
    // A URL that is given where a file belongs would be repeated with its password.
    std::string text = printable(message);
    RE2::GlobalReplace(&text, R"((://|(?i:https?):/)\S*@)", R"(\1)");
    // Further lines are indented, so that a name cannot pass for a message of its own.
    RE2::GlobalReplace(&text, R"(\n(\S))", "\n  \\1");
    write_all(stderr, coloured_for(stderr, fmt::format("sanwise: {}: {}\n", kind, text)));
}

std::string printable(std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return (c >= ' ' && c <= '~') || c == '\n'; })) {
        return std::string(text);
    }
    // Besides controls: what turns the direction of the text, and two that XML has no place for.
    static const RE2 unprintable(
        R"([\x00-\x08\x0B-\x1F\x7F-\x9F\x{202A}-\x{202E}\x{2066}-\x{2069}\x{FFFE}\x{FFFF}])");
    auto result = valid_utf8(text);
    RE2::GlobalReplace(&result, unprintable, "\uFFFD");
    return result;
}

std::string counted(std::size_t count, std::string_view singular, std::string_view plural) {
    if (count != 1 && !plural.empty()) {
        return fmt::format("{} {}", count, plural);
    }
    return fmt::format("{} {}{}", count, singular, count == 1 ? "" : "s");
}

} // namespace sanwise::cli
