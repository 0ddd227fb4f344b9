// A sandbox with a plugin in its folder `p`.
#pragma once

#include "tests/harness.hpp"

namespace sanwise::test {

using testing::AllOf;

class PluginBox : public Sandbox {
public:
    /// tests/kernel/plugins/faulty.cpp, as a plugin of that kind with further top-level keys.
    explicit PluginBox(const std::string& kind = "source", const std::string& keys = "")
        : manifest("name = 'faulty'\nkind = '" + kind + "'\nversion = '1'\nabi = 1\n" + keys + R"(
[recognises]
starts = "RACKS"
[option]
fault = { default = "", description = "What goes wrong" }
thread = { default = "caller", values = ["caller", "pool", "own"], description = "Where" }
height = { default = 42, min = 1, max = 48, description = "Units of a rack" }
[table.rack.columns]
id = "text"
units = "number"
)") {
        write({{"p/faulty.toml", manifest}, {"racks", "RACKS of the north room\nend\n"}});
        std::filesystem::copy_file(TEST_PLUGINS "/faulty/faulty.so", path("p/faulty.so"));
    }

    [[nodiscard]] Outcome use(const std::string& arguments) const {
        return run(arguments + " --plugin-path p");
    }

    std::string manifest;
};

/// Inputs on which the shipped plugins alone find nothing wrong.
inline const std::string clean_check = "check '" SOURCE_DIR "/examples/whole-site'";

inline constexpr const char* tall_rack_rule = R"(
[[rule]]
id = "rack-too-tall"
for = "rack"
severity = "error"
when = "units > 40"

[[rule.example]]
name = "42 units"
capture = "RACKS"
fires = ["rack:r1"]
)";

} // namespace sanwise::test
