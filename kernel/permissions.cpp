#include "kernel/permissions.hpp"

#include <fmt/core.h>
#include <grp.h>
#include <pwd.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace sanwise {
namespace {

bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
           folder.end();
}

} // namespace

Permissions::Permissions(std::filesystem::path executable) : executable_(std::move(executable)) {
    if (struct stat status{}; stat(executable_.c_str(), &status) == 0) {
        installer_ = status.st_uid;
        is_open_installation_ = !other_writers(executable_, status).empty();
    }
}

const std::string& Permissions::exposure(const std::filesystem::path& path) {
    // The entry is empty while it is examined, which ends a loop of links.
    const auto [entry, is_new] = known_.try_emplace(path.native());
    if (is_new) {
        entry->second = examine(path);
    }
    return entry->second;
}

std::string Permissions::examine(const std::filesystem::path& path) {
    const auto installation = executable_.parent_path().parent_path();
    struct stat status {};
    if (lies_in(executable_, path) || (is_open_installation_ && lies_in(path, installation)) ||
        lstat(path.c_str(), &status) != 0) {
        return {};
    }
    auto found = other_writers(path, status);
    if (found.empty() && S_ISLNK(status.st_mode)) {
        found = exposure(path.parent_path() / std::filesystem::read_symlink(path));
    }
    return found.empty() ? exposure(path.parent_path()) : found;
}

std::string Permissions::other_writers(const std::filesystem::path& path,
                                       const struct stat& status) const {
    if (!is_trusted(status.st_uid)) {
        return fmt::format("{} belongs to another user, who can write it; install a copy that is "
                           "yours or root's",
                           path.string());
    }
    // In a sticky folder, such as /tmp, nobody can replace another's file.
    if (S_ISLNK(status.st_mode) || (S_ISDIR(status.st_mode) && (status.st_mode & S_ISVTX) != 0)) {
        return {};
    }
    // With an access control list, the group's bits stand for everyone whom it names.
    const bool is_shared = (status.st_mode & S_IWGRP) != 0 &&
                           (!is_private(status.st_gid) ||
                            getxattr(path.c_str(), "system.posix_acl_access", nullptr, 0) > 0);
    return is_shared || (status.st_mode & S_IWOTH) != 0
               ? fmt::format("{} is writable by other users; `chmod go-w` stops that",
                             path.string())
               : "";
}

bool Permissions::is_trusted(uid_t user) const {
    return user == 0 || user == geteuid() || user == installer_;
}

// A group that is named after a trusted user and lists nobody else.
bool Permissions::is_private(gid_t id) const {
    const group* entry = getgrgid(id);
    if (entry == nullptr) {
        return is_trusted(id); // as in a container that runs under a bare number
    }
    const std::string name = entry->gr_name;
    for (char** member = entry->gr_mem; *member != nullptr; ++member) {
        if (*member != name) {
            return false;
        }
    }
    const passwd* namesake = getpwnam(name.c_str());
    return namesake != nullptr && namesake->pw_gid == id && is_trusted(namesake->pw_uid);
}

} // namespace sanwise
