#include "cli/render/origins.hpp"

#include "cli/render/json_writer.hpp"
#include "cli/render/paragraphs.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

void write_origin(JsonWriter& json, const engine::FailureOrigin& origin) {
    json.field("entity", origin.entity).key("affects").texts(origin.victims);
    json.key("findings").records(origin.signs, [&](const engine::FailureOrigin::Sign& sign) {
        json.field("rule", sign.rule).field("severity", sign.severity);
        json.field("message", sign.message).field("fix", sign.fix);
    });
}

} // namespace

std::string origins_text(std::span<const engine::FailureOrigin> origins) {
    if (origins.empty()) {
        return wrapped("", no_origin);
    }
    const auto& [entity, signs, victims] = origins.front();
    auto text = wrapped("Source:  ", entity);
    for (const auto& sign : signs) {
        text += wrapped("         ", fmt::format("{}: {}", sign.rule, sign.message));
    }
    text += victims.empty() ? "" : wrapped("Victims: ", join(victims));
    text += wrapped("Fix:     ", signs.front().fix);
    std::vector<std::string> others;
    for (const auto& other : origins.subspan(1)) {
        others.push_back(fmt::format("{} ({})", other.entity, other.signs.front().rule));
    }
    return others.empty() ? text : text + wrapped("Also:    ", join(others));
}

void write_origins(JsonWriter& json, std::span<const engine::FailureOrigin> origins) {
    if (origins.empty()) {
        json.key("source").literal("null");
    } else {
        json.key("source").object([&] { write_origin(json, origins.front()); });
    }
    json.key("other_sources")
        .records(origins.subspan(origins.empty() ? 0 : 1),
                 [&](const engine::FailureOrigin& origin) { write_origin(json, origin); });
}

} // namespace sanwise::cli
