#include "engine/plugins/samples.hpp"

#include "rules/rule.hpp"
#include "support/files.hpp"

#include <fmt/core.h>

#include <set>

namespace sanwise::engine {
namespace {

std::vector<Sample> samples_of(const Subject& subject) {
    std::vector<Sample> samples;
    if (!subject.samples.empty()) {
        samples.push_back(
            {subject.samples.size() == 1 ? subject.samples[0].string() : "the samples",
             read_inputs(subject.samples, subject.workspace.kernel().plugins()), true});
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
            const auto& name = whole.is_named ? file.name : whole.name;
            trials.push_back({fmt::format("the first {} bytes of {}", cut, name), [=] {
                                  Sample shorter = *sample;
                                  shorter.files[i].content.resize(cut);
                                  return run(shorter);
                              }});
        }
    }
}

} // namespace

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

} // namespace sanwise::engine
