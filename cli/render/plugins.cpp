#include "cli/render/plugins.hpp"

#include "cli/output.hpp"
#include "cli/render/json_writer.hpp"
#include "cli/render/paragraphs.hpp"
#include "tables/find_named.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <cmath>

namespace sanwise::cli {
namespace {

using CheckOutcome = engine::ContractCheck::Outcome;

std::string_view outcome_name(CheckOutcome outcome) {
    return std::array{"passed", "failed", "skipped"}[static_cast<std::size_t>(outcome)];
}

Texts path_texts(const engine::Paths& paths) {
    return {paths.begin(), paths.end()};
}

void write_plugin_option(JsonWriter& json, const sanwise::Option& option) {
    static constexpr std::array types{"boolean", "count", "number", "text"};
    json.field("name", option.name).field("type", types[static_cast<std::size_t>(option.type)]);
    json.field("default", option.default_text).field("value", option.text);
    for (const auto& [key, bound] : {std::pair("min", option.least), {"max", option.most}}) {
        if (std::isfinite(bound)) {
            json.key(key).literal(fmt::format("{}", bound));
        }
    }
    json.key("values").texts(option.choices).field("description", option.description);
}

void write_plugin(JsonWriter& json, const Manifest& plugin) {
    json.field("name", plugin.name).field("kind", plugin.kind).field("version", plugin.version);
    json.field("path", plugin.library.string()).field("description", plugin.description);
    if (!plugin.refusal.empty()) {
        json.field("reason", plugin.refusal);
    }
    json.key("kinds").texts(plugin.kinds).key("default").texts(plugin.default_for);
    json.key("tables").texts(names_of(plugin.schema.tables()));
    json.key("rules").texts(path_texts(plugin.rule_packs));
    json.key("metric_names").texts(path_texts(plugin.metric_names));
    json.key("options").array([&] {
        for (const auto& option : plugin.options) {
            json.object([&] { write_plugin_option(json, option); });
        }
    });
}

std::string option_value(std::string_view text) {
    if (contains(text, "\n")) {
        return "\n        " + join(split(text, "\n"), "\n        ");
    }
    return " " + std::string(text.empty() ? "none" : text);
}

std::string describe_plugin_option(const sanwise::Option& option) {
    auto text = fmt::format("  {}: {}; default{}\n", option.name, option.expected(),
                            option_value(option.default_text));
    if (option.text != option.default_text) {
        text += fmt::format("      Set to{}\n", option_value(option.text));
    }
    return text + (option.description.empty() ? "" : wrapped("      ", option.description));
}

} // namespace

std::string render_plugins_json(std::span<const Manifest> plugins) {
    JsonWriter json;
    json.object([&] {
        for (const bool refused : {false, true}) {
            json.key(refused ? "refused" : "plugins").array([&] {
                for (const Manifest& plugin : plugins) {
                    if (plugin.refusal.empty() != refused) {
                        json.line().object([&] { write_plugin(json, plugin); });
                    }
                }
            });
        }
    });
    return json.take();
}

std::string render_plugins_text(std::span<const Manifest> plugins) {
    std::size_t width = 0;
    for (const Manifest& plugin : plugins) {
        width = std::max(width, plugin.name.size());
    }
    std::string text;
    for (const Manifest& plugin : plugins) {
        std::string about = plugin.description;
        if (plugin.kinds.size() > 1) {
            about += fmt::format(" (also {})", join(std::span(plugin.kinds).subspan(1)));
        }
        about +=
            plugin.default_for.empty() ? "" : " (the default " + join(plugin.default_for) + ")";
        text +=
            fmt::format("{:{}}  {:10}  {:6}  {}\n", plugin.name, width, plugin.kind, plugin.version,
                        plugin.refusal.empty() ? about : "refused: " + plugin.refusal);
    }
    return printable(text);
}

std::string render_plugin_text(const Manifest& plugin) {
    auto text = fmt::format("{} {}: {}\n\n", plugin.name, plugin.version, plugin.description);
    const auto add = [&](std::string_view heading, const std::string& value) {
        text += value.empty() ? "" : wrapped(fmt::format("{:14}", heading), value);
    };
    add("Refused:", plugin.refusal);
    add("Kind:", join(plugin.kinds));
    add("Default for:", join(plugin.default_for));
    add("Library:", plugin.library.string());
    add("Tables:", join(names_of(plugin.schema.tables())));
    add("Rules:", join(path_texts(plugin.rule_packs)));
    add("Metric names:", join(path_texts(plugin.metric_names)));
    text += plugin.options.empty()
                ? "\nIt has no options.\n"
                : fmt::format("\nOptions, set with --option {0}.NAME=VALUE or under [plugins.{0}] "
                              "in the site file:\n",
                              plugin.name);
    for (const auto& option : plugin.options) {
        text += describe_plugin_option(option);
    }
    return printable(text);
}

std::size_t count_outcome(std::span<const engine::ContractCheck> checks,
                          engine::ContractCheck::Outcome outcome) {
    return static_cast<std::size_t>(
        std::ranges::count(checks, outcome, &engine::ContractCheck::outcome));
}

std::string render_contract_json(const Manifest& plugin,
                                 std::span<const engine::ContractCheck> checks) {
    JsonWriter json;
    json.object([&] {
        json.field("plugin", plugin.name).field("path", plugin.library.string());
        for (const auto outcome :
             {CheckOutcome::passed, CheckOutcome::failed, CheckOutcome::skipped}) {
            json.field(outcome_name(outcome), count_outcome(checks, outcome));
        }
        json.key("checks").records(checks, [&](const engine::ContractCheck& check) {
            json.field("name", check.name).field("outcome", outcome_name(check.outcome));
            json.field("detail", check.detail);
        });
    });
    return json.take();
}

std::string render_contract_text(const Manifest& plugin,
                                 std::span<const engine::ContractCheck> checks) {
    std::size_t width = 0;
    for (const auto& check : checks) {
        width = std::max(width, check.name.size());
    }
    std::string text;
    for (const auto& check : checks) {
        text += check.outcome == CheckOutcome::failed
                    ? fmt::format("FAILED   {}\n           {}\n", check.name,
                                  join(split(check.detail, "\n"), "\n           "))
                    : fmt::format("{:7}  {:{}}  {}\n", outcome_name(check.outcome), check.name,
                                  width, check.detail);
    }
    const auto failed = count_outcome(checks, CheckOutcome::failed);
    const auto skipped = count_outcome(checks, CheckOutcome::skipped);
    text += fmt::format("\nPlugin `{}`: {} passed", plugin.name,
                        counted(count_outcome(checks, CheckOutcome::passed), "check"));
    text += failed > 0 ? fmt::format(", {} failed", failed) : "";
    text += skipped > 0 ? fmt::format(", {} skipped", skipped) : "";
    return printable(text + ".\n");
}

} // namespace sanwise::cli
