// Whether someone else could put their code into this process by changing a plugin.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <string>

namespace sanwise {

/// Trusts root, the user, and whoever could replace the executable anyway.
class Permissions {
public:
    explicit Permissions(std::filesystem::path executable);

    /// How another user could change the file at this absolute path; empty if none could.
    const std::string& exposure(const std::filesystem::path& path);

private:
    std::string examine(const std::filesystem::path& path);
    [[nodiscard]] std::string other_writers(const std::filesystem::path& path,
                                            const struct stat& status) const;
    [[nodiscard]] bool is_trusted(uid_t user) const;
    [[nodiscard]] bool is_private(gid_t id) const;

    std::filesystem::path executable_;
    uid_t installer_ = 0;
    bool is_open_installation_ = false; // others can write the executable itself
    std::map<std::string, std::string> known_;
};

} // namespace sanwise
