// Reads reports like sample.txt. A source says what a file states; rules.toml judges it.
#include <sanwise/source.hpp>

namespace {

void read_report(const sanwise::Host& host, const sanwise::File& file, sanwise::Tables& tables) {
    const bool ignore_spares = sanwise::flag_option(host, "ignore_spares");
    std::string array;
    bool is_whole = false;
    for (const auto& [text, place] : sanwise::lines(file)) {
        const auto words = sanwise::split(text);
        if (words.size() == 2 && words[0] == "array") {
            array = words[1];
            tables["storage"].add(place).set("id", array);
            host.understood(place, "the batteries of " + array);
        } else if (words.size() == 3 && words[0] == "battery" && !array.empty()) {
            if (!ignore_spares || !words[1].starts_with("spare")) {
                tables["@TABLE@_battery"]
                    .add(place)
                    .set("id", array + "/" + std::string(words[1]))
                    .set("storage", array)
                    .set("charge", words[2]);
            }
        } else if (words[0] == "end") {
            is_whole = true;
        } else if (!text.ends_with("battery report")) {
            host.unread(place, "expected `array NAME`, `battery NAME CHARGE` or `end`");
        }
    }
    // What was cut off must not pass for healthy.
    if (!is_whole) {
        host.unread(file.at(0), "the report is cut short: it has no `end`");
    }
}

void read_reports(const sanwise::Host& host, std::span<const sanwise::File> files) {
    sanwise::Tables tables(host);
    for (const sanwise::File& file : files) {
        read_report(host, file, tables);
    }
    tables.commit();
}

} // namespace

SANWISE_PLUGIN(sanwise::Source<read_reports>);
