#include "engine/health/readings.hpp"

#include "engine/health/names.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

namespace sanwise::engine {
namespace {

using Samples = std::vector<Period::Sample>;

// A level, or a rate in a unit of time, that lies between `low` and `high`.
struct Interval {
    double from = 0;
    double to = 0;
    double low = 0;
    double high = 0;
    const Period::Sample* end = nullptr;
};

std::vector<Interval> rises_of(const Samples& totals) {
    std::vector<Interval> rises;
    for (std::size_t i = 1; i < totals.size(); ++i) {
        const auto& before = totals[i - 1];
        const auto& after = totals[i];
        const auto difference = static_cast<double>(after.value - before.value);
        const double margin = before.margin + after.margin;
        const double length = after.time - before.time;
        // A fall is a clear, a restart or a wrap.
        if (length > 0 && difference + margin >= 0) {
            const bool equally_rounded = before.margin > 0 && after.margin > 0;
            const double least = difference > 0 && equally_rounded ? 1 : 0;
            rises.push_back({before.time, after.time, std::max(difference - margin, least) / length,
                             (difference + margin) / length, &after});
        }
    }
    return rises;
}

double usual_spacing(const Samples& samples) {
    std::vector<double> gaps;
    for (std::size_t i = 1; i < samples.size(); ++i) {
        gaps.push_back(std::max(0.0, samples[i].time - samples[i - 1].time));
    }
    return gaps.empty() ? 0 : middle_value(gaps);
}

// A sample speaks for the time since the one before it, but not for a gap in the data.
std::vector<Interval> levels_of(const Samples& samples) {
    const double spacing = usual_spacing(samples);
    std::vector<Interval> levels;
    for (const auto& sample : samples) {
        const double previous = levels.empty() ? sample.time - spacing : levels.back().to;
        if (levels.empty() || sample.time > previous) {
            const auto value = static_cast<double>(sample.value);
            levels.push_back(
                {sample.time - previous > 2 * spacing ? sample.time - spacing : previous,
                 sample.time, value - sample.margin, value + sample.margin, &sample});
        }
    }
    return levels;
}

std::vector<Interval> quotients_of(const Samples& dividends, const Samples& divisors) {
    auto quotients = rises_of(dividends);
    const auto rises = rises_of(divisors);
    for (Interval& interval : quotients) {
        const auto divisor = std::ranges::lower_bound(rises, interval.to, {}, &Interval::to);
        const bool defined = divisor != rises.end() && divisor->from < interval.to;
        interval.low = interval.high =
            defined ? (divisor->low > 0 ? interval.low / divisor->low : 0) : missing_number;
    }
    std::erase_if(quotients, [](const Interval& interval) { return std::isnan(interval.low); });
    return quotients;
}

// Nobody clears a counter every few samples.
bool falls_often(const Samples& samples) {
    std::size_t falls = 0;
    for (std::size_t i = 1; i < samples.size(); ++i) {
        falls += samples[i].value + samples[i].margin + samples[i - 1].margin < samples[i - 1].value
                     ? 1
                     : 0;
    }
    return falls >= 3 && 5 * falls >= samples.size();
}

bool is_among(const std::vector<std::string>& patterns, const Metric& metric) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
        return matches_glob(pattern, metric.name) ||
               equal_ignoring_case(pattern, name_within_component(metric));
    });
}

// A period's samples by name, timed in seconds.
class SampleIndex {
public:
    explicit SampleIndex(const Period& period) : period_(period) {
        for (std::size_t i = 0; i < period.metrics.size(); ++i) {
            positions_.emplace(period.metrics[i].name, i);
        }
    }

    [[nodiscard]] Samples samples_of(std::string_view name) const {
        const auto found = positions_.find(name);
        auto samples = found == positions_.end() ? Samples() : period_.samples(found->second);
        for (auto& sample : samples) {
            sample.time /= std::max(1.0, period_.clock.ticks_a_second());
        }
        return samples;
    }

    [[nodiscard]] std::vector<Interval> intervals_of(const Metric& metric, const Meaning& meaning,
                                                     SampleForm form,
                                                     const Samples& samples) const {
        if (!meaning.per.empty()) {
            auto divisor = metric.name;
            divisor.replace(divisor.size() - name_within_component(metric).size(),
                            bare_name(metric).size(), meaning.per);
            return quotients_of(samples, samples_of(divisor));
        }
        auto intervals = form == SampleForm::total ? rises_of(samples) : levels_of(samples);
        // A log that lies within one minute has a single row.
        if (form == SampleForm::rate && intervals.size() == 1) {
            intervals[0].from = intervals[0].to - 60;
        }
        if (form == SampleForm::count) {
            std::erase_if(intervals, [](const Interval& one) { return one.from == one.to; });
            for (Interval& interval : intervals) {
                interval.low /= interval.to - interval.from;
                interval.high /= interval.to - interval.from;
            }
        }
        return intervals;
    }

    /// The median, without the zeros that idle devices report.
    [[nodiscard]] double usual_level(const Metric& metric, const Meaning& meaning) const {
        const Samples samples = samples_of(metric.name);
        std::vector<double> levels;
        for (const Interval& interval : intervals_of(metric, meaning, meaning.form, samples)) {
            if (interval.low != 0) {
                levels.push_back(interval.low * meaning.scale);
            }
        }
        return levels.empty() ? missing_number : middle_value(levels);
    }

private:
    const Period& period_;
    std::unordered_map<std::string_view, std::size_t> positions_;
};

class ReadingWriter {
public:
    ReadingWriter(const Period& period, const Period* healthy, const HistoryOptions& options,
                  Snapshot& snapshot)
        : period_(period), options_(options), snapshot_(snapshot),
          timed_(period.clock.ticks_a_second() > 0 || period.step > 1) {
        if (healthy != nullptr) {
            healthy_.emplace(*healthy);
        }
    }

    void add(const Metric& metric, const Meaning& meaning) {
        const Samples samples = index_.samples_of(metric.name);
        if (samples.empty()) {
            return;
        }
        const SampleForm form = form_of(metric, meaning, samples);
        const bool is_flow = form != SampleForm::level && meaning.per.empty();
        snapshot_.add_row("metric", place_of(samples.back()),
                          {{"id", metric.name},
                           {"component", subject_name(metric)},
                           {"label", bare_name(metric)},
                           {"unit", metric.unit},
                           {"name", meaning.name},
                           {"flow", is_flow ? "true" : "false"},
                           {"timed", timed_ ? "true" : "false"}});
        counts_.numbers.back() = static_cast<double>(samples.size());
        if (is_flow && form == SampleForm::total) {
            has_rates_ = has_rates_ || samples.size() > 1;
            totals_.numbers.back() = static_cast<double>(samples.back().value) * meaning.scale;
        }
        if (!is_flow && healthy_) {
            usual_.numbers.back() = healthy_->usual_level(metric, meaning);
        }
        const double end = period_.clock.span().to / ticks_;
        recent_ = std::fmax(recent_, meaning.recent);
        stale_.cells.back() = truth(end - samples.back().time > 3 * period_.step / ticks_);
        for (const Interval& interval : index_.intervals_of(metric, meaning, form, samples)) {
            if (std::isnan(meaning.recent) || interval.to > end - meaning.recent) {
                add_interval(interval, meaning.scale, is_flow);
            }
        }
    }

    void state_assumptions() {
        const auto assume = [&](const std::string& text) {
            snapshot_.add_row("assumption", {snapshot_.symbols.intern(period_.files[0]), 0},
                              {{"text", text}});
        };
        if (metrics_.size() == 0) {
            assume("no metric has a name that the symptom rules know; `[[metric]]` in the site "
                   "file says what a name means");
        } else if (period_.clock.ticks_a_second() == 0 && period_.times.size() > 1) {
            assume(timed_ ? "its times are plain numbers, and are taken to be seconds"
                          : "its samples are only numbered, so a rise is known but no rate");
        }
        constexpr double long_step = 900;
        if (const double step = period_.step / ticks_; has_rates_ && step > long_step) {
            assume(fmt::format("its samples are {:.0f} minutes apart, so each rate is an average, "
                               "and bursts are invisible",
                               step / 60));
        }
        if (!std::isnan(recent_)) {
            assume(
                fmt::format("the end of the data is taken for the present, so logged events count "
                            "only in the {:g} hours to {}; a later `date` in the log moves it",
                            recent_ / 3600, period_.clock.describe(period_.clock.span().to)));
        }
        if (!per_sample_.empty()) {
            assume(fmt::format("read as counts since the sample before, as totals would not fall "
                               "so often: {}; --counter NAME keeps one a total",
                               some_of(per_sample_)));
        }
    }

private:
    SampleForm form_of(const Metric& metric, const Meaning& meaning, const Samples& samples) {
        if (meaning.form == SampleForm::level || !meaning.per.empty()) {
            return meaning.form;
        }
        if (is_among(options_.counters, metric)) {
            return SampleForm::total;
        }
        if (meaning.form != SampleForm::total) {
            return meaning.form;
        }
        if (is_among(options_.gauges, metric)) {
            return SampleForm::count;
        }
        if (metric.measure != SANWISE_COUNTER && falls_often(samples)) {
            per_sample_.push_back(metric.name);
            return SampleForm::count;
        }
        return SampleForm::total;
    }

    // Most counters stand still and most levels stay, so such stretches take one row.
    void add_interval(const Interval& interval, double scale, bool is_flow) {
        const Row metric = metrics_.size() - 1;
        const double low = interval.low * scale;
        const double high = interval.high * scale;
        const bool continues = readings_.size() > 0 && owners_.cells.back() == metric &&
                               to_.numbers.back() == interval.from && low_.numbers.back() == low &&
                               high_.numbers.back() == high && (!is_flow || high == 0);
        if (!continues) {
            readings_.places.push_back(place_of(*interval.end));
            owners_.cells.push_back(metric);
            from_.numbers.push_back(interval.from);
            to_.numbers.push_back(0);
            low_.numbers.push_back(low);
            high_.numbers.push_back(high);
            at_.cells.push_back(missing);
        }
        to_.numbers.back() = interval.to;
        const auto [text, is_new] = time_texts_.try_emplace(interval.to);
        if (is_new) {
            text->second = snapshot_.symbols.intern(period_.clock.describe(interval.to * ticks_));
        }
        at_.cells.back() = text->second;
    }

    Place place_of(const Period::Sample& sample) {
        if (sample.file.data() != last_file_.data()) {
            last_file_ = sample.file;
            last_symbol_ = snapshot_.symbols.intern(sample.file);
        }
        return {last_symbol_, sample.line};
    }

    Table& declared(std::string_view name) {
        Table& table = snapshot_.add(name);
        for (const ColumnSpec& column : snapshot_.schema.find(name)->columns) {
            table.add(column.name, column.type);
        }
        return table;
    }

    const Period& period_;
    const HistoryOptions& options_;
    Snapshot& snapshot_;
    // Samples that are only numbered show a rise, but no rate.
    bool timed_;
    double ticks_ = std::max(1.0, period_.clock.ticks_a_second());

    Table& metrics_ = declared("metric");
    Column& counts_ = metrics_.add("samples");
    Column& totals_ = metrics_.add("total");
    Column& usual_ = metrics_.add("usual");
    Column& stale_ = metrics_.add("stale");
    Table& readings_ = declared("metric_reading");
    Column& owners_ = readings_.add("metric");
    Column& from_ = readings_.add("from");
    Column& to_ = readings_.add("to");
    Column& low_ = readings_.add("low");
    Column& high_ = readings_.add("high");
    Column& at_ = readings_.add("at");

    SampleIndex index_{period_};
    std::optional<SampleIndex> healthy_;
    std::unordered_map<double, Symbol> time_texts_;
    std::vector<std::string> per_sample_;
    bool has_rates_ = false;
    double recent_ = missing_number;
    std::string_view last_file_;
    Symbol last_symbol_ = missing;
};

} // namespace

void add_readings(const Workspace& workspace, const Period& period, const Period* healthy,
                  const HistoryOptions& options, const Site& site, Snapshot& snapshot) {
    MetricNames names(workspace, site);
    ReadingWriter writer(period, healthy, options, snapshot);
    for (const Metric& metric : period.metrics) {
        if (const Meaning* meaning = names.find(metric)) {
            writer.add(metric, *meaning);
        }
    }
    writer.state_assumptions();
}

double middle_value(std::vector<double>& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

bool needs_metrics(const rules::Rule& rule, const Schema& schema) {
    const auto is_measured = [&](const SourceText& name) {
        const TableSpec* table = schema.find(name.text.substr(0, name.text.find('.')));
        return table != nullptr && table->stage == "health";
    };
    return std::ranges::any_of(rule.tables, is_measured) ||
           std::ranges::any_of(rule.needs, is_measured);
}

void copy_readings(const Snapshot& from, Snapshot& to) {
    for (const auto* name : {"metric", "metric_reading"}) {
        if (const Table* table = from.find(name)) {
            to.add(name) = *table;
        }
    }
}

} // namespace sanwise::engine
