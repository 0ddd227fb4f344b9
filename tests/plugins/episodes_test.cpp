// The default clusterer and retriever, which both compare episodes.
#include "tests/plugins/recording.hpp"

namespace sanwise::test {
namespace {

/// Six failures of three kinds, each kind once mild and once severe.
Recording recurrences() {
    Recording recording(650, Recording::numbered(30));
    for (std::size_t index = 0; index < 6; ++index) {
        const Span rows{index * 100 + 50, index * 100 + 80};
        recording.fail(rows);
        recording.add("m" + std::to_string(index % 3), rows, index < 3 ? 60 : 200);
    }
    return recording;
}

TEST(EpisodeClusterer, GroupsRecurrencesWhateverTheirSeverity) {
    Recording recording = recurrences();
    recording.rescale("m1", 1e-6F);
    recording.set("m7", {60, 61}, 1e20F);
    recording.set("m8", {0, 300}, no_cell);
    EXPECT_EQ(recording.states(4), "abacadabacada");
    EXPECT_EQ(recording.states(0), "abacadabacada");
}

TEST(EpisodeClusterer, NeedsNoAnnotation) {
    Recording recording = recurrences();
    recording.failed.clear();
    EXPECT_EQ(recording.states(4), "abacadabacada");
    EXPECT_EQ(recording.states(0), "abacadabacada");
}

TEST(EpisodeClusterer, MakesNoStateOfTheRowBetweenTwo) {
    Recording recording(100, Recording::numbered(2));
    recording.failed.clear();
    recording.add("m0", {70, 100}, 100);
    recording.add("m1", {71, 100}, 100);
    EXPECT_EQ(recording.states(0), "ab");
}

TEST(EpisodeClusterer, KeepsToTheLimit) {
    EXPECT_EQ(recurrences().states(2), "ababababababa");
    EXPECT_EQ(recurrences().states(1), "a");
}

TEST(EpisodeClusterer, InventsNoStates) {
    EXPECT_EQ(Recording(500, Recording::numbered(30)).states(5), "a");
    EXPECT_EQ(Recording(1, {"m0"}).states(0), "a");
}

TEST(EpisodeClusterer, PartsFailuresThatTouch) {
    Recording recording = recurrences();
    recording.fail({80, 110});
    recording.add("m2", {80, 110}, 100);
    EXPECT_EQ(recording.states(4), "abcadacabadaca");
}

TEST(EpisodeClusterer, PartsBriefFailuresAtABreakInTheRecord) {
    Recording recording(14, Recording::numbered(2));
    recording.fail({10, 14});
    recording.add("m0", {10, 12}, 50);
    recording.add("m1", {12, 14}, 50);
    recording.times = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 500, 501};
    EXPECT_EQ(recording.states(3), "abc");
}

TEST(EpisodeClusterer, TellsHealthyStatesApart) {
    Recording recording = with_outage();
    recording.add("m0", outage, 100);
    recording.add("m1", {50, 140}, 100);
    EXPECT_EQ(recording.states(0), "abac");
}

TEST(EpisodeClusterer, GroupsMoreEpisodesThanItComparesPairwise) {
    Recording recording(6400, Recording::numbered(2));
    std::string expected;
    for (std::size_t row = 0; row < 6400; row += 4) {
        recording.fail({row + 2, row + 4});
        recording.add(row % 8 == 0 ? "m0" : "m1", {row + 2, row + 4}, 100);
        expected += row % 8 == 0 ? "ab" : "ac";
    }
    EXPECT_EQ(recording.states(3), expected);
}

TEST(ContextRetriever, FindsAnEarlierMilderCaseOfTheSameFailure) {
    Recording recording = recurrences();
    recording.rescale("m9", 1e6F);
    recording.set("m10", {0, 400}, no_cell);
    const auto matches = recording.similar({465, 450}, 20);
    ASSERT_EQ(matches.size(), 20);
    for (const Match match : matches) {
        EXPECT_THAT(match.row, testing::AllOf(testing::Ge(150), testing::Lt(180)));
    }
    EXPECT_TRUE(std::ranges::is_sorted(matches, {}, &Match::distance));
}

TEST(ContextRetriever, SkipsNoRowThatAFullRankingPutsFirst) {
    Recording recording = recurrences();
    for (const Row row : {300U, 465U, 570U, 649U}) {
        const auto all = recording.similar({row, row}, row);
        const auto best = recording.similar({row, row}, 5);
        ASSERT_EQ(best.size(), 5);
        for (std::size_t rank = 0; rank < best.size(); ++rank) {
            EXPECT_EQ(best[rank].row, all[rank].row) << row;
        }
    }
}

TEST(ContextRetriever, PutsAnExactTwinFirst) {
    Recording recording = recurrences();
    for (const std::string& name : Recording::numbered(30)) {
        recording.set(name, {1, 2}, recording.cells(name, {465, 466}).front());
    }
    const auto matches = recording.similar({465, 465}, 1000);
    ASSERT_EQ(matches.size(), 465);
    EXPECT_EQ(matches.front().row, 1);
    EXPECT_EQ(matches.front().distance, 0);
}

} // namespace
} // namespace sanwise::test
