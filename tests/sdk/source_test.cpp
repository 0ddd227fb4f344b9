#include "tests/harness.hpp"

#include "kernel/host.hpp"
#include "tables/link.hpp"

#include <sanwise/source.hpp>

namespace sanwise::test {
namespace {

TEST(SourceHelpers, LinesAndOffsetsKeepTheirNumbersWhateverEndsALine) {
    for (const std::string ending : {"\n", "\r\n", "\r"}) {
        const std::string text = join(Texts{"one ", " \t", "  three"}, ending);
        const File file{.content = text};
        Texts found;
        for (const auto& [line, place] : lines(file)) {
            found.push_back(std::to_string(place.line).append(line));
        }
        EXPECT_THAT(found, ElementsAre("1one", "3  three"));
        EXPECT_EQ(Places(file).at(0).line, 1);
        EXPECT_EQ(Places(file).at(text.find("three")).line, 3);
    }
}

TEST(SourceHelpers, AWwnGetsOneSpelling) {
    EXPECT_EQ(wwn("0x500AC00000000001"), "50:0a:c0:00:00:00:00:01");
    EXPECT_EQ(wwn("50:0a:c0"), "");
}

TEST(SourceHelpers, NumbersAndGapsReachTheSnapshot) {
    const Kernel& kernel = workspace().kernel();
    engine::Loaded loaded{{}, kernel.empty_snapshot()};
    with_host({.kind = "source"}, {kernel, loaded.snapshot}, [](const sanwise_host* raw) {
        Tables tables{Host(raw)};
        tables["switch_port"].add(nowhere).set("id", "a").set("speed", 1.125);
        tables["switch_port"].add(nowhere).set("id", "b").set("speed", missing_number);
        tables.gap(nowhere, "switch_port.speed", "", "show speed");
        tables.commit();
        return SANWISE_OK;
    });
    link(loaded.snapshot);
    EXPECT_THAT(rows(loaded, "switch_port", "id speed"), ElementsAre("a 1.125", "b -"));
    EXPECT_THAT(rows(loaded, "coverage", "table column complete command"),
                ElementsAre("switch_port speed false show speed"));
}

} // namespace
} // namespace sanwise::test
