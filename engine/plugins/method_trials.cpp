// Trials of the plugins that work on monitoring data, or on examples made of it.
#include "engine/plugins/trials.hpp"
#include "kernel/methods.hpp"

#include <sanwise/classifier.hpp>
#include <sanwise/signature.hpp>
#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <numeric>
#include <random>

namespace sanwise::engine {
namespace {

enum class Cells : std::uint8_t { varying, constant, empty };

/// Two components, of which the second slows down in the last fifth of the rows.
class MadeSeries {
public:
    MadeSeries(std::size_t rows, std::size_t metrics, Cells cells)
        : times_(rows), failed_(rows), metrics_(metrics) {
        std::iota(times_.begin(), times_.end(), 0);
        std::fill(failed_.begin() + static_cast<long>(rows * 4 / 5), failed_.end(), 1);
        std::mt19937 random; // the same in every process
        for (std::size_t cell = 0; cell < rows * metrics; ++cell) {
            const auto noise = static_cast<float>(random() % 1000) / 100;
            const bool is_slow = failed_[cell % rows] != 0 && cell / rows % 2 == 0;
            const bool is_gap =
                cells == Cells::empty || (cell % 37 == 36 && cells != Cells::constant);
            const float value = cells == Cells::constant ? 1 : noise + (is_slow ? 200.0F : 20.0F);
            values_.push_back(is_gap ? std::numeric_limits<float>::quiet_NaN() : value);
        }
    }

    [[nodiscard]] Series view() const {
        static constexpr std::array<std::string_view, 4> names{"disk/latency", "disk/load",
                                                               "db/latency", "db/load"};
        static constexpr std::array<std::uint32_t, 4> component_of{0, 0, 1, 1};
        static constexpr Dependency on_disk{1, 0};
        return {.values = {{values_.data(), times_.size(), metrics_}},
                .times = times_,
                .failed = failed_,
                .metrics = {names.begin(), names.begin() + metrics_},
                .component_of = std::span(component_of).first(metrics_),
                .components = {"disk", "db"},
                .dependencies = {&on_disk, 1}};
    }

private:
    std::vector<double> times_;
    std::vector<std::uint8_t> failed_;
    std::size_t metrics_;
    std::vector<float> values_;
};

std::string classified(const Host& host, const Method& method, const Series& series) {
    const std::vector<std::uint32_t> labels(series.failed.begin(), series.failed.end());
    std::vector<Feature> features{categorical_feature(labels, 2)};
    for (std::size_t metric = 0; metric < series.values.columns; ++metric) {
        features.push_back(numeric_feature(series.values.column(metric)));
    }
    const auto result =
        classify(host, method, {features, labels, 2, {}, features, labels.size(), true});
    for (std::size_t row = 0; row < labels.size(); ++row) {
        const auto both = std::span(result.probabilities).subspan(2 * row, 2);
        const bool add_up =
            std::min(both[0], both[1]) >= 0 && std::abs(both[0] + both[1] - 1) < 1e-3;
        if (!add_up) {
            throw Breach("the probabilities of a row do not add up to 1");
        }
    }
    return bytes_of(result.probabilities) + bytes_of(result.evidence);
}

std::string attributed(const Host& host, const Method& method, const Series& series) {
    const Attribution result = attribute(host, method, series);
    std::string text;
    for (const auto& [score, onset, selected] : result.metrics) {
        text += fmt::format("{} {} {}\n", score, onset, selected);
    }
    for (const auto& [score, role] : result.components) {
        text += fmt::format("{} {}\n", score, static_cast<int>(role));
    }
    return text;
}

std::string retrieved(const Host& host, const Method& method, const Series& series) {
    const auto rows = static_cast<Row>(series.values.rows);
    const std::array queries{Query{rows - 1, rows - 1}, Query{0, rows}, Query{0, 0}};
    std::string text;
    for (const auto& matches : retrieve(host, method, series, queries, 3)) {
        if (!std::ranges::is_sorted(matches, {}, &Match::distance)) {
            throw Breach("its matches are not in order, with the nearest first");
        }
        text += bytes_of(matches) + '\n';
    }
    return text;
}

std::string call_method(const Host& host, std::string_view kind, const Method& method,
                        const Series& series) {
    if (kind == "clusterer") {
        return bytes_of(cluster(host, method, series, 0)) +
               bytes_of(cluster(host, method, series, 3));
    }
    if (kind == "retriever") {
        return retrieved(host, method, series);
    }
    if (kind == "attributor") {
        return attributed(host, method, series);
    }
    if (kind == "detector") {
        Series unmarked = series;
        unmarked.failed = {};
        return bytes_of(detect(host, method, unmarked));
    }
    if (kind == "signature") {
        return bytes_of(sign(host, method, series));
    }
    if (kind == "signature/incident") {
        return bytes_of(sign_incident(host, method, series));
    }
    return classified(host, method, series);
}

} // namespace

Trials method_trials(const Subject& subject, std::string_view kind, Feed feed) {
    Trials trials;
    const auto add = [&](std::string input, std::size_t rows, std::size_t metrics, Cells cells) {
        trials.push_back(
            {std::move(input), [&subject, kind, made = MadeSeries(rows, metrics, cells)] {
                 std::string result;
                 use_plugins(subject.workspace.kernel(), [&](const Host& host) {
                     result = call_method(host, kind, {subject.plugin.name}, made.view());
                 });
                 return result;
             }});
    };
    if (feed == Feed::whole) {
        add("300 made-up rows with a failure", 300, 4, Cells::varying);
    } else if (feed == Feed::empty) {
        add("rows whose cells are all empty", 60, 4, Cells::empty);
        add("rows that never change", 60, 4, Cells::constant);
    } else {
        add("a single metric", 60, 1, Cells::varying);
        // Some methods are promised a healthy row and a failed one.
        for (std::size_t rows = is_one_of(kind, {"attributor", "signature/incident"}) ? 2 : 1;
             rows < 50; rows += 1 + rows / 2) {
            add(rows == 1 ? "a single row" : fmt::format("{} rows", rows), rows, 4, Cells::varying);
        }
    }
    return trials;
}

} // namespace sanwise::engine
