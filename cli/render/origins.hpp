// The source of a failure and its victims, as `diagnose --config` gives them.
#pragma once

#include "engine/health/origin.hpp"

#include <span>

namespace sanwise::cli {

class JsonWriter;

inline constexpr std::string_view no_origin =
    "The symptom rules name no source; `sanwise check --metrics` lists what they could not judge.";

std::string origins_text(std::span<const engine::FailureOrigin> origins);
/// The keys `source`, which is null without one, and `other_sources`.
void write_origins(JsonWriter& json, std::span<const engine::FailureOrigin> origins);

} // namespace sanwise::cli
