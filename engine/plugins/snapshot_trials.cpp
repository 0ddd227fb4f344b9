// Trials of the plugins that read snapshots.
#include "engine/change.hpp"
#include "engine/learning/learn.hpp"
#include "engine/plugins/samples.hpp"
#include "support/files.hpp"

#include <fmt/core.h>

#include <fstream>

namespace sanwise::engine {
namespace {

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
    Sample scripts{.name = "the samples", .is_named = true};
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
