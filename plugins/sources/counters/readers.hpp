// The readers of each kind of output, and the steps from their captures to metrics.
#pragma once

#include "recorder.hpp"

#include "common/terminal.hpp"

namespace sanwise::counters {

/// Knows the outputs of Fabric OS by their content, one line after another.
class BrocadeReader {
public:
    explicit BrocadeReader(Recorder& recorder) : recorder_(&recorder) {}

    /// The output of another command follows. Its arguments may name the port.
    void begin(std::string_view typed);
    /// False if the line is none of its own.
    bool read(std::string_view text, std::uint32_t line);

private:
    void read_headings(std::string_view lower_line);
    bool read_error_row(std::string_view text, std::uint32_t line);
    bool read_port_row(std::string_view text, std::uint32_t line);
    bool read_port_heading(std::string_view text);
    bool read_statistic(std::string_view text, std::uint32_t line);
    bool read_link_counts(std::string_view text, std::uint32_t line);
    void set_port(std::string_view name);
    Port& port_for(std::string_view command, std::uint32_t line);

    Recorder* recorder_;
    std::string_view upper_headings_; // of porterrshow, until the line below is read
    std::vector<Term> columns_;
    bool in_errors_ = false;
    bool in_ports_ = false;
    bool has_slots_ = false;
    std::string port_name_;
    std::string_view command_;
    Port* port_ = nullptr;
    Port nameless_;
    Term halved_; // a counter whose low 32 bits are on the next line
    double high_half_ = 0;
};

/// Knows the outputs of `show interface` by their content, one line after another.
class CiscoReader {
public:
    explicit CiscoReader(Recorder& recorder) : recorder_(&recorder) {}

    void begin();
    bool read(std::string_view text, std::uint32_t line);

private:
    bool read_interface(std::string_view text, std::uint32_t line);
    void read_counts(std::string_view text, std::uint32_t line);
    void read_setting(std::string_view text, std::uint32_t line);
    void note(Term term, double value, std::string_view layout, std::uint32_t line);
    Port& port_for(std::string_view layout, std::uint32_t line);

    Recorder* recorder_;
    std::string interface_;
    std::string_view layout_;
    std::string_view direction_;
    Port* port_ = nullptr;
    bool in_brief_ = false;
    bool has_status_ = false;
};

/// Stop 32-bit counts of words from passing for traffic: they wrap within seconds.
void drop_wrapped_words(Capture& capture);

/// A line of `sfpshow` or `show interface transceiver details`; empty if it is none.
Port read_optic(std::string_view text);
double decibels_of(double microwatts);

/// These two say whether they reported a line that cannot be read.
bool read_switch_log(const Host& host, const File& file, std::vector<Capture>& captures);
bool read_host_log(const Host& host, const File& file, std::vector<Capture>& captures);

void read_rest(const Host& host, std::span<const File* const> files,
               std::vector<Capture>& captures);
/// The files of a sosreport or of sysfs itself, each of which holds one value.
void read_host_files(std::span<const File* const> files, std::vector<Capture>& captures);

/// The captures of one switch or host, in the order of the files.
struct Device {
    std::string name;
    std::vector<Capture> captures;

    /// The port's name as the configuration has it.
    [[nodiscard]] const std::string& label_of(const std::string& port) const;

    std::map<std::string, std::string> slots;
};

/// Names that differ only in case are one device's.
std::vector<Device> group_by_device(const Host& host, std::vector<Capture> captures);

/// States every device's readings. `latest` is the time of other data, if there are any.
std::size_t state_readings(const Host& host, std::vector<Device>& devices,
                           std::optional<Moment> latest);

} // namespace sanwise::counters
