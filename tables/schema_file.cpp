#include "tables/schema_file.hpp"

#include "support/toml_file.hpp"

namespace sanwise {
namespace {

ColumnSpec read_column(std::string_view name, const TomlValue& value) {
    if (!value.node().is_table()) {
        return column_of_type(name, value.text().text);
    }
    const auto details = value.table();
    details.allow_only({"type", "values", "synonyms", "units", "lower_case"});
    auto column = column_of_type(name, details.require("type").text().text);
    column.values = details.texts("values");
    column.lower_case = details.flag("lower_case");
    column.units = details.texts("units");
    for (const auto& [spelling, meaning] : details.entries("synonyms")) {
        column.synonyms.emplace(spelling.text, meaning.text().text);
    }
    return column;
}

} // namespace

Schema read_schema(const TomlTable& file) {
    Schema schema;
    schema.affected = file.text("affected").text;
    for (const auto& [name, value] : file.entries("table")) {
        const auto section = value.table();
        section.allow_only(
            {"columns", "derived", "affects", "capture", "exported", "reserved", "stage"});
        TableSpec& table = schema.add(name.text);
        table.affects = section.text("affects").text;
        table.capture = section.text("capture").text;
        if (const auto stage = section.find("stage")) {
            table.stage = stage->one_of({"change", "health"});
        }
        table.derived = section.find("derived") && !section.find("columns");
        table.exported = section.find("exported") ? section.flag("exported") : !table.derived;
        table.reserved = section.flag("reserved") || !table.exported;
        for (const auto& [column, type] : section.entries("columns")) {
            table.add(read_column(column.text, type));
        }
        for (const auto& [column, type] : section.entries("derived")) {
            table.add(read_column(column.text, type)).derived = true;
        }
    }
    return schema;
}

} // namespace sanwise
