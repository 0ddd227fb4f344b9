#include "tests/knowledge-base/recorded.hpp"

#include "knowledge-base/file.hpp"
#include "knowledge-base/incidents.hpp"
#include "support/files.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>

namespace sanwise::test {
namespace {

namespace fs = std::filesystem;

// It spans several pages and every table, so that half of one would show.
void record_numbered(const fs::path& file, const std::string& name) {
    auto base = kb::KnowledgeBase::open_or_create(file);
    kb::record(base, {"cause " + name.substr(0, 1)},
               {.source = name,
                .markers = {{"sw1", name}},
                .observation = {.traces = {{"sw1", name, std::vector<float>(9000, 1)}}},
                .setting = {name, {"host:" + name}}});
}

// The names of the incidents, each of which must be whole.
Texts whole_incidents(const fs::path& file) {
    auto base = kb::KnowledgeBase::open(file);
    Texts names;
    if (base) {
        const auto census = kb::verify(*base);
        for (const auto& row :
             base->database().run("SELECT source FROM incident JOIN marker ON marker.incident = id"
                                  " JOIN victim ON victim.incident = id WHERE configuration > 0")) {
            names.push_back(row[0]);
        }
        EXPECT_EQ(names.size(), census.incidents);
    }
    return names;
}

// A process that runs `body`. It exits with 2 on an Error, and otherwise with 0.
pid_t start_writer(const std::function<void()>& body) {
    const pid_t child = fork();
    if (child == 0) {
        _exit(error_of(body) == "no error" ? 0 : 2);
    }
    return child;
}

int exit_code_of(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST(Durability, KilledAndInterruptedWritersLoseNothingAcknowledged) {
    const Sandbox box;
    std::mt19937 random(1);
    Texts acknowledged;
    for (int round = 0; round < 40; ++round) {
        std::array<int, 2> ends{};
        ASSERT_EQ(pipe(ends.data()), 0);
        const pid_t writer = start_writer([&] {
            std::signal(SIGINT, SIG_DFL);
            for (int count = 0; write(ends[1], "+", 1) == 1; ++count) {
                record_numbered(box.path("k.db"), fmt::format("{}-{}", round, count));
            }
        });
        close(ends[1]);
        // The first mark says that it has started, and each further one that a record is stored.
        int marks = 0;
        for (char mark = 0; read(ends[0], &mark, 1) == 1; ++marks) {
            if (marks == round / 2 % 2) {
                usleep(random() % 8000);
                kill(writer, round % 2 == 0 ? SIGKILL : SIGINT);
            }
            if (marks > 0) {
                acknowledged.push_back(fmt::format("{}-{}", round, marks - 1));
            }
        }
        close(ends[0]);
        ASSERT_EQ(exit_code_of(writer), -1);
    }
    const auto stored = whole_incidents(box.path("k.db"));
    EXPECT_GE(acknowledged.size(), 20);
    for (const auto& name : acknowledged) {
        EXPECT_EQ(std::ranges::count(stored, name), 1) << name;
    }
}

TEST(Durability, EightWritersAndABackupAtOnce) {
    const Sandbox box;
    std::array<pid_t, 8> writers{};
    for (std::size_t writer = 0; writer < writers.size(); ++writer) {
        writers[writer] = start_writer([&] {
            for (int count = 0; count < 6; ++count) {
                record_numbered(box.path("new/k.db"), fmt::format("{}-{}", count, writer));
            }
        });
    }
    record_numbered(box.path("new/k.db"), "first");
    EXPECT_EQ(box.run("kb backup copy.db --kb new/k.db").code, 0);
    for (const pid_t writer : writers) {
        EXPECT_EQ(exit_code_of(writer), 0);
    }
    EXPECT_EQ(whole_incidents(box.path("new/k.db")).size(), 49);
    EXPECT_THAT(whole_incidents(box.path("copy.db")), Contains("first"));
    for (const auto* name : {"new", "new/k.db", "copy.db"}) {
        EXPECT_EQ(fs::status(box.path(name)).permissions() & ~fs::perms::owner_all,
                  fs::perms::none);
    }
}

// The limit on a file's size stops the journal, or else the file itself, as a full disk would.
TEST(Durability, AFullDiskChangesNothing) {
    const Sandbox box;
    const auto file = box.path("k.db");
    record_numbered(file, "first");
    const auto size = fs::file_size(file);
    for (const auto room : {rlim_t{0}, rlim_t{40'000}, size, size + 20'000}) {
        const auto run_limited = [&](const std::function<void()>& body) {
            return exit_code_of(start_writer([&] {
                std::signal(SIGXFSZ, SIG_IGN);
                const rlimit limit{room, room};
                setrlimit(RLIMIT_FSIZE, &limit);
                body();
            }));
        };
        EXPECT_EQ(run_limited([&] { record_numbered(file, "second"); }), 2);
        EXPECT_THAT(whole_incidents(file), ElementsAre("first"));
        const auto back_up = [&] {
            auto base = kb::KnowledgeBase::open(file);
            kb::back_up(base.value(), box.path("b/b.db"));
        };
        if (room < size) {
            EXPECT_EQ(run_limited(back_up), 2);
            EXPECT_TRUE(fs::is_empty(box.path("b")));
        }
    }
}

TEST(Durability, AReadOnlyFolderIsReadAndNotChanged) {
    const Sandbox box;
    const auto file = box.path("k.db");
    record_numbered(file, "first");
    const auto before = read_bytes(file);
    fs::permissions(file, fs::perms(0666));
    fs::permissions(file.parent_path(), fs::perms(0555));
    const auto run_unprivileged = [&](const std::function<void()>& body) {
        return exit_code_of(start_writer([&] {
            constexpr uid_t nobody = 65'534;
            if (geteuid() == 0 && setuid(nobody) != 0) {
                _exit(3);
            }
            body();
        }));
    };
    EXPECT_EQ(run_unprivileged([&] {
                  auto base = kb::KnowledgeBase::open(file);
                  kb::verify(base.value());
              }),
              0);
    EXPECT_EQ(run_unprivileged([&] { record_numbered(file, "second"); }), 2);
    fs::permissions(file.parent_path(), fs::perms::owner_all);
    EXPECT_TRUE(read_bytes(file) == before);
}

TEST(Durability, DamageIsFoundAndTheFileLeftAsItIs) {
    constexpr std::size_t page = 16'384;
    const Sandbox box;
    record_numbered(box.path("k.db"), "first");
    const auto sound = read_bytes(box.path("k.db"));
    for (const auto& damaged : {sound.substr(0, sound.size() / 2), sound.substr(0, 1),
                                std::string(sound).replace(2 * page, page, page, 'x')}) {
        box.write({{"bad.db", damaged}});
        for (const auto* command :
             {"rules retire alias-unused", "symptoms list", "kb backup b.db"}) {
            EXPECT_EQ(box.run(fmt::format("{} --kb bad.db", command)).code, 2) << command;
        }
        EXPECT_TRUE(read_bytes(box.path("bad.db")) == damaged);
    }
    auto flipped = sound;
    flipped[sound.rfind("\x80\x3f")] = 0; // in a stored 1.0
    box.write({{"bad.db", flipped}});
    EXPECT_THAT(box.run("kb verify --kb bad.db").err, HasSubstr("damaged"));
}

// format-1.sql was dumped from the first release. Never write it again: every release must open it.
TEST(FirstFormat, OpensWhole) {
    const Sandbox box;
    box.write({{"k.db", ""}});
    kb::Database(box.path("k.db")).run_script(source_file("tests/knowledge-base/format-1.sql"));
    EXPECT_EQ(box.run("kb verify --kb k.db").code, 0);
    EXPECT_EQ(box.run("kb export --kb k.db").out,
              source_file("tests/knowledge-base/format-1.toml"));
    EXPECT_THAT(record_trouble(box, {"failing sfp", "sw1/crc_errors", 9, 5, "--kb k.db"}).code, 0);
    EXPECT_EQ(answer_to(box, "SELECT seen FROM symptoms WHERE id = 1", "--kb k.db"), "3;");
    EXPECT_THAT(box.run("recall m.csv --failure '2024-03-09 10:20..' --kb k.db").out,
                HasSubstr("Failing SFP"));

    box.write({{"first.toml", source_file("tests/knowledge-base/format-1.toml")}});
    EXPECT_EQ(box.run("kb import first.toml --kb new.db").code, 0);
}

} // namespace
} // namespace sanwise::test
