#include "engine/monitoring/server.hpp"

#include "kernel/lend.hpp"
#include "kernel/methods.hpp"
#include "support/literals.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>
#include <re2/re2.h>

#include <chrono>
#include <cmath>

namespace sanwise::engine {
namespace {

constexpr double half_a_millisecond = 0.0005; // a server's times are whole ones
constexpr double most_steps = 1'000'000;

// A password may hold an `@`, so the last one ends it.
std::string_view login_in(std::string_view url) {
    const auto start = url.find("://") + 3;
    const auto end = url.rfind('@');
    return end == std::string_view::npos ? "" : url.substr(start, end - start);
}

double newest_time(std::span<const sanwise_samples> parts) {
    double newest = 0;
    for (const sanwise_samples& part : parts) {
        for (const sanwise_text time : std::span(part.times, part.rows)) {
            newest = std::max(newest, parse_number(from_abi(time)));
        }
    }
    return newest;
}

} // namespace

bool is_url(std::string_view text) {
    return equal_ignoring_case(text.substr(0, 7), "http://") ||
           equal_ignoring_case(text.substr(0, 8), "https://");
}

std::string shown_url(std::string_view text) {
    if (!is_url(text)) {
        return std::string(text);
    }
    const auto start = text.find("://") + 3;
    const auto host = text.substr(contains(text, "@") ? text.rfind('@') + 1 : start);
    return std::string(text.substr(0, start)).append(host.substr(0, host.find_first_of("?#")));
}

double parse_duration(std::string_view text) {
    static const RE2 part(R"(\s*(\d+(?:\.\d+)?)\s*(ms|s|min|m|h|d|w|y)\s*)");
    static const std::map<std::string, double> units{
        {"ms", 0.001}, {"s", 1},      {"min", 60},    {"m", 60},
        {"h", 3600},   {"d", 86'400}, {"w", 604'800}, {"y", 31'536'000}};
    re2::StringPiece rest(text.data(), text.size());
    double seconds = 0;
    double count = 0;
    for (std::string unit; RE2::Consume(&rest, part, &count, &unit);) {
        seconds += count * units.at(unit);
    }
    return rest.empty() && !text.empty() ? seconds : missing_number;
}

double present_time() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::floor(std::chrono::duration<double>(now).count());
}

Clock present_clock(const std::string& zone, DateOrder order) {
    // A time of day then means its last occurrence.
    const double now = present_time();
    const auto first = fmt::format("{}", now - seconds_a_day + 1);
    const auto last = fmt::format("{}", now);
    const std::array times{to_abi(first), to_abi(last)};
    const std::array<std::uint32_t, 2> lines{};
    Snapshot names;
    const sanwise_samples day{names.symbols.intern("now"), SANWISE_TIMES_UNIX, times.size(),
                              times.data(), lines.data()};
    Clock clock(zone, order);
    clock.read({&day, 1}, names);
    return clock;
}

Window past_window(const Clock& clock, std::string_view typed, std::string_view option) {
    const double now = clock.span().to;
    if (const double length = parse_duration(typed); length > 0) {
        return {now - length, now};
    }
    const auto is_time = [](std::string_view text) {
        return parse_time(trim_cell(text)) || !std::isnan(parse_number(text));
    };
    const auto dots = typed.find("..");
    const auto to = dots == std::string_view::npos ? "" : trim_cell(typed.substr(dots + 2));
    const bool is_window = is_time(typed.substr(0, dots)) && (to.empty() || is_time(to));
    const Window window = is_window ? clock.window(typed, option) : Window{};
    if (window.to - window.from < 1) {
        throw Error(fmt::format("--{} takes a length such as 6h, or FROM..TO such as "
                                "'2024-03-01 02:00..04:00', not `{}`",
                                option, typed));
    }
    if (window.from > now) {
        throw Error(fmt::format("--{} {} lies in the future: it is now {} {}", option, typed,
                                clock.describe(now), clock.zone()));
    }
    return {window.from, std::min(window.to, now)};
}

void read_server(const Kernel& kernel, std::string_view url, const ServerOptions& options,
                 const Clock& clock, Loaded& loaded, MetricsIntake& intake) {
    const auto name = shown_url(url);
    if (login_in(url).find_first_of("/?#") != std::string_view::npos) {
        throw Error("a URL is ambiguous: in a password write `/`, `?` and `#` as %2F, %3F and "
                    "%23, and in a path write `@` as %40");
    }
    if (url.find_first_of("?#") != std::string_view::npos) {
        throw Error(fmt::format("{}: give the server's URL without `?` or `#`, and the rest as "
                                "--query, --range and --step",
                                name));
    }
    const Window window = past_window(clock, options.range.empty() ? "1h" : options.range, "range");
    const double steps = std::floor((window.to - window.from + half_a_millisecond) / options.step);
    if (steps > most_steps) {
        throw Error(fmt::format("{}: {} steps are more than the limit of {}; shorten --range or "
                                "lengthen --step",
                                name, steps, most_steps));
    }
    const std::array settings{fmt::format("start={}", window.from),
                              fmt::format("step={}", options.step),
                              fmt::format("points={}", steps + 1),
                              fmt::format("timeout={}", options.timeout),
                              fmt::format("retries={}", options.retries),
                              fmt::format("login={}", login_in(url)),
                              fmt::format("ca-file={}", options.ca_file),
                              fmt::format("allow-clear-text={}", options.allow_clear_text)};
    std::vector<InputFile> texts(std::max<std::size_t>(options.queries.size(), 1), {name});
    std::vector<sanwise_file> queries(texts.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
        texts[i].content = options.queries.empty() ? "" : options.queries[i];
        queries[i] = lend(texts[i]);
    }
    const Manifest& plugin = find_method(kernel, "source", "");
    const auto& source = kernel.library(plugin).interface<sanwise_source>(SANWISE_METRICS_SOURCE);
    const auto earlier_parts = intake.parts.size();
    with_host(
        plugin, {.kernel = kernel, .snapshot = loaded.snapshot, .metrics = &intake},
        [&](const sanwise_host* host) { return source.read(host, queries.data(), queries.size()); },
        sanwise::detail::to_abi_texts(settings));
    for (const Remark& remark : loaded.unread()) {
        if (remark.partial && remark.file == name) {
            throw ServerUnavailable(fmt::format("{}: {}", name, remark.text));
        }
    }
    if (intake.parts.size() == earlier_parts) {
        throw NoSeries(fmt::format("{}: {} from {} {}{}", name,
                                   options.queries.empty() ? "it has no node exporter's series"
                                                           : "no series matches --query",
                                   clock.describe(window), clock.zone(),
                                   options.queries.empty() ? "; --query asks for others" : ""));
    }
    if (const double newest = newest_time(std::span(intake.parts).subspan(earlier_parts));
        options.stale_age > 0 && window.to - newest > options.stale_age) {
        throw NoSeries(
            fmt::format("{}: there has been no sample since {}", name, clock.exact(newest)));
    }
    loaded.files.push_back({name});
}

} // namespace sanwise::engine
