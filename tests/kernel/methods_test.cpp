#include "tests/harness.hpp"

#include "kernel/methods.hpp"

#include <sanwise/classifier.hpp>
#include <sanwise/monitoring.hpp>

namespace sanwise::test {
namespace {

constexpr std::array probe_cells{1.0F, 2.0F, 3.0F, 4.0F};
const Series four_rows{{{probe_cells.data(), 4, 1}}};

void with_probe(const std::function<void(const Host&)>& body, const ProgressReport& progress = {}) {
    static const Kernel kernel({TEST_PLUGINS "/probe"});
    use_plugins(kernel, body, progress);
}

std::string clustering_error(const Method& method, std::uint32_t max_states = 0) {
    return error_of([&] {
        with_probe([&](const Host& host) { cluster(host, method, four_rows, max_states); });
    });
}

TEST(Methods, APluginGetsItsOptionsThreadsAndProgress) {
    std::string reported;
    with_probe(
        [](const Host& host) {
            EXPECT_THAT(cluster(host, {"probe"}, four_rows, 0), ElementsAre(0, 1, 2, 3));
            EXPECT_THAT(cluster(host, {"probe", {"step = 2"}}, four_rows, 2),
                        ElementsAre(0, 0, 1, 1));
        },
        [&](std::string_view activity, std::size_t, std::size_t) { reported = activity; });
    EXPECT_EQ(reported, "numbering");
}

TEST(Methods, AWrongNameOrOptionIsExplained) {
    EXPECT_EQ(clustering_error({"prove"}), "there is no clusterer `prove`; did you mean `probe`?");
    EXPECT_EQ(clustering_error({}), "no clusterer is the default; the choices are probe");
    EXPECT_EQ(clustering_error({"probe", {"stpe=2"}}),
              "`probe` has no option `stpe`; did you mean `step`?");
    EXPECT_THAT(clustering_error({"probe", {"step"}}), HasSubstr("NAME=VALUE"));
    EXPECT_THAT(clustering_error({"probe", {"step=-1"}}), HasSubstr("`-1` is not a whole number"));
    EXPECT_THAT(clustering_error({"probe", {"score=high"}}), HasSubstr("`high` is not a number"));
    EXPECT_THAT(clustering_error({"probe", {"act=sing"}}), HasSubstr("`sing` is not a choice"));
}

TEST(Methods, AFailureNamesOnlyThePluginAtFault) {
    EXPECT_EQ(clustering_error({"probe", {"act=relay"}}), "plugin `probe` failed: row 1");
    EXPECT_EQ(clustering_error({"probe", {"act=refuse"}}), "too few rows");
    EXPECT_EQ(clustering_error({"probe"}, 3),
              "plugin `probe` failed: a row's state is out of range");
}

TEST(Methods, AComponentTakesItsBestMetricAndNoScoreIsNan) {
    std::array cells{2.0F, 8.0F, 4.0F};
    const std::array<std::uint32_t, 3> component_of{1, 1, 0};
    const Series series{.values = {{cells.data(), 1, 3}},
                        .component_of = component_of,
                        .components = {"web", "db", "unmeasured"}};
    const auto scores = [&](const Host& host) {
        const auto components = attribute(host, {"probe"}, series).components;
        EXPECT_THAT((std::array{components[0].score, components[1].score, components[2].score}),
                    ElementsAre(2, 4, 0));
    };
    with_probe(scores);
    cells[1] = std::nanf("");
    EXPECT_EQ(error_of([&] { with_probe(scores); }),
              "plugin `probe` failed: a metric's score is not finite");
}

TEST(Methods, ATreeCrossesTheBoundaryAndRoutesUnseenCategories) {
    const std::array<std::uint32_t, 4> categories{0, 2, 1, missing};
    const std::array<std::uint32_t, 4> labels{0, 1, 0, 0};
    const std::array features{categorical_feature(categories, 3)};
    with_probe([&](const Host& host) {
        const Tree tree = classify(host, {}, {features, labels}).tree;
        EXPECT_THAT((std::array{leaf_of(tree, features, 0), leaf_of(tree, features, 1),
                                leaf_of(tree, features, 2), leaf_of(tree, features, 3)}),
                    ElementsAre(1, 2, 1, 1));
    });
}

TEST(Methods, TheListShowsEveryKindOfAPlugin) {
    EXPECT_THAT(Sandbox().run("plugins list --plugin-path '" TEST_PLUGINS "/probe'").out,
                HasSubstr("(also attributor, classifier) (the default classifier)"));
}

} // namespace
} // namespace sanwise::test
