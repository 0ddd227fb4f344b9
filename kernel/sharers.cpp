#include "kernel/sharers.hpp"

#include <sanwise/text.hpp>

namespace sanwise {

void Sharers::join_patterns() {
    RE2::Options options(RE2::Latin1);
    options.set_log_errors(false);
    options.set_max_mem(std::int64_t{64} << 20U);
    set_.emplace(options, RE2::UNANCHORED);
    for (const Manifest& plugin : plugins_) {
        if (plugin.kind == "source" && plugin.contains) {
            set_->Add(plugin.contains->pattern(), nullptr);
            in_set_.push_back(&plugin);
        }
    }
    is_large_ = set_->Compile();
}

std::vector<const Manifest*> Sharers::of(std::string_view file, std::string_view content) {
    if (is_large_ && !set_) {
        join_patterns();
    }
    std::vector<int> found;
    RE2::Set::ErrorInfo error{RE2::Set::kNotCompiled};
    if (is_large_) {
        set_->Match({content.data(), content.size()}, &found, &error);
    }
    const auto shares = [&](const Manifest& plugin) {
        if (error.kind != RE2::Set::kNoError) {
            return plugin.shares(content);
        }
        return includes(found, std::ranges::find(in_set_, &plugin) - in_set_.begin());
    };
    std::vector<const Manifest*> sources;
    for (const Manifest& plugin : plugins_) {
        if (plugin.kind == "source" && (shares(plugin) || plugin.shares_name(file))) {
            sources.push_back(&plugin);
        }
    }
    return sources;
}

} // namespace sanwise
