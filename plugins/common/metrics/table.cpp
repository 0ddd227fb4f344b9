#include "common/metrics/table.hpp"

#include "common/metrics/quantities.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <cmath>
#include <unordered_set>
#include <utility>

namespace sanwise::metrics {
namespace {

using Fields = std::vector<std::string_view>;

constexpr int records_searched_for_header = 30;
constexpr std::size_t cells_sampled = 10'000;
constexpr std::size_t least_records_sampled = 5;

bool has_digit(std::string_view text) {
    return std::any_of(text.begin(), text.end(), is_digit);
}

// "# Time (s)" is `time`.
std::string plain_heading(std::string_view heading) {
    return schema_name(join(split(heading.substr(0, heading.find_first_of("([")), "#@_/"), " "));
}

// Higher for a surer sign of the time column, and 0 for none.
int time_rank(std::string_view heading, std::string_view named) {
    if (!named.empty() && equal_ignoring_case(heading, named)) {
        return 4;
    }
    const auto name = plain_heading(heading);
    if (is_one_of(name, {"timestamp", "time_stamp", "datetime", "date_time"}) ||
        heading.starts_with("(PDH-")) {
        return 3;
    }
    if (name == "time") {
        return 2;
    }
    return is_one_of(name, {"date", "ts", "epoch", "unix_time", "sample_time"}) ? 1 : 0;
}

// The header is the record that names a time column and has the most words; so a title above it
// is passed over, and the delimiter follows from the same test.
void find_header(Table& table, std::string_view named) {
    std::pair<bool, int> best{false, 0};
    for (const char delimiter : {',', ';', '\t', '|'}) {
        csv::Records records(table.file.content, delimiter);
        for (int i = 0; i < records_searched_for_header && records.next(); ++i) {
            std::pair<bool, int> score{false, 0};
            for (const auto field : records.fields()) {
                if (std::any_of(field.begin(), field.end(),
                                [](char c) { return is_letter(c) || (c & 0x80) != 0; })) {
                    score = {score.first || time_rank(field, named) > 0, score.second + 1};
                }
            }
            if (score > best && records.fields().size() > 1 && records.problem().empty()) {
                best = score;
                table.delimiter = delimiter;
                table.header_line = records.line();
                table.body = records.rest();
                table.body_line = records.next_line();
                table.columns.clear();
                for (const auto field : records.fields()) {
                    table.columns.push_back({std::string(field)});
                }
            }
        }
    }
    while (!table.columns.empty() && table.columns.back().text.empty()) {
        table.columns.pop_back();
    }
}

// The first records, by column.
std::vector<Fields> sample_of(const Table& table, csv::Records& records) {
    const auto width = table.columns.size();
    std::vector<Fields> sample(width);
    while (sample[0].size() < std::max(least_records_sampled, cells_sampled / width) &&
           records.next()) {
        const auto& fields = records.fields();
        if (fields.size() >= width && std::any_of(fields.begin(), fields.end(), has_digit)) {
            for (std::size_t i = 0; i < width; ++i) {
                sample[i].push_back(fields[i]);
            }
        }
    }
    return sample;
}

bool mostly(const Fields& cells, bool (*test)(std::string_view)) {
    return 2 * std::count_if(cells.begin(), cells.end(), test) > std::ssize(cells);
}

bool looks_like_date(std::string_view cell) {
    return cell.size() >= 5 && is_digit(cell[0]) && !read_number(cell, '.') &&
           !read_number(cell, ',') && cell.find_first_of("-/:") != std::string_view::npos;
}

bool is_time_of_day(std::string_view cell) {
    return cell.find(':') <= 2;
}

bool ascends(const Fields& cells) {
    std::vector<double> values;
    for (const auto cell : cells) {
        values.push_back(read_number(cell, '.').value_or(missing_number));
    }
    return !values.empty() && values.front() < values.back() &&
           std::is_sorted(values.begin(), values.end());
}

bool find_time(const Host& host, Table& table, const std::vector<Fields>& sample,
               std::string_view named) {
    const auto heading = [&](std::size_t i) -> const std::string& { return table.columns[i].text; };
    std::pair<int, bool> best{0, false};
    for (std::size_t i = 0; i < sample.size(); ++i) {
        const std::pair score{time_rank(heading(i), named), mostly(sample[i], looks_like_date)};
        if (score > best) {
            best = score;
            table.time_column = i;
        }
    }
    if (!named.empty() && best.first < 4) {
        throw BadRequest(fmt::format("{}:{}: there is no column `{}`, which --time-column names",
                                     table.file.name, table.header_line, named));
    }
    if (best.first == 0) {
        if (!best.second && !ascends(sample[0])) {
            return false;
        }
        host.assume(
            table.file.at(table.header_line),
            fmt::format("column {} (`{}`) is taken as the time; --time-column names another",
                        table.time_column + 1, heading(table.time_column)));
    }
    for (std::size_t i = 0; i < sample.size(); ++i) {
        if (i != table.time_column && plain_heading(heading(i)) == "date" &&
            mostly(sample[table.time_column], is_time_of_day)) {
            table.time_of_day_column = std::exchange(table.time_column, i);
            break;
        }
    }
    return true;
}

char find_decimal_mark(const Table& table, const std::vector<Fields>& sample) {
    std::size_t points = 0;
    std::size_t commas = 0;
    std::string_view doubtful;
    const auto weigh = [&](std::size_t column, std::string_view cell) {
        const char mark = column == table.time_column ? '\0' : decimal_mark_of(cell);
        points += mark == '.' ? 1 : 0;
        commas += mark == ',' ? 1 : 0;
        // Alone, `1.250` is read as programs write it, except where semicolons suggest otherwise.
        if (mark == '?' && doubtful.empty() && (contains(cell, ",") || table.delimiter == ';')) {
            doubtful = cell;
        }
    };
    for (std::size_t column = 0; column < sample.size(); ++column) {
        for (const auto cell : sample[column]) {
            weigh(column, cell);
        }
    }
    auto records = table.records();
    std::uint32_t doubtful_line = 0;
    if (points + commas == 0 && (table.delimiter != ',' || contains(table.body, "\""))) {
        for (doubtful = {}; points + commas == 0 && records.next();) {
            for (std::size_t column = 0; column < records.fields().size(); ++column) {
                weigh(column, records.fields()[column]);
            }
            doubtful_line =
                doubtful_line == 0 && !doubtful.empty() ? records.line() : doubtful_line;
        }
    }
    if (points + commas == 0 && !doubtful.empty()) {
        throw BadRequest(fmt::format(
            "{}:{}: `{}` is ambiguous: it has decimals or a thousands separator, and no other "
            "number in the file tells which; give --decimal-mark point or --decimal-mark comma",
            table.file.name, doubtful_line, doubtful));
    }
    return commas > points ? ',' : '.';
}

// Elsewhere `1.5m` may be minutes or thousandths.
std::optional<Rounded> rounded_count(const Heading& column, std::string_view cell) {
    const auto rounded = read_rounded(cell);
    return rounded && is_port_counter(schema_name(column.name)) ? rounded : std::nullopt;
}

void classify(Table& table, const std::vector<Fields>& sample, std::string_view annotation) {
    std::unordered_set<std::string_view> seen;
    for (std::size_t i = 0; i < sample.size(); ++i) {
        Heading& column = table.columns[i];
        std::tie(column.entity, column.name) = split_name(column.text);
        std::ptrdiff_t lead_of_text = 0;
        for (const auto cell : sample[i]) {
            const auto unit = unit_in(cell);
            column.unit = column.unit.empty() ? unit : column.unit;
            const auto value = unit.empty() && !rounded_count(column, cell)
                                   ? read_number(cell, table.decimal_mark)
                                   : 0;
            // A spreadsheet's errors, such as #DIV/0!, stand in columns of numbers.
            lead_of_text += !value && !cell.starts_with('#') ? 1 : 0;
            lead_of_text -= value && !std::isnan(*value) ? 4 : 0;
        }
        if (i == table.time_column || i == table.time_of_day_column) {
            column.holds = Holds::time;
        } else if (!annotation.empty() && equal_ignoring_case(column.text, annotation)) {
            column.holds = Holds::annotation;
        } else if (!column.text.empty()) {
            column.holds = lead_of_text > 0 ? Holds::text : Holds::numbers;
        }
        if (!column.text.empty() && !seen.insert(column.text).second) {
            column.name += fmt::format(" (column {})", i + 1);
        }
    }
}

} // namespace

std::pair<std::string_view, std::string_view> split_name(std::string_view name) {
    const auto slash = name.rfind('/');
    if (slash == std::string_view::npos || slash == 0 || slash + 1 == name.size()) {
        return {{}, name};
    }
    return {name.substr(0, slash), name.substr(slash + 1)};
}

std::optional<Table> find_table(const Host& host, const File& file) {
    Table table{file};
    const auto named = metrics_setting(host, "time-column");
    find_header(table, named);
    if (table.columns.size() < 2) {
        host.unread(file.at(1), "neither a known tool's output nor a table whose header names a "
                                "time column and metrics");
        return std::nullopt;
    }
    auto records = table.records();
    const auto sample = sample_of(table, records);
    if (!find_time(host, table, sample, named)) {
        host.unread(file.at(table.header_line),
                    "there is no time column; call it `time`, or name it with --time-column");
        return std::nullopt;
    }
    const auto mark = metrics_setting(host, "decimal-mark");
    table.decimal_mark = mark.empty() ? find_decimal_mark(table, sample) : mark[0];
    classify(table, sample, metrics_setting(host, "annotation"));
    return table;
}

void Flaws::add(Kind kind, std::uint32_t line, std::string_view detail) {
    if (flaws_[kind].count++ == 0) {
        flaws_[kind] = {1, line, std::string(detail)};
    }
}

void Flaws::append(const Flaws& later, std::uint32_t preceding_lines) {
    for (std::size_t kind = 0; kind < kinds; ++kind) {
        const Flaw& flaw = later.flaws_[kind];
        if (flaws_[kind].count == 0) {
            flaws_[kind] = {0, flaw.line + preceding_lines, flaw.detail};
        }
        flaws_[kind].count += flaw.count;
    }
}

void Flaws::report(const Host& host, const File& file, std::size_t records) const {
    constexpr std::array<std::string_view, kinds> outcomes{
        "the line is left out", "the row's values are left out", "it counts as an empty cell"};
    for (std::size_t kind = 0; kind < kinds; ++kind) {
        const auto& [count, line, detail] = flaws_[kind];
        const auto more = count > 1 ? fmt::format(" (and {} more like it)", count - 1) : "";
        const bool common = kind == wrong_width && count > 1 && count * 10 > records;
        if (common || (kind == bad_quote && count > 0)) {
            throw BadRequest(fmt::format("{}:{}: {}{}", file.name, line, detail, more));
        }
        if (count > 0) {
            host.unread(file.at(line), fmt::format("{}, so {}{}", detail, outcomes[kind], more),
                        Gap::harmless);
        }
    }
}

std::string time_of(const Table& table, const csv::Records& records, Flaws& flaws) {
    const auto& fields = records.fields();
    const auto field = [&](std::size_t i) { return i < fields.size() ? fields[i] : ""; };
    std::string time(field(table.time_column));
    if (fields[0].starts_with('#') || time == table.columns[table.time_column].text) {
        return {};
    }
    if (!records.problem().empty()) {
        flaws.add(Flaws::bad_quote, records.line(), records.problem());
        return {};
    }
    // A lone field is a remark, or a last line that was cut short within its time.
    if (!has_digit(time) || fields.size() == 1 ||
        (is_letter(time[0]) && std::all_of(fields.begin() + 1, fields.end(),
                                           [](std::string_view cell) { return cell.empty(); }))) {
        flaws.add(Flaws::no_time, records.line(),
                  has_digit(time) ? fmt::format("`{:.40}` has no values", time)
                                  : (time.empty() ? "the time is empty"
                                                  : fmt::format("`{:.40}` is not a time", time)));
        return {};
    }
    if (table.time_of_day_column) {
        time.append(" ").append(field(*table.time_of_day_column));
    }
    // Plain numbers reach the host in one spelling.
    if (!std::all_of(time.begin(), time.end(), is_digit) && !contains(time, ":")) {
        if (const auto number = read_number(time, table.decimal_mark)) {
            return fmt::format("{}", *number);
        }
    }
    return time + table.zone;
}

bool fits_header(const Table& table, const csv::Records& records, Flaws& flaws) {
    auto width = records.fields().size();
    while (width > table.columns.size() && records.fields()[width - 1].empty()) {
        --width;
    }
    if (width != table.columns.size()) {
        flaws.add(Flaws::wrong_width, records.line(),
                  fmt::format("{} fields, but the header has {}", width, table.columns.size()));
    }
    return width == table.columns.size();
}

void add_field(const Table& table, const csv::Records& records, std::size_t column,
               Readings& readings, Row row, Flaws& flaws) {
    const auto cell = records.fields()[column];
    if (table.columns[column].holds == Holds::annotation) {
        const bool healthy = is_one_of(lower(cell), {"healthy", "normal", "ok", "none"});
        readings.add(row, healthy ? 0 : read_number(cell, table.decimal_mark).value_or(1));
    } else if (const auto rounded = rounded_count(table.columns[column], cell)) {
        readings.add_rounded(row, rounded->value, rounded->margin);
    } else if (!add_cell(readings, row, cell, table.decimal_mark)) {
        flaws.add(Flaws::not_a_number, records.line(),
                  fmt::format("`{:.40}` in column `{}` is not a number", cell,
                              table.columns[column].text));
    }
}

} // namespace sanwise::metrics
