// Trials of the plugins that read files.
#include "engine/plugins/samples.hpp"
#include "kernel/metrics.hpp"
#include "support/files.hpp"
#include "tables/link.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

namespace sanwise::engine {
namespace {

/// A copy of the text whose padding ends where readable memory does, so that reading on is a crash.
std::shared_ptr<const char> fenced(std::string_view text) {
    const auto page = static_cast<std::size_t>(getpagesize());
    const std::size_t padded = text.size() + SANWISE_FILE_PADDING;
    const std::size_t readable = (padded / page + 1) * page;
    void* start = mmap(nullptr, readable + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start, readable, PROT_READ | PROT_WRITE) != 0) {
        throw std::bad_alloc();
    }
    char* copy = static_cast<char*>(start) + readable - padded;
    std::fill_n(copy, padded, '9');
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

// What linking adds to `unread` is a cell of the wrong type, or a reference that leads nowhere.
void link_strictly(const Manifest& plugin, Snapshot& snapshot) {
    const Row admitted = snapshot.add("unread").size();
    if (snapshot.add("understood").size() + admitted == 0) {
        throw Breach("it calls neither `understood` nor `unread`, so its files count as unread");
    }
    // A source of monitoring data may know its files among a configuration's, and pass over them.
    const bool reads_metrics = plugin.metrics_starts || plugin.metrics_contains;
    if (admitted == 0 && !reads_metrics &&
        std::ranges::all_of(snapshot.tables(), [](const Table& table) {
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

bool gets_as_tables(const Subject& subject, InputFile& file) {
    return includes(subject.workspace.kernel().route(file, ""), &subject.plugin);
}

bool gets_as_metrics(const Subject& subject, InputFile& file) {
    decode(file.content);
    return metrics_source_for(subject.workspace.kernel(), file.content) == &subject.plugin;
}

std::vector<Sample> recognised_samples(const Subject& subject,
                                       bool (*gets)(const Subject&, InputFile&)) {
    const auto gets_at_all = [&](InputFile& file) {
        return gets_as_tables(subject, file) || gets_as_metrics(subject, file);
    };
    if (!subject.samples.empty() &&
        std::ranges::none_of(samples_for(subject, gets_at_all), &Sample::is_named)) {
        throw Breach("it would get none of the samples: its manifest does not recognise them, or "
                     "another plugin claims them");
    }
    return samples_for(subject, [&](InputFile& file) { return gets(subject, file); });
}

} // namespace

Trials source_trials(const Subject& subject, Feed feed) {
    const auto run = [&subject, feed](const Sample& sample) {
        const Kernel& kernel = subject.workspace.kernel();
        Snapshot snapshot = kernel.empty_snapshot();
        feed_source(subject, SANWISE_SOURCE, sample, {kernel, snapshot});
        if (feed == Feed::whole) {
            link_strictly(subject.plugin, snapshot);
        } else {
            link(snapshot);
        }
        return contents_of(snapshot);
    };
    return file_trials(recognised_samples(subject, gets_as_tables), feed, run);
}

Trials metrics_source_trials(const Subject& subject, Feed feed) {
    const auto run = [&subject, feed](const Sample& sample) {
        const Kernel& kernel = subject.workspace.kernel();
        Snapshot remarks = kernel.empty_snapshot();
        MetricsIntake intake;
        const auto contents =
            feed_source(subject, SANWISE_METRICS_SOURCE, sample,
                        {.kernel = kernel, .snapshot = remarks, .metrics = &intake});
        if (feed == Feed::whole && intake.parts.empty() && remarks.find("unread") == nullptr) {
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
    };
    return file_trials(recognised_samples(subject, gets_as_metrics), feed, run);
}

} // namespace sanwise::engine
