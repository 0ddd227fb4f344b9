#include "common/terminal.hpp"

#include "common/debris.hpp"
#include "common/pattern.hpp"

#include <sanwise/text.hpp>

#include <chrono>

namespace sanwise {
namespace {

constexpr std::size_t screen_width = 80;
constexpr std::size_t longest_prompt = 120;

// The length of the time stamp that some terminal programs put before each line.
std::size_t stamp_length(std::string_view line) {
    static const Pattern stamp{
        R"(^(\[[^\]]*\d\d:\d\d:\d\d[^\]]*\] ?|(?:[\d\-/.]{8,10}[ T])?\d\d:\d\d:\d\d(?:[.,]\d+)?:?(?: |\r?$)))"};
    std::string found;
    return search(line, stamp, &found) ? found.size() : 0;
}

bool is_stamped(std::string_view text) {
    const auto lines = split(text.substr(0, 2000), "\r\n");
    const auto stamped = std::count_if(lines.begin(), lines.end(), stamp_length);
    return static_cast<std::size_t>(stamped) * 2 > lines.size();
}

// A switch writes events to its console in the middle of any output.
bool is_console_event(std::string_view line) {
    static const Pattern event{
        R"(^\d{4}(/\d\d/\d\d-[\d:]{8}.*\[[A-Z0-9]+-\d+\]| \w{3} +\d+ [\d:.]+ .*%[\w\-]+-\d-))"};
    return line.size() > 4 && is_digit(line[3]) && (line[4] == '/' || line[4] == ' ') &&
           search(line, event);
}

// A paste from a narrow window can hold a run of spaces where the line wrapped. Below a line that
// reaches as far, the spaces are the empty cells of a wide table.
std::size_t wrap_padding(std::string_view line, std::span<const Line> above) {
    constexpr std::size_t least_padding = 40;
    constexpr std::size_t lines_compared = 50;
    const auto resumes = line.find_first_not_of(' ', screen_width);
    const bool padded = resumes != std::string_view::npos &&
                        resumes >= screen_width + least_padding &&
                        !trim(line.substr(screen_width - 2, 2)).empty();
    above = above.last(std::min(above.size(), lines_compared));
    const auto reaches = [&](const Line& other) { return other.text.size() > resumes; };
    return padded && std::none_of(above.begin(), above.end(), reaches) ? resumes - screen_width : 0;
}

std::optional<Command> read_prompt(const Line& line) {
    static const Pattern fabric_os{
        R"(^(?:([\w.\-]+):(?:FID(\d+):)?[A-Za-z_][\w.@\\\-]*>|>(?:\s|$))(.*))"};
    static const Pattern nx_os{R"(^([A-Za-z0-9][\w.\-]*)(?:\([\w\- ]+\))?#(.*))"};
    static const Pattern shell{
        R"(^(?:\[?[\w.\-]+@[\w.\-]+[^$#]*[$#]|\$|(?:PS )?[A-Z]:\\[^>]*>)(?:\s|$)(.*))"};
    const auto text = trim(line.text);
    const auto start = text.substr(0, longest_prompt);
    if (!contains(start, ">") && !contains(start, "#") && !contains(start, "$")) {
        return std::nullopt;
    }
    Command command{.line = line.number};
    std::string context;
    std::string typed;
    if (search(text, fabric_os, &command.host, &context, &typed)) {
        command.style = PromptStyle::fabric_os;
        command.context = parse_integer(context).value_or(0);
    } else if (search(text, nx_os, &command.host, &typed)) {
        command.style = PromptStyle::nx_os;
    } else if (search(text, shell, &typed)) {
        command.style = PromptStyle::shell;
    } else {
        return std::nullopt;
    }
    command.set_typed(typed);
    return command;
}

} // namespace

void Command::set_typed(std::string_view text) {
    typed = trim(text.substr(0, text.find('|')));
    filtered = false;
    const auto stages = split(text, "|");
    for (std::size_t i = 1; i < stages.size(); ++i) {
        const auto words = split(stages[i]);
        filtered =
            filtered || (!words.empty() && !is_one_of(words[0], {"more", "less", "cat", "tee"}) &&
                         !words[0].starts_with("no-m") && words[0] != "no");
    }
}

TerminalLog::TerminalLog(std::string_view text) {
    const char end_of_line = line_end(text);
    const bool stamped = is_stamped(text);
    std::vector<std::string_view> stamps(1); // by the number of their line
    for (std::uint32_t number = 1; !text.empty(); ++number) {
        const auto end = std::min(text.find(end_of_line), text.size());
        auto raw = text.substr(0, end);
        if (stamped) {
            raw.remove_prefix(stamps.emplace_back(raw.substr(0, stamp_length(raw))).size());
        }
        // Indentation at the very end of a file is the start of a line that was cut off.
        if (!is_console_event(raw) && (end < text.size() || !trim(raw).empty())) {
            add_line(raw, number);
        }
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    commands_.push_back({.line = 1});
    const Line* start = lines_.data();
    for (const Line& line : lines_) {
        const bool banner = line.text.starts_with("=~=~=") && contains(line.text, " log ");
        if (banner && !started_) {
            started_ = parse_time(line.text);
        }
        if (auto command = banner ? Command{.line = line.number} : read_prompt(line)) {
            commands_.back().output = {start, &line};
            // A prompt straight after the pager's may mean that the rest was never shown.
            const bool after_pager = std::binary_search(
                pauses_.begin(), pauses_.end(), static_cast<std::size_t>(&line - lines_.data()));
            commands_.back().terminated = !banner && !after_pager;
            command->time = stamped ? parse_time(stamps[line.number]) : std::nullopt;
            commands_.push_back(std::move(*command));
            start = &line + 1;
        }
    }
    commands_.back().output = {start, lines_.data() + lines_.size()};
}

// A carriage return inside a line starts it afresh, as a pager does when it wipes its prompt.
void TerminalLog::add_line(std::string_view raw, std::uint32_t number) {
    const auto before = lines_.size();
    bool was_blank = true;
    while (!raw.empty()) {
        const auto end = std::min(raw.find('\r'), raw.size());
        auto text = raw.substr(0, end);
        raw.remove_prefix(std::min(end + 1, raw.size()));
        if (needs_repair(text)) {
            if (contains(text, "--More") || contains(text, "<CR>")) {
                was_blank = false;
                pauses_.push_back(lines_.size());
            }
            text = repaired_.emplace_back(repair(text));
        }
        if (const auto padding = wrap_padding(text, lines_); padding > 0) {
            text = repaired_.emplace_back(text).erase(screen_width, padding);
        }
        if (const auto content = trim(text); !content.empty()) {
            lines_.push_back({{text.data(), content.data() + content.size()}, number});
        }
    }
    if (lines_.size() == before && was_blank) {
        lines_.push_back({{}, number});
    }
}

std::optional<std::int64_t> parse_time(std::string_view text) {
    static const Pattern clock{R"((\d\d):(\d\d):(\d\d))"};
    static const Pattern numeric{R"((\d{4})[./\-](\d\d)[./\-](\d\d))"};
    static const Pattern worded{
        R"(\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +(\d\d?) .*?\b(\d{4})\b)"};
    std::string hours;
    std::string minutes;
    std::string seconds;
    std::string year;
    std::string month;
    std::string day;
    if (!search(text, clock, &hours, &minutes, &seconds)) {
        return std::nullopt;
    }
    if (search(text, worded, &month, &day, &year)) {
        month = std::to_string(
            std::string_view("JanFebMarAprMayJunJulAugSepOctNovDec").find(month) / 3 + 1);
    } else if (!search(text, numeric, &year, &month, &day)) {
        return std::nullopt;
    }
    const auto date = std::chrono::year(std::stoi(year)) / std::stoi(month) / std::stoi(day);
    const auto time = std::chrono::sys_days(date) + std::chrono::hours(std::stoi(hours)) +
                      std::chrono::minutes(std::stoi(minutes)) +
                      std::chrono::seconds(std::stoi(seconds));
    return date.ok() ? std::optional(time.time_since_epoch().count()) : std::nullopt;
}

std::pair<std::string_view, std::string_view> key_and_value(std::string_view line) {
    const auto colon = line.find(':');
    if (colon == std::string_view::npos) {
        return {};
    }
    return {trim(line.substr(0, colon)), trim(line.substr(colon + 1))};
}

bool is_separator(std::string_view line) {
    line = trim(line);
    return line.starts_with('#') ||
           is_one_of(line.substr(0, 3), {"===", "---", "***", "```", "+++", "~~~"});
}

} // namespace sanwise
