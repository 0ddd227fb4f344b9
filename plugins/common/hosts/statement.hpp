// How a host's source states its tables.
#pragma once

#include "common/hosts/capture.hpp"

#include <sanwise/tables.hpp>

namespace sanwise::hosts {

class Statement {
public:
    explicit Statement(const Host& host) : tables_(host) {}

    /// A table exists from its first use on, even without rows.
    TableWriter& table(std::string_view name) { return tables_[name]; }
    TableWriter& add_host(const Capture& capture, std::string_view os);
    /// Rows of a table may be missing for this host, until the command is captured.
    void add_gap(const Capture& capture, std::string_view name, std::string_view command);
    void commit() { tables_.commit(); }

private:
    Tables tables_;
};

/// With colons; empty for anything else, and for what drivers print when they have no name.
std::string host_wwn(std::string_view text);

/// The highest number of "4 Gbit, 8 Gbit"; empty for none and for 0.
std::string highest_speed(std::string_view text);

/// The card's part of the last PCI address in the text.
std::string pci_card(std::string_view text);

/// The maker of the adapters that a driver serves, which OEM labels hide; else empty.
std::string_view adapter_maker(std::string_view driver);

} // namespace sanwise::hosts
