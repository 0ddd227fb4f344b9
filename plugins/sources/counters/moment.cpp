#include "moment.hpp"

#include "words.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>

namespace sanwise::counters {
namespace {

constexpr int minute = 60;
constexpr int hour = 60 * minute;

// In hours east of UTC. CST and IST are left out, since each is several zones.
constexpr auto zones = std::to_array<std::pair<std::string_view, int>>(
    {{"UTC", 0},  {"GMT", 0},  {"Z", 0},    {"WET", 0},  {"WEST", 1}, {"BST", 1},   {"CET", 1},
     {"CEST", 2}, {"EET", 2},  {"EEST", 3}, {"SAST", 2}, {"MSK", 3},  {"HKT", 8},   {"SGT", 8},
     {"AWST", 8}, {"JST", 9},  {"KST", 9},  {"EST", -5}, {"EDT", -4}, {"AEST", 10}, {"AEDT", 11},
     {"CDT", -5}, {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7}, {"NZST", 12}, {"NZDT", 13}});

// The position of a three-letter name in a list of them.
std::optional<int> position_in(std::string_view names, std::string_view word) {
    const auto at = word.size() == 3 ? names.find(word) : std::string_view::npos;
    return at != std::string_view::npos && at % 3 == 0 ? std::optional(static_cast<int>(at / 3))
                                                       : std::nullopt;
}

// In the shape, 9 is a digit and / is either mark of a date.
bool starts_like(std::string_view text, std::string_view shape) {
    const auto fits = [](char wanted, char c) {
        return wanted == '9' ? is_digit(c) : c == wanted || (wanted == '/' && c == '-');
    };
    return text.size() >= shape.size() &&
           std::equal(shape.begin(), shape.end(), text.begin(), fits);
}

int number_at(std::string_view text, std::size_t start, std::size_t length = 2) {
    return parse_integer(text.substr(start, length)).value_or(0);
}

class StampReader {
public:
    Stamp read(std::string_view text) {
        for (auto word = take_word(text); !word.empty(); word = take_word(text)) {
            // Syslog starts a line with its priority.
            word.remove_prefix(word[0] == '<' ? word.find('>') + 1 : 0);
            word = strip(word, ",:()[]\"");
            if (!word.empty() && !(is_digit(word[0]) ? read_digits(word) : read_name(word))) {
                stamp_.other = stamp_.others++ == 0 ? word : stamp_.other;
            }
        }
        const auto date = std::chrono::year(year_) / month_ / day_;
        if (seconds_ && year_ != 0 && date.ok()) {
            const std::chrono::sys_seconds midnight = std::chrono::sys_days(date);
            stamp_.moment = {midnight.time_since_epoch().count() + *seconds_, offset_};
        }
        return stamp_;
    }

private:
    bool read_digits(std::string_view word) {
        constexpr std::size_t date_length = 10;
        const bool year_first = starts_like(word, "9999/99/99");
        if (year_first || starts_like(word, "99/99/9999")) {
            year_ = number_at(word, year_first ? 0 : 6, 4);
            month_ = number_at(word, year_first ? 5 : 0);
            day_ = number_at(word, year_first ? 8 : 3);
            return word.size() == date_length || read_time(word.substr(date_length + 1));
        }
        const auto number = parse_integer(word);
        if (!number) {
            return read_time(word);
        }
        if (word.size() == 4 && *number >= 1970 && *number < 2100 && !std::exchange(dated_, true)) {
            year_ = *number;
        } else if (word.size() <= 2 && (std::exchange(after_month_, false) || day_ == 0)) {
            day_ = *number;
        }
        return true;
    }

    bool read_time(std::string_view word) {
        if (!starts_like(word, "99:99:99")) {
            return false;
        }
        seconds_ = number_at(word, 0) * hour + number_at(word, 3) * minute + number_at(word, 6);
        offset_.reset();
        const auto zone = word.find_first_not_of("0123456789:.");
        return zone == std::string_view::npos || read_name(word.substr(zone));
    }

    bool read_offset(std::string_view word) {
        if (!starts_like(word, "+99") && !starts_like(word, "-99")) {
            return false;
        }
        const int minutes = word.size() > 4 ? number_at(word, word.size() - 2) : 0;
        offset_ = (word[0] == '-' ? -1 : 1) * (number_at(word, 1) * hour + minutes * minute);
        return true;
    }

    bool read_name(std::string_view word) {
        if (const auto month = position_in("JanFebMarAprMayJunJulAugSepOctNovDec", word)) {
            month_ = *month + 1;
            return after_month_ = true;
        }
        if (seconds_ && is_one_of(word, {"AM", "PM"})) {
            seconds_ = *seconds_ % (12 * hour) + (word == "PM" ? 12 * hour : 0);
            return true;
        }
        const auto* zone = std::ranges::find(zones, word, &decltype(zones)::value_type::first);
        if (zone != zones.end()) {
            offset_ = zone->second * hour;
        }
        if (zone != zones.end() || read_offset(word)) {
            return stamp_.names_zone = true;
        }
        return position_in("MonTueWedThuFriSatSun", word) || word == "-";
    }

    Stamp stamp_;
    int year_ = 0;
    int month_ = 0;
    int day_ = 0;
    bool dated_ = false; // a later number like a year counts the messages
    bool after_month_ = false;
    std::optional<int> seconds_;
    std::optional<int> offset_;
};

} // namespace

std::string Moment::text() const {
    using namespace std::chrono;
    const sys_seconds time{seconds(local)};
    const year_month_day date = floor<days>(time);
    const hh_mm_ss clock(time - floor<days>(time));
    auto written =
        fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", static_cast<int>(date.year()),
                    static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                    clock.hours().count(), clock.minutes().count(), clock.seconds().count());
    if (offset) {
        written += fmt::format("{}{:02}:{:02}", *offset < 0 ? '-' : '+', std::abs(*offset) / hour,
                               std::abs(*offset) % hour / counters::minute);
    }
    return written;
}

Stamp read_stamp(std::string_view text) {
    return StampReader().read(text);
}

std::optional<Moment> read_clock(std::string_view line, std::string_view command) {
    constexpr std::size_t longest = 80;
    if (line.size() > longest || std::ranges::count(line, ':') < 2) {
        return std::nullopt;
    }
    line = strip(line, "#=*-! \t");
    const auto label = lower(line.substr(0, line.find(':') + 1));
    const bool labelled = is_one_of(label, {"date:", "time:", "current time:"});
    const Stamp stamp = read_stamp(line.substr(labelled ? label.size() : 0));
    const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
    const bool odd_zone =
        stamp.others == 1 && !stamp.names_zone &&
        (std::ranges::all_of(stamp.other, is_capital) || stamp.other == "Localtime");
    const bool asked = command.empty() || contains(command, "date") || contains(command, " cl");
    return odd_zone || (stamp.others == 0 && (stamp.names_zone || labelled || asked))
               ? stamp.moment
               : std::nullopt;
}

} // namespace sanwise::counters
