#include "kernel/library.hpp"

#include "kernel/running.hpp"
#include "support/error.hpp"

#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <fmt/core.h>
#include <re2/re2.h>

namespace sanwise {
namespace {

// Boost wraps the loader's words in its own.
std::string loader_reason(const std::string& message) {
    std::string reason = message;
    RE2::PartialMatch(message, R"(dlerror[^:]*: (?:/.*?\.so: )?(.*)\))", &reason);
    return "it cannot be loaded: " + reason;
}

} // namespace

Library::Library(const Manifest& manifest) : manifest_(&manifest) {
    if (!manifest.refusal.empty()) {
        throw Error(refusal_message(manifest, manifest.refusal));
    }
    try {
        // Loading and unloading run the plugin's constructors and destructors.
        const Running loading(&manifest);
        const auto unload = [&manifest](boost::dll::shared_library* library) {
            const Running unloading(&manifest);
            delete library;
        };
        library_.reset(
            new boost::dll::shared_library(manifest.library, boost::dll::load_mode::rtld_now |
                                                                 boost::dll::load_mode::rtld_local),
            unload);
        entry_ = &library_->get<const sanwise_plugin>("sanwise_plugin_entry");
    } catch (const std::system_error& error) {
        throw Error(refusal_message(manifest, loader_reason(error.what())));
    }
    if (entry_->abi != SANWISE_ABI) {
        throw Error(refusal_message(manifest, wrong_abi(entry_->abi)));
    }
}

const void* Library::find(const char* name) const {
    const Running asking(manifest_);
    const void* found = entry_->interface(name);
    if (found == nullptr) {
        throw Error(refusal_message(*manifest_, fmt::format("it has no interface {}", name)));
    }
    return found;
}

std::string refusal_message(const Manifest& manifest, std::string_view reason) {
    return fmt::format("plugin `{}` ({}) is refused: {}", manifest.name, manifest.library.string(),
                       reason);
}

std::filesystem::path executable_path() {
    return boost::dll::program_location();
}

} // namespace sanwise
