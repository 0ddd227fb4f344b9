#include "cli/render/answer.hpp"

#include "cli/output.hpp"
#include "cli/render/csv.hpp"
#include "cli/render/json_writer.hpp"
#include "cli/render/monitoring_words.hpp"
#include "support/files.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::cli {
namespace {

using AnswerCell = kb::Answer::Cell;

// A query can give two columns one name, which an object cannot have twice.
Texts distinct_keys(const Texts& columns) {
    Texts keys;
    for (const auto& column : columns) {
        auto key = column;
        for (int number = 2; includes(keys, key); ++number) {
            key = fmt::format("{}:{}", column, number);
        }
        keys.push_back(std::move(key));
    }
    return keys;
}

} // namespace

std::string render_answer_text(const kb::Answer& answer) {
    // The empty first column keeps a long value from being put on a line of its own.
    std::vector<Texts> rows{{""}};
    rows[0].insert(rows[0].end(), answer.columns.begin(), answer.columns.end());
    std::string alignments = "<" + std::string(answer.columns.size(), '>');
    for (const auto& row : answer.rows) {
        Texts& cells = rows.emplace_back(Texts{""});
        for (const auto& [kind, value] : row) {
            if (kind == AnswerCell::text) {
                alignments[cells.size()] = '<';
            }
            cells.push_back(valid_utf8(value));
        }
    }
    return printable(tabulated(std::move(rows), alignments));
}

std::string render_answer_json(const kb::Answer& answer) {
    const auto keys = distinct_keys(answer.columns);
    JsonWriter json;
    json.object([&] {
        json.key("columns").texts(keys);
        json.key("rows").records(answer.rows, [&](const std::vector<AnswerCell>& row) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                if (row[i].kind == AnswerCell::text) {
                    json.field(keys[i], row[i].value);
                } else {
                    json.key(keys[i]).literal(row[i].kind == AnswerCell::null ? "null"
                                                                              : row[i].value);
                }
            }
        });
    });
    return json.take();
}

std::string render_answer_csv(const kb::Answer& answer) {
    Texts cells;
    for (const auto& column : answer.columns) {
        cells.push_back(csv_cell(column));
    }
    auto text = join(cells, ",") + "\r\n";
    for (const auto& row : answer.rows) {
        cells.clear();
        for (const auto& [kind, value] : row) {
            cells.push_back(kind == AnswerCell::text ? csv_cell(valid_utf8(value)) : value);
        }
        text += join(cells, ",") + "\r\n";
    }
    return text;
}

} // namespace sanwise::cli
