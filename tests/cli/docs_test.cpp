// Holds README.md and docs/ against the product: their commands run, and their links lead
// somewhere.
//
// A page is one shell session in a sandbox with examples/. Each command of its `sh` and `console`
// blocks must exit with 0 and print what a `console` block shows, where `...` stands for any lines.
// Comments above a block, which readers do not see, say otherwise:
//
//     <!-- exit codes: 1 0 -->     one for each command
//     <!-- not run: WHY -->        a switch's commands, sudo, a server, a benchmark
//     <!-- given: COMMAND -->      makes what the page takes the reader to have
//     <!-- saved as: FILE -->      a block of any language becomes that file
#include "tests/cli/shell.hpp"

#include <sanwise/text.hpp>

#include <re2/re2.h>

#include <sstream>

namespace sanwise::test {
namespace {

namespace fs = std::filesystem;

struct Block {
    std::string language;
    std::map<std::string, std::string> marks;
    Texts lines;

    [[nodiscard]] bool is_shell() const { return is_one_of(language, {"sh", "console"}); }
};

struct ManualPage {
    std::string prose;
    std::vector<Block> blocks;
};

struct ShownCommand {
    std::string text;
    std::string output;
    std::string code = "0";
};

Texts page_names() {
    Texts names{"README.md"};
    for (const auto& entry : fs::directory_iterator(SOURCE_DIR "/docs")) {
        if (entry.path().extension() == ".md") {
            names.push_back("docs/" + entry.path().filename().string());
        }
    }
    std::ranges::sort(names);
    return names;
}

ManualPage read_page(const std::string& name) {
    static const RE2 mark("<!-- (exit codes|not run|given|saved as): (.+) -->");
    ManualPage page;
    Block next;
    std::istringstream text(source_file(name));
    for (std::string line, key, value; std::getline(text, line);) {
        if (RE2::FullMatch(line, mark, &key, &value)) {
            next.marks[key] = value;
        } else if (line.starts_with("```")) {
            next.language = line.substr(3);
            while (std::getline(text, line) && line != "```") {
                next.lines.push_back(line);
            }
            page.blocks.push_back(std::exchange(next, {}));
        } else {
            page.prose += line + "\n";
        }
    }
    return page;
}

std::vector<ShownCommand> commands_of(const Block& block) {
    const bool console = block.language == "console";
    std::vector<ShownCommand> commands;
    for (const auto& line : block.lines) {
        const bool in_loop = !console && (line.starts_with(' ') || line == "done");
        if (!commands.empty() && (commands.back().text.ends_with('\\') || in_loop)) {
            commands.back().text += "\n" + line;
        } else if (console && !line.starts_with("$ ")) {
            commands.at(commands.size() - 1).output += line + "\n";
        } else if (!line.empty()) {
            commands.push_back({line.substr(console ? 2 : 0)});
        }
    }
    if (block.marks.contains("exit codes")) {
        const auto codes = split(block.marks.at("exit codes"));
        EXPECT_EQ(codes.size(), commands.size()) << block.lines.front();
        for (std::size_t i = 0; i < std::min(codes.size(), commands.size()); ++i) {
            commands[i].code = codes[i];
        }
    }
    return commands;
}

std::vector<ShownCommand> session_of(const ManualPage& page) {
    std::vector<ShownCommand> session;
    for (const Block& block : page.blocks) {
        if (block.marks.contains("given")) {
            session.push_back({block.marks.at("given")});
        }
        if (block.marks.contains("saved as")) {
            session.push_back({fmt::format("cat >{} <<'END'\n{}\nEND", block.marks.at("saved as"),
                                           join(block.lines, "\n"))});
        } else if (block.is_shell() && !block.marks.contains("not run")) {
            std::ranges::move(commands_of(block), std::back_inserter(session));
        }
    }
    return session;
}

Texts all_matches(const std::string& text, const RE2& pattern) {
    Texts found;
    re2::StringPiece rest(text);
    for (std::string match; RE2::FindAndConsume(&rest, pattern, &match);) {
        found.push_back(match);
    }
    return found;
}

bool prints(const std::string& printed, const std::string& shown) {
    std::string pattern = "(?ms)^";
    std::istringstream lines(shown);
    for (std::string line; std::getline(lines, line);) {
        pattern += line == "..." ? "(?:.*\n)?" : RE2::QuoteMeta(line) + "\n";
    }
    return shown.empty() || RE2::PartialMatch(printed, pattern);
}

class PageOfTheManual : public testing::TestWithParam<std::string> {};

TEST_P(PageOfTheManual, RunsAsShown) {
    const auto session = session_of(read_page(GetParam()));
    std::string script =
        fmt::format("mkdir ~/.results build && ln -s '{}'/{{bin,bench}} build\n", BUILD_DIR);
    for (std::size_t i = 0; i < session.size(); ++i) {
        script += fmt::format("{{ {1}\n}} >~/.results/{0} 2>&1; printf $? >~/.results/{0}.code\n",
                              i, session[i].text);
    }
    const Sandbox sandbox;
    ASSERT_EQ(run_script(sandbox, script), "");
    for (std::size_t i = 0; i < session.size(); ++i) {
        const auto printed = read_bytes(sandbox.path(fmt::format(".results/{}", i)));
        SCOPED_TRACE(fmt::format("$ {}\n{}", session[i].text, printed));
        ASSERT_EQ(read_bytes(sandbox.path(fmt::format(".results/{}.code", i))), session[i].code);
        EXPECT_TRUE(prints(printed, session[i].output)) << "The page shows:\n" << session[i].output;
    }
}

Texts pages_with_commands() {
    auto names = page_names();
    std::erase_if(names, [](const auto& name) { return session_of(read_page(name)).empty(); });
    return names;
}

INSTANTIATE_TEST_SUITE_P(Docs, PageOfTheManual, testing::ValuesIn(pages_with_commands()),
                         [](const auto& page) {
                             auto name = fs::path(page.param).stem().string();
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

// In the text as well as in blocks, whether those run or not.
Texts calls_in(const ManualPage& page) {
    auto calls = all_matches(page.prose, R"(`(sanwise [a-z][^`]*)`)");
    for (const Block& block : page.blocks) {
        for (const auto& command :
             block.is_shell() ? commands_of(block) : std::vector<ShownCommand>()) {
            std::ranges::move(all_matches(command.text, R"((?:^| )(sanwise [a-z][^#]*))"),
                              std::back_inserter(calls));
        }
    }
    return calls;
}

TEST(Docs, NameOnlyCommandsAndOptionsThatExist) {
    const Sandbox sandbox;
    std::map<std::string, std::string> helps;
    for (const auto& name : page_names()) {
        for (const auto& call : calls_in(read_page(name))) {
            SCOPED_TRACE(fmt::format("{}: {}", name, call));
            const auto words = split(call, " \n");
            const std::string command(words[1]);
            auto& help = helps[command];
            if (help.empty()) {
                help = sandbox.run(fmt::format("{} --help", command)).out;
            }
            ASSERT_THAT(help, HasSubstr("Usage:"));
            const auto subcommands = all_matches(help.substr(0, help.find("Options:")),
                                                 "sanwise " + command + " ([a-z]+)");
            if (!subcommands.empty() && words.size() > 2) {
                EXPECT_THAT(subcommands, Contains(words[2]));
            }
            for (const auto& option : all_matches(call, R"(\s(--[a-z-]+))")) {
                EXPECT_THAT(help, HasSubstr(fmt::format("\n  {} ", option)));
            }
        }
    }
    EXPECT_THAT(helps, Contains(testing::Key("watch")));
}

// As GitHub makes them.
Texts anchors_of(const ManualPage& page) {
    auto anchors = all_matches(page.prose, "(?m)^#+ (.*)");
    for (auto& anchor : anchors) {
        anchor = lower(anchor);
        RE2::GlobalReplace(&anchor, R"([^\w\- ])", "");
        std::ranges::replace(anchor, ' ', '-');
    }
    return anchors;
}

TEST(Docs, EveryLinkLeadsSomewhere) {
    auto names = page_names();
    names.insert(names.end(), {"CHANGELOG.md", "examples/plugins/README.md"});
    for (const auto& name : names) {
        for (const auto& link : all_matches(read_page(name).prose, R"(\]\(([^):\s]+)\))")) {
            SCOPED_TRACE(fmt::format("{}: {}", name, link));
            const auto hash = link.find('#');
            const auto target =
                hash == 0 ? fs::path(name) : fs::path(name).parent_path() / link.substr(0, hash);
            ASSERT_TRUE(fs::exists(SOURCE_DIR / target));
            if (hash != std::string::npos) {
                EXPECT_TRUE(includes(anchors_of(read_page(target)), link.substr(hash + 1)));
            }
        }
    }
}

TEST(Docs, TheReadmeLeadsToEveryPage) {
    const auto readme = source_file("README.md");
    for (const auto& name : page_names()) {
        EXPECT_TRUE(name == "README.md" || contains(readme, "](" + name + ")")) << name;
    }
}

} // namespace
} // namespace sanwise::test
