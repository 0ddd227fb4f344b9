// Names from the input stay text, in every command and format.
#include "bench/random_faults.hpp"
#include "support/files.hpp"
#include "tests/html/browser.hpp"

#include <sanwise/text.hpp>

#include <fmt/format.h>

namespace sanwise::test {
namespace {

// What would be markup, a placeholder, a terminal's command or a line of its own.
const std::string markup_in_name = R"(<i id="odd">&amp;'{0}]]><!--)";
const std::string controls_in_name = "\x1b[31m\a\r\x7f\u009b\u202e\u202c\nLINE";
const std::string awkward = markup_in_name + controls_in_name;

std::string csv_quoted(const std::string& text) {
    return '"' + replaced(text, "\"", "\"\"") + '"';
}

class AwkwardNames : public testing::Test {
protected:
    // Runs the command in each format, and expects the markup to be shown as it was written.
    void expect_text(const std::string& command, const Texts& formats) {
        for (const auto& format : formats) {
            const auto call = fmt::format("{} --format {}", command, format);
            SCOPED_TRACE(call);
            const auto [code, out, err] = box.run(call);
            ASSERT_FALSE(out.empty()) << err;
            expect_no_controls(out, format);
            expect_no_controls(err, "text");
            EXPECT_THAT(as_read(out, format),
                        HasSubstr(format == "sarif" ? "<i id=\"odd\">" : markup_in_name));
        }
        EXPECT_THAT(browser.complaints, IsEmpty());
    }

    static void expect_no_controls(const std::string& text, const std::string& format) {
        EXPECT_EQ(text, valid_utf8(text));
        for (const auto* control : {"\x1b", "\a", "\x7f", "\u009b"}) {
            EXPECT_THAT(text, Not(HasSubstr(control)));
        }
        if (format != "json" && format != "sarif") {
            EXPECT_THAT(text, Not(HasSubstr("\u202e\u202c")));
        }
        if (format != "csv") {
            EXPECT_THAT(text, Not(HasSubstr("\r")));
            EXPECT_THAT(text, Not(HasSubstr("\nLINE")));
        }
    }

    // What the format's own reader makes of it.
    std::string as_read(const std::string& out, const std::string& format) {
        if (format == "html") {
            browser.open(out);
            EXPECT_EQ(browser.evaluate("document.querySelectorAll('i, #odd').length"), "0");
            EXPECT_THAT(browser.seen("footer"), ElementsAre(HasSubstr("Sanwise")));
            return browser.evaluate("document.body.textContent");
        }
        if (format == "junit") {
            return browser.evaluate(
                fmt::format(R"js(new DOMParser().parseFromString({:?}, "text/xml")
                .querySelector("testsuites:not(:has(parsererror, i))").textContent)js",
                            out));
        }
        if (format == "json" || format == "sarif") {
            simdjson::dom::parser parser;
            return replaced(simdjson::minify(parser.parse(out).value()), "\\\"", "\"");
        }
        return format == "csv" ? replaced(out, "\"\"", "\"") : join(split(out), " ");
    }

    Sandbox box;
    Browser browser;
};

TEST_F(AwkwardNames, InAConfiguration) {
    const auto named = [](const std::string& name) { return csv_quoted(name + awkward); };
    const auto host = named("=host");
    const auto array = named("array");
    const auto fabric = named("A");
    box.write(
        {{"san/fabric.csv", "id\n" + fabric + "\n"},
         {"san/switch.csv", fmt::format("id,fabric\n{0},{1}\nedge,{1}\n", named("core"), fabric)},
         {"san/isl.csv", fmt::format("id,fabric,from_switch,to_switch\n{},{},{},edge\n",
                                     named("link"), fabric, named("core"))},
         {"san/host.csv", "id\n" + host + "\n"},
         {"san/hba.csv", "id,host\nhba," + host + "\n"},
         {"san/storage.csv", "id,kind\n" + array + ",disk\n"},
         {"san/port.csv", fmt::format("id,wwpn,role,fabric,switch,hba,storage\nh,10:00:00:00:00:00:"
                                      "00:01,initiator,{0},edge,hba,\n"
                                      "t,50:00:00:00:00:00:00:01,target,{0},{1},,{2}\n",
                                      fabric, named("core"), array)},
         {"san/zone.csv",
          fmt::format(
              "id,name,fabric,defined,active\nz,{0},{1},true,true\n{0},{0},{1},true,false\n",
              named("zone"), fabric)},
         {"san/zone_member.csv", "zone,port\nz,h\nz,t\n"},
         {"san/notes\xff" + awkward + ".txt", "nothing of use\n"}});
    const Texts every{"text", "json", "sarif", "junit", "csv", "html"};
    expect_text("check san", every);
    expect_text("check san --fail switch:edge", every);
    expect_text("import san", {"text", "json"});
    expect_text("explain san --host 10:00:00:00:00:00:00:01", {"text", "json"});

    for (const auto& [name, content] : demo_site()) {
        box.write({{fmt::format("site/{}{}", awkward, name), content}});
    }
    box.write({{"scripts/" + awkward, "cfgadd \"prod_a\", \"esx01_flash1\"\nzonedelete " +
                                          markup_in_name + "\x1b[31m\n"}});
    expect_text("check site", {"text", "json", "junit", "csv", "html"});
    expect_text("check site --change scripts", {"text", "json", "junit", "csv", "html"});
    expect_no_controls(box.run("check site --fail scripts/*").err, "text");
}

TEST_F(AwkwardNames, InMonitoringDataAndSymptoms) {
    auto metrics = source_file("examples/slow-database/metrics.csv");
    for (const std::string metric : {"/write_ms", "/cache_hit_percent"}) {
        metrics = replaced(metrics, fmt::format("flash1{}", metric),
                           csv_quoted(fmt::format("flash1{}{}", awkward, metric)));
    }
    box.write({{"night/" + awkward + ".csv", metrics}, {"words", awkward}});
    const std::string words = R"sh("$(cat words)")sh";
    expect_text("states night --save " + words, {"text", "json", "html"});
    expect_text("recall night", {"text", "json", "html"});
    expect_text(fmt::format("record night --cause {0} --fix {0}", words), {"text", "json"});
    for (const auto* command : {"recall night", "diagnose night", "symptoms top"}) {
        expect_text(command, {"text", "json", "html"});
    }
    for (const std::string& command : {"symptoms show " + words, std::string("symptoms list"),
                                       std::string("symptoms search odd")}) {
        expect_text(command, {"text", "json"});
    }
    expect_text("kb sql 'SELECT cause FROM symptoms'", {"text", "json", "csv"});
    expect_text("kb export", {"json"});
    const auto exported = box.run("kb export").out;
    EXPECT_THAT(exported, Not(HasSubstr("\u009b")));
    box.write({{"export.toml", exported}});
    ASSERT_EQ(box.run("kb import export.toml --kb copy.db").code, 0);
    EXPECT_TRUE(box.run("kb export --kb copy.db").out == exported);
    expect_text("symptoms forget " + words, {"text"});
}

TEST_F(AwkwardNames, InProblemReportsAndLearnedRules) {
    bench::write_reports({1, 12, {"link-resets"}}, box.path("."));
    box.write({{"reports.csv", replaced(read_bytes(box.path("reports.csv")), "link-resets",
                                        csv_quoted(awkward))}});
    expect_text("learn reports.csv", {"text", "json", "html"});
    EXPECT_THAT(browser.seen("h1"), ElementsAre("1 rule learned"));
    EXPECT_THAT(browser.seen("#rules pre"), ElementsAre(HasSubstr("9002")));
    EXPECT_THAT(browser.seen("#rules dd")[0], HasSubstr("12 reports of"));
    expect_text("rules show " + browser.seen("#rules header code")[0], {"text", "json"});
}

TEST(CsvCells, NoneStartsAFormulaWhateverPartsThem) {
    const Sandbox box;
    box.write({{"san.json", R"({"host": [{"id": "a;=1+1"}, {"id": "b\t@A1"}]})"},
               {"rule.toml", R"([[rule]]
id = "every-host"
title = "A host"
for = "host"
when = "true"
message = "-{id}"
fix = "+1"
)"}});
    const auto csv = box.run("check san.json --rules rule.toml --only every-host --format csv").out;
    EXPECT_THAT(csv, HasSubstr(R"("host:a;'=1+1","'-a;'=1+1",'+1,)"));
    EXPECT_THAT(csv, HasSubstr("\"host:b\t'@A1\""));
}

} // namespace
} // namespace sanwise::test
