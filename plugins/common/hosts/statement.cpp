#include "common/hosts/statement.hpp"

#include "common/pattern.hpp"
#include "common/wwn.hpp"

namespace sanwise::hosts {

TableWriter& Statement::add_host(const Capture& capture, std::string_view os) {
    return table("host")
        .add(capture.place())
        .set("id", capture.name)
        .set("os", os)
        .set("captured", true)
        .set("captured_at", capture.time)
        .set("guessed", capture.guessed);
}

void Statement::add_gap(const Capture& capture, std::string_view name, std::string_view command) {
    tables_.gap(capture.place(), name, "host:" + capture.name, command);
}

std::string host_wwn(std::string_view text) {
    const auto value = parse_wwn(text).value_or(0);
    return value >> 60U == 0 || value >> 32U == 0xffff'ffff ? "" : format_wwn(value);
}

std::string highest_speed(std::string_view text) {
    int highest = 0;
    for (const auto word : split(text, " ,G")) {
        highest = std::max(highest, parse_integer(word).value_or(0));
    }
    return highest == 0 ? "" : std::to_string(highest);
}

std::string pci_card(std::string_view text) {
    static const Pattern address{R"(.*\b([0-9a-f]{4}:[0-9a-f]{2}:[0-9a-f]{2})\.\d)"};
    std::string card;
    search(text, address, &card);
    return card;
}

std::string_view adapter_maker(std::string_view driver) {
    if (driver.starts_with("lpfc") || driver.starts_with("brcm")) {
        return "Emulex";
    }
    if (is_one_of(driver, {"qla2xxx", "qlnativefc", "qedf", "qfle3f", "bnx2fc"})) {
        return "QLogic";
    }
    if (driver.ends_with("fnic")) {
        return "Cisco";
    }
    return is_one_of(driver, {"ibmvfc", "zfcp"}) ? "IBM" : "";
}

} // namespace sanwise::hosts
