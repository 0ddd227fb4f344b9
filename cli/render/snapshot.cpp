// A snapshot as a summary for people, and as JSON that reads back to the same snapshot.
#include "cli/output.hpp"
#include "cli/render/json_writer.hpp"
#include "cli/render/paragraphs.hpp"
#include "cli/render/report.hpp"
#include "support/literals.hpp"
#include "tables/link.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <cmath>

namespace sanwise::cli {
namespace {

struct Exported {
    const Column* column;
    const Column* ids; // of the table that it refers to
};

void write_cell(JsonWriter& json, const Symbols& symbols, const Exported& source, Row row) {
    const Column& column = *source.column;
    json.key(column.name);
    if (column.type == SANWISE_NUMBER) {
        json.literal(std::isnan(column.numbers[row]) ? "null" : format_number(column.numbers[row]));
    } else if (const Cell cell = column.cells[row]; cell == missing) {
        json.literal("null");
    } else if (column.type == SANWISE_BOOLEAN) {
        json.value(cell == yes);
    } else {
        json.value(symbols[source.ids == nullptr ? cell : source.ids->cells[cell]]);
    }
}

void write_table(JsonWriter& json, const Snapshot& snapshot, const TableSpec& spec,
                 const Table& table) {
    std::vector<Exported> columns;
    for (const ColumnSpec& column : spec.columns) {
        const Table* target = snapshot.find(column.target);
        if (const Column* found = table.find(column.name); found != nullptr && !column.derived) {
            columns.push_back({found, target == nullptr ? nullptr : target->find("id")});
        }
    }
    const Column* derived = spec.bookkeeping ? table.find("derived") : nullptr;
    const auto keys = place_keys(spec.bookkeeping);
    for (Row row = 0; row < table.size(); ++row) {
        if (derived != nullptr && derived->cells[row] == yes) {
            continue;
        }
        json.line().object([&] {
            for (const Exported& column : columns) {
                write_cell(json, snapshot.symbols, column, row);
            }
            if (const Place place = table.places[row]; place.file != missing) {
                json.field(keys.first, snapshot.symbols[place.file]).field(keys.second, place.line);
            }
        });
    }
}

// The types of the columns that no plugin declares.
void write_schema(JsonWriter& json, const Schema& schema) {
    for (const TableSpec& table : schema.tables()) {
        for (const ColumnSpec& column : table.columns) {
            if (!column.declared && column.name != "id") {
                json.line().object([&] {
                    json.field("table", table.name)
                        .field("column", column.name)
                        .field("type", type_name(column));
                });
            }
        }
    }
}

std::string describe_table(const Snapshot& snapshot, const TableSpec& spec, const Table& table) {
    Texts details;
    for (const auto* flag : {"defined", "active", "logged_in", "guessed"}) {
        if (const Column* column = table.find(flag);
            column != nullptr && column->type == SANWISE_BOOLEAN) {
            details.push_back(
                fmt::format("{} {}", std::count(column->cells.begin(), column->cells.end(), yes),
                            join(split(flag, "_"), " ")));
        }
    }
    constexpr Row few = 4;
    Texts ids;
    for (Row row = 0; spec.has_id() && row < std::min(table.size(), few); ++row) {
        ids.push_back(snapshot.id(table, row));
    }
    if (details.empty() && table.size() <= few) {
        details = ids;
    }
    return fmt::format("  {:18}{:>8}{}{}\n", table.name, table.size(), details.empty() ? "" : "  ",
                       one_line(join(details)));
}

} // namespace

std::string render_snapshot_json(const Snapshot& snapshot) {
    JsonWriter json;
    json.object([&] {
        for (const TableSpec& spec : snapshot.schema.tables()) {
            if (const Table* table = snapshot.find(spec.name); table != nullptr && spec.exported) {
                json.key(spec.name).array([&] { write_table(json, snapshot, spec, *table); });
            }
        }
        json.key("schema").array([&] { write_schema(json, snapshot.schema); });
    });
    return json.take();
}

std::string render_snapshot_text(const engine::Loaded& loaded) {
    std::map<std::string_view, std::vector<std::string_view>> files;
    for (const auto& remark : loaded.understood()) {
        if (!includes(files[remark.file], remark.text)) {
            files[remark.file].push_back(remark.text);
        }
    }
    std::string text = files.empty() ? "" : "Read:\n";
    for (const auto& [file, contents] : files) {
        text += one_line(fmt::format("  {}: {}", file, join(contents))) + "\n";
    }
    text += files.empty() ? "" : "\nTables:\n";
    for (const TableSpec& spec : loaded.snapshot.schema.tables()) {
        const Table* table = loaded.snapshot.find(spec.name);
        if (table != nullptr && table->size() > 0 && spec.exported && !spec.bookkeeping) {
            text += describe_table(loaded.snapshot, spec, *table);
        }
    }
    return printable(trim(text + "\n" + render_remarks(loaded, true))).append("\n");
}

} // namespace sanwise::cli
