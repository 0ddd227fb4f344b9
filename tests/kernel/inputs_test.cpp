#include "tests/harness.hpp"

#include "kernel/sharers.hpp"
#include "tables/find_named.hpp"

#include <archive.h>
#include <archive_entry.h>

namespace sanwise::test {
namespace {

// The name's ending chooses the format.
std::string archive_of(const char* name, const Files& files) {
    std::string bytes(1U << 20U, '\0');
    std::size_t used = 0;
    archive* writer = archive_write_new();
    archive_write_set_format_filter_by_ext(writer, name);
    archive_write_set_bytes_in_last_block(writer, 1);
    archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
    for (const auto& [path, content] : files) {
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, path.c_str());
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, static_cast<la_int64_t>(content.size()));
        archive_write_header(writer, entry);
        archive_write_data(writer, content.data(), content.size());
        archive_entry_free(entry);
    }
    archive_write_free(writer);
    return bytes.substr(0, used);
}

TEST(Inputs, FoldersAndNestedArchivesAreReadInMemory) {
    const Sandbox sandbox;
    sandbox.write({{"in/all.zip",
                    archive_of("x.zip", {{"inner.tgz", archive_of("x.tgz", {{"../up.txt", "one"}})},
                                         {"__MACOSX/._x", "junk"}})},
                   {"in/.git/config", "hidden"},
                   {"in/sub/plain.txt", "two"}});
    const auto files = read_inputs({sandbox.path("in"), sandbox.path("in/sub/plain.txt")});
    EXPECT_THAT(names_of(files), ElementsAre(testing::EndsWith("all.zip/inner.tgz/../up.txt"),
                                             testing::EndsWith("sub/plain.txt")));
    EXPECT_EQ(files.at(0).content, "one");
    EXPECT_FALSE(std::filesystem::exists(sandbox.path("up.txt")));
}

TEST(Inputs, ACutArchiveGivesNoVerdict) {
    const Sandbox sandbox;
    const auto bytes = archive_of("x.tar", demo_site());
    sandbox.write({{"whole.tar", bytes}, {"cut.tar", bytes.substr(0, bytes.size() * 3 / 4)}});
    EXPECT_EQ(sandbox.run("check whole.tar").code, 1);
    const auto outcome = sandbox.run("check cut.tar");
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("cut.tar: the archive cannot be read to its end"));
}

TEST(Inputs, LargeOnesGoToTheSameSources) {
    const auto readers = [](std::string content) {
        InputFile file{"capture.log", std::move(content)};
        return workspace().kernel().route(file, "");
    };
    const std::string padding(Sharers::worth_a_set, '\n');
    EXPECT_THAT(readers(padding), IsEmpty());
    std::string all;
    for (const auto* name : {"switches/a-core", "switches/b-core", "arrays/flash1", "arrays/filer1",
                             "hosts/db01", "hosts/esx01"}) {
        const auto log = source_file(std::string("examples/whole-site/") + name + ".log");
        EXPECT_THAT(readers(log), Not(IsEmpty())) << name;
        EXPECT_EQ(readers(padding + log), readers(log)) << name;
        all += log;
    }
    EXPECT_EQ(readers(all + padding), readers(all));
}

TEST(Inputs, NestingAndSizeAreLimited) {
    const Sandbox sandbox;
    std::string bytes = "text";
    for (int depth = 0; depth < 5; ++depth) {
        bytes = archive_of("x.tgz", {{"inner", bytes}});
    }
    sandbox.write({{"deep.tgz", bytes}, {"huge", ""}});
    std::filesystem::resize_file(sandbox.path("huge"), std::uintmax_t{3} << 30U);
    EXPECT_THAT(error_of([&] { read_inputs({sandbox.path("deep.tgz")}); }),
                HasSubstr("deeper than the limit of 4"));
    EXPECT_THAT(error_of([&] { read_inputs({sandbox.path("huge")}); }),
                HasSubstr("limit of 1 GiB"));
}

} // namespace
} // namespace sanwise::test
