#include "tests/harness.hpp"

#include "engine/plugins/project.hpp"
#include "support/files.hpp"

#include <fmt/core.h>

namespace sanwise::test {
namespace {

// All kinds are built as parts of one project, which parses the standard headers once.
TEST(Templates, EveryKindBuildsAndPassesItsOwnTests) {
    const Sandbox box;
    std::string project = R"(cmake_minimum_required(VERSION 3.25)
project(all CXX)
enable_testing()
add_compile_options(-Wall -Wextra -Wshadow -Werror)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
file(TOUCH standard.cpp)
add_library(standard OBJECT standard.cpp)
set_target_properties(standard PROPERTIES CXX_STANDARD 20 POSITION_INDEPENDENT_CODE ON)
target_precompile_headers(standard PRIVATE
  <algorithm> <cmath> <functional> <map> <memory> <mutex> <span> <string> <vector>)
)";
    const auto kinds = engine::project_kinds(workspace());
    for (const auto& kind : kinds) {
        const auto outcome = box.run(fmt::format("plugins new {0} --kind {0} --name my-{0}", kind));
        ASSERT_EQ(outcome.code, 0) << outcome.err;
        EXPECT_LT(std::ranges::count(read_bytes(box.path(kind + "/plugin.cpp")), '\n'), 60);
        project += fmt::format(
            "add_subdirectory({0})\ntarget_precompile_headers(plugin_my-{0} REUSE_FROM standard)\n",
            kind);
    }
    box.write({{"CMakeLists.txt", project}});
    const auto command = fmt::format(
        "cd '{}' && (cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=None && cmake --build build && "
        "ctest --test-dir build --output-on-failure) >log 2>&1",
        box.path(".").string());
    const int status = std::system(command.c_str());
    const auto log = read_bytes(box.path("log"));
    EXPECT_EQ(status, 0) << log;
    EXPECT_THAT(log, HasSubstr("100% tests passed"));
}

TEST(Templates, ThereIsOneForTheKindOfEveryShippedPlugin) {
    for (const Manifest& plugin : workspace().kernel().plugins()) {
        EXPECT_THAT(engine::project_kinds(workspace()), testing::IsSupersetOf(plugin.kinds));
    }
}

TEST(Templates, NothingIsOverwrittenAndABadCallIsExplained) {
    const Sandbox box;
    box.write({{"mine/plugin.cpp", "my work"}});
    for (const auto& [arguments, complaint] :
         Files{{"mine --kind source", "plugin.cpp exists; nothing was written"},
               {"new --kind sources", "did you mean `source`?"},
               {"new", "needs --kind, one of: attributor"},
               {"new --kind source --name 'a b'", "cannot name a plugin"},
               {"brocade --kind source", "Sanwise ships a plugin `brocade`"}}) {
        const auto outcome = box.run("plugins new " + arguments);
        EXPECT_EQ(outcome.code, 2);
        EXPECT_THAT(outcome.err, HasSubstr(complaint));
    }
    EXPECT_EQ(read_bytes(box.path("mine/plugin.cpp")), "my work");
    EXPECT_FALSE(exists(box.path("mine/plugin.toml")) || exists(box.path("new")));
}

} // namespace
} // namespace sanwise::test
