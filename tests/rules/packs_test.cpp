#include "tests/harness.hpp"

#include "engine/examples.hpp"
#include "rules/profiles.hpp"
#include "rules/without_examples.hpp"
#include "support/files.hpp"
#include "support/toml_file.hpp"

namespace sanwise::test {
namespace {

engine::Rules shipped_and_paper() {
    return engine::read_rule_paths(
        workspace(), {workspace().shipped_rules(), SOURCE_DIR "/examples/paper-rules.toml"},
        "shipped", rules::Examples::read);
}

TEST(Packs, EveryExamplePasses) {
    const auto rules = shipped_and_paper();
    const auto results = engine::run_examples(workspace(), rules);
    EXPECT_GT(results.size(), rules.size());
    for (const auto& result : results) {
        EXPECT_THAT(result.failures, IsEmpty())
            << result.rule->id.text << ": " << result.example->name.text;
    }
}

TEST(Packs, EveryRuleExplainsItselfAndHasBothKindsOfExample) {
    for (const auto& rule : shipped_and_paper()) {
        const auto any = [&](bool fires) {
            return std::any_of(rule.examples.begin(), rule.examples.end(),
                               [&](const auto& example) {
                                   return example.fires.empty() != fires && !example.unknown;
                               });
        };
        EXPECT_TRUE(any(true) && any(false) && !rule.reason.empty() && !rule.fix_text.empty())
            << rule.id.text;
    }
}

TEST(Packs, TheManualIsWrittenFromThem) {
    EXPECT_TRUE(Sandbox().run("rules reference").out == source_file("docs/checks.md"))
        << "run `build/bin/sanwise rules reference --output docs/checks.md`";
}

TEST(Packs, EveryProfileNamesRulesThatTakeOne) {
    const auto rules = engine::load_rules(workspace(), {});
    for (const auto& file : std::filesystem::directory_iterator(workspace().shipped_rules())) {
        const auto pack = rules::read_pack(file.path(), read_text(file), rules::Examples::skip);
        EXPECT_NO_THROW(rules::check_profiles(pack.profiles, rules)) << file.path();
    }
}

TEST(Packs, LeavingOutTheExamplesLosesNothingElse) {
    for (const auto& file : std::filesystem::directory_iterator(workspace().shipped_rules())) {
        const auto text = read_text(file);
        auto whole = toml::parse(text);
        whole.erase("fixture");
        if (auto* rules = whole["rule"].as_array()) {
            rules->for_each([](toml::table& rule) { rule.erase("example"); });
        }
        EXPECT_TRUE(toml::parse(rules::without_examples(text)) == whole) << file.path();
    }
}

TEST(Examples, FailWhenTheRuleDoesOtherwise) {
    const auto rules = rules::read_rules("rules.toml", R"(
[[rule]]
id = "r"
for = "host"
when = "os == 'AIX'"
example = [
  { name = "fires unexpectedly", csv.host = "id,os\nh,AIX", fires = [] },
  { name = "is silent only for lack of data", csv.host = "id,os\nh,", fires = [] },
  { name = "has another severity", csv.host = "id,os\nh,AIX", fires = ["host:h"], severity = "note" },
])",
                                         rules::Examples::read);
    const auto results = engine::run_examples(workspace(), rules);
    ASSERT_EQ(results.size(), 3);
    EXPECT_THAT(results[0].failures, ElementsAre("expected findings on [], got [host:h]"));
    EXPECT_THAT(results[1].failures, ElementsAre(HasSubstr("expected a verdict")));
    EXPECT_THAT(results[2].failures, ElementsAre(HasSubstr("expected the severity note")));
}

} // namespace
} // namespace sanwise::test
