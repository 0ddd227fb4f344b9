// The files that a plugin is tried on: whole, empty and cut short.
#pragma once

#include "engine/plugins/trials.hpp"

namespace sanwise::engine {

/// Files that are read together.
struct Sample {
    std::string name;
    std::vector<InputFile> files;
    bool is_named = false; // by the user
};

using Wants = std::function<bool(InputFile&)>;
using SampleRun = std::function<std::string(const Sample&)>;

/// What the user names and the inputs of the plugin's examples, with only the wanted files.
std::vector<Sample> samples_for(const Subject& subject, const Wants& wants);

Trials file_trials(const std::vector<Sample>& samples, Feed feed, const SampleRun& run);

/// Every cell, for comparing two runs.
std::string contents_of(const Snapshot& snapshot);

} // namespace sanwise::engine
