// Trials of the plugins that read files or snapshots.
#include "engine/change.hpp"
#include "engine/learning/learn.hpp"
#include "engine/plugins/trials.hpp"
#include "kernel/metrics.hpp"
#include "support/files.hpp"
#include "tables/link.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>
#include <re2/re2.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>

namespace sanwise::engine {
namespace {

/// Files that are read together.
struct Sample {
    std::string name;
    std::vector<InputFile> files;
};

using Wants = std::function<bool(InputFile&)>;
using SampleRun = std::function<std::string(const Sample&)>;

/// A fabric whose hosts each reach one array. The even ones run an old release.
std::string made_san(int hosts) {
    std::string host;
    std::string hba;
    std::string zone;
    std::string member;
    std::string port = R"({"id":"t","wwpn":"50:00:00:00:00:00:00:01","role":"target",)"
                       R"("fabric":"A","switch":"s1","storage":"array"})";
    for (int i = 10; i < 10 + hosts; ++i) {
        const auto* comma = host.empty() ? "" : ",";
        host += fmt::format(R"({}{{"id":"h{}","os":"Linux","os_version":"{}"}})", comma, i,
                            i % 2 == 0 ? "7.1" : "9.4");
        hba += fmt::format(R"({0}{{"id":"a{1}","host":"h{1}"}})", comma, i);
        zone +=
            fmt::format(R"({0}{{"id":"z{1}","name":"z{1}","fabric":"A","active":true}})", comma, i);
        member += fmt::format(R"({0}{{"zone":"z{1}","port":"t"}},{{"zone":"z{1}","port":"p{1}"}})",
                              comma, i);
        port += fmt::format(R"(,{{"id":"p{0}","wwpn":"10:00:00:00:c9:00:00:{0}",)"
                            R"("role":"initiator","fabric":"A","switch":"s1","hba":"a{0}"}})",
                            i);
    }
    return fmt::format(R"({{"fabric":[{{"id":"A"}}],"switch":[{{"id":"s1","fabric":"A"}}],)"
                       R"("storage":[{{"id":"array"}}],"host":[{}],"hba":[{}],"port":[{}],)"
                       R"("zone":[{}],"zone_member":[{}]}})",
                       host, hba, port, zone, member);
}

/// What the user names, and the inputs of the examples in the plugin's rules.
std::vector<Sample> samples_of(const Subject& subject) {
    std::vector<Sample> samples;
    if (!subject.samples.empty()) {
        samples.push_back(
            {subject.samples.size() == 1 ? subject.samples[0].string() : "the samples",
             read_inputs(subject.samples, subject.workspace.kernel().plugins())});
    }
    for (const auto& pack : subject.plugin.rule_packs) {
        for (const auto& rule :
             rules::read_pack(pack, read_text(pack), rules::Examples::read).rules) {
            for (const auto& example : rule.examples) {
                Sample& sample = samples.emplace_back(
                    Sample{fmt::format("example \"{}\" of `{}`", example.name.text, rule.id.text)});
                for (const auto& [name, content] : example.files) {
                    sample.files.push_back({name, content});
                }
            }
        }
    }
    return samples;
}

/// The samples, with only the files that the plugin would get.
std::vector<Sample> samples_for(const Subject& subject, const Wants& wants) {
    auto samples = samples_of(subject);
    for (Sample& sample : samples) {
        std::vector<InputFile> wanted;
        for (InputFile& file : sample.files) {
            if (wants(file)) {
                wanted.push_back(std::move(file));
            }
        }
        sample.files = std::move(wanted);
    }
    std::erase_if(samples, [](const Sample& sample) { return sample.files.empty(); });
    return samples;
}

/// Ends of lines and places within them, thickest at the start, where the headers are.
std::set<std::size_t> cuts_in(std::string_view content, std::size_t most) {
    std::set<std::size_t> cuts;
    for (std::size_t i = 1; i <= most / 2; ++i) {
        std::size_t cut = content.size() * i * i / (most * most / 4 + 1);
        while (cut > 0 && (content[cut] & 0xC0) == 0x80) {
            --cut;
        }
        cuts.insert({cut, content.rfind('\n', cut) + 1});
    }
    cuts.erase(cuts.lower_bound(content.size()), cuts.end());
    return cuts;
}

void add_cuts(const Sample& whole, const SampleRun& run, std::size_t budget, Trials& trials) {
    const auto sample = std::make_shared<Sample>(whole);
    for (std::size_t i = 0; i < whole.files.size() && i < budget; ++i) {
        const InputFile& file = whole.files[i];
        for (const auto cut :
             cuts_in(file.content, std::max<std::size_t>(budget / whole.files.size(), 2))) {
            const auto& name = whole.name.starts_with("example \"") ? whole.name : file.name;
            trials.push_back({fmt::format("the first {} bytes of {}", cut, name), [=] {
                                  Sample shorter = *sample;
                                  shorter.files[i].content.resize(cut);
                                  return run(shorter);
                              }});
        }
    }
}

Trials file_trials(const std::vector<Sample>& samples, Feed feed, const SampleRun& run) {
    Trials trials;
    const auto add = [&](const Sample& sample) {
        trials.push_back({sample.name, [=] { return run(sample); }});
    };
    if (feed == Feed::empty) {
        const auto name = samples.empty() ? "input" : samples[0].files[0].name;
        add({"an empty file", {{name, ""}}});
        add({"blank lines", {{name, "\n \n"}}});
        add({"a line of other text", {{name, "Connection closed.\n"}}});
        return trials;
    }
    for (const Sample& sample : samples) {
        if (feed == Feed::whole) {
            add(sample);
        } else {
            add_cuts(sample, run, &sample == samples.data() ? 200 : 20, trials);
        }
    }
    return trials;
}

/// A copy of the text that ends where readable memory does, so that reading on is a crash.
std::shared_ptr<const char> fenced(std::string_view text) {
    const auto page = static_cast<std::size_t>(getpagesize());
    const std::size_t readable = (text.size() / page + 1) * page;
    void* start = mmap(nullptr, readable + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start, readable, PROT_READ | PROT_WRITE) != 0) {
        throw std::bad_alloc();
    }
    char* copy = static_cast<char*>(start) + readable - text.size();
    text.copy(copy, text.size());
    return {copy, [=](const char* /*copy*/) { munmap(start, readable + page); }};
}

/// Returns what the plugin's results may still point into.
auto feed_source(const Subject& subject, const char* interface, const Sample& sample,
                 const Loan& loan) {
    std::vector<std::shared_ptr<const char>> contents;
    std::vector<sanwise_file> files;
    for (const InputFile& file : sample.files) {
        const char* content = contents.emplace_back(fenced(file.content)).get();
        files.push_back({to_abi(file.name), {content, file.content.size()}, {}});
    }
    const auto& source = loan.kernel.library(subject.plugin).interface<sanwise_source>(interface);
    with_host(subject.plugin, loan, [&](const sanwise_host* host) {
        return source.read(host, files.data(), files.size());
    });
    return contents;
}

std::string contents_of(const Snapshot& snapshot) {
    std::string text;
    for (const Table& table : snapshot.tables()) {
        text += table.name + bytes_of(table.places);
        for (const Column& column : table.columns) {
            text += column.name + bytes_of(column.numbers) + bytes_of(column.cells);
            for (Row row = 0; column.type == SANWISE_TEXT && row < table.size(); ++row) {
                text += snapshot.symbols[column.cells[row]];
            }
        }
    }
    return text;
}

// What linking adds to `unread` is a cell of the wrong type, or a reference that leads nowhere.
void link_strictly(Snapshot& snapshot) {
    const Row admitted = snapshot.add("unread").size();
    if (snapshot.add("understood").size() + admitted == 0) {
        throw Breach("it calls neither `understood` nor `unread`, so its files count as unread");
    }
    if (admitted == 0 && std::ranges::all_of(snapshot.tables(), [](const Table& table) {
            return is_one_of(table.name, {"understood", "unread", "assumption"});
        })) {
        throw Breach("it states no table; is a `commit` missing?");
    }
    link(snapshot);
    if (const Table& unread = snapshot.add("unread"); unread.size() > admitted) {
        throw Breach(fmt::format("a table is malformed: {}: {}",
                                 snapshot.describe(unread.places[admitted]),
                                 snapshot.text(unread, "reason", admitted)));
    }
}

Trials require_recognised(const Subject& subject, const std::vector<Sample>& samples,
                          Trials trials) {
    if (!subject.samples.empty() &&
        (samples.empty() || samples[0].name.starts_with("example \""))) {
        throw Breach("it would get none of the samples: its manifest does not recognise them, or "
                     "another plugin claims them");
    }
    return trials;
}

bool reads_as_metrics(const Manifest& plugin, InputFile& file) {
    decode(file.content);
    const auto finds = [&](const auto& pattern, RE2::Anchor anchor) {
        return pattern && pattern->Match(file.content, 0, file.content.size(), anchor, nullptr, 0);
    };
    return finds(plugin.metrics_starts, RE2::ANCHOR_START) ||
           finds(plugin.metrics_contains, RE2::UNANCHORED);
}

Snapshot derived_from(const Subject& subject, const std::vector<InputFile>& files) {
    auto snapshot = load(subject.workspace, files, {}, "").snapshot;
    if (!subject.plugin.when.empty()) {
        snapshot.add(subject.plugin.when);
    }
    subject.workspace.kernel().derive(snapshot, {});
    return snapshot;
}

class ScratchFolder {
public:
    ScratchFolder() : path_(std::filesystem::temp_directory_path() / "sanwise-XXXXXX") {
        if (mkdtemp(path_.data()) == nullptr) {
            throw std::system_error(errno, std::generic_category(), path_);
        }
    }
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    [[nodiscard]] std::string write(std::string_view name, std::string_view text) const {
        auto file = fmt::format("{}/{}", path_, name);
        std::ofstream(file) << text;
        return file;
    }

private:
    std::string path_;
};

std::string learned_from(const Subject& subject, int sites, bool has_only_names) {
    const ScratchFolder folder;
    std::vector<Report> reports;
    for (int site = 0; site < sites; ++site) {
        const int hosts = has_only_names ? 1 : 6 + site;
        const auto id = std::to_string(site);
        Report& report = reports.emplace_back(
            Report{id, "stalls", id,
                   folder.write(id + ".json",
                                has_only_names ? R"({"host":[{"id":"h10"}]})" : made_san(hosts))});
        for (int host = 0; host < hosts; host += 2) {
            report.entities.push_back({fmt::format("host:h{}", 10 + host)});
        }
    }
    std::string text;
    const auto unheard = [](std::string_view, std::size_t, std::size_t) {};
    for (const auto& each :
         learn(subject.workspace, reports, {{subject.plugin.name}}, unheard).rules) {
        text += each.rule.id.text + each.rule.written;
    }
    return text;
}

} // namespace

Trials source_trials(const Subject& subject, Feed feed) {
    const Kernel& kernel = subject.workspace.kernel();
    const auto samples = samples_for(subject, [&](InputFile& file) {
        return includes(kernel.route(file, ""), &subject.plugin);
    });
    return require_recognised(
        subject, samples,
        file_trials(samples, feed, [&subject, &kernel, feed](const Sample& sample) {
            Snapshot snapshot = kernel.empty_snapshot();
            feed_source(subject, SANWISE_SOURCE, sample, {kernel, snapshot});
            (feed == Feed::whole ? link_strictly : link)(snapshot);
            return contents_of(snapshot);
        }));
}

Trials metrics_source_trials(const Subject& subject, Feed feed) {
    const auto samples = samples_for(
        subject, [&](InputFile& file) { return reads_as_metrics(subject.plugin, file); });
    return require_recognised(
        subject, samples, file_trials(samples, feed, [&subject, feed](const Sample& sample) {
            const Kernel& kernel = subject.workspace.kernel();
            Snapshot remarks = kernel.empty_snapshot();
            MetricsIntake intake;
            const auto contents =
                feed_source(subject, SANWISE_METRICS_SOURCE, sample,
                            {.kernel = kernel, .snapshot = remarks, .metrics = &intake});
            if (feed == Feed::whole && intake.parts.empty()) {
                throw Breach("it hands over no samples; is a `commit` missing?");
            }
            std::string text = contents_of(remarks);
            for (const sanwise_samples& part : intake.parts) {
                for (const sanwise_text time : std::span(part.times, part.rows)) {
                    text += from_abi(time);
                }
                for (const auto& metric : std::span(part.metrics, part.metric_count)) {
                    text.append(from_abi(metric.entity)).append(from_abi(metric.name));
                    text += bytes_of(std::span(metric.values, metric.count));
                }
            }
            return text;
        }));
}

Trials deriver_trials(const Subject& subject, Feed feed) {
    auto samples = samples_for(subject, [](const InputFile&) { return true; });
    samples.push_back({"a made-up SAN", {{"san.json", made_san(4)}}});
    return file_trials(samples, feed, [&subject](const Sample& sample) {
        return contents_of(derived_from(subject, sample.files));
    });
}

Trials simulator_trials(const Subject& subject, Feed feed) {
    // What no source claims, and the simulator recognises, is a script.
    std::vector<InputFile> captures;
    Sample scripts{"the samples"};
    for (InputFile& file : read_inputs(subject.samples)) {
        const bool is_claimed = subject.workspace.kernel().is_claimed(file, "");
        decode(file.content);
        const bool is_script = !is_claimed && subject.plugin.shares(file.content);
        (is_script ? scripts.files : captures).push_back(std::move(file));
    }
    const auto change_of = [&subject](const std::vector<InputFile>& input, Change change) {
        return contents_of(simulate(subject.workspace, derived_from(subject, input), change));
    };
    const std::vector<InputFile> san{{"san.json", made_san(4)}};
    auto trials =
        file_trials(scripts.files.empty() ? std::vector<Sample>() : std::vector{scripts}, feed,
                    [=](const Sample& sample) {
                        return change_of(captures.empty() ? san : captures, {sample.files});
                    });
    if (feed == Feed::whole) {
        trials.push_back({"the loss of a switch in a made-up SAN",
                          [=] { return change_of(san, {.failures = {"switch:s1"}}); }});
    } else if (feed == Feed::empty) {
        trials.push_back({"an empty snapshot", [=] { return change_of({}, {scripts.files}); }});
    }
    return trials;
}

Trials generator_trials(const Subject& subject, Feed feed) {
    const auto trial = [&](const char* input, int sites, bool has_only_names) {
        return Trials{
            {input, [=, &subject] { return learned_from(subject, sites, has_only_names); }}};
    };
    if (feed == Feed::whole) {
        return trial("made-up reports from 8 sites", 8, false);
    }
    return feed == Feed::empty ? trial("snapshots that hold only a host's name", 5, true)
                               : trial("a single report", 1, false);
}

} // namespace sanwise::engine
