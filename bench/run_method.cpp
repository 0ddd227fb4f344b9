// run-method TASK PLUGIN FILE ROWS QUERIES N [OPTION...]: times one call of a plugin.
//
// FILE holds 32-bit floats, one column after another, and its last column is each row's class.
// The last QUERIES rows are classified, or looked up among the others. N is the number of states,
// matches or classes. `run-method read FILE` times the reading of a file of metrics.
// The first line printed has the elapsed and the processor time.
#include "engine/monitoring/history.hpp"
#include "kernel/methods.hpp"
#include "support/files.hpp"

#include <sanwise/classifier.hpp>
#include <sanwise/monitoring.hpp>

#include <fmt/format.h>

#include <chrono>
#include <cstring>
#include <numeric>

namespace {

using namespace sanwise;

struct Job {
    Method method;
    Series series;
    std::vector<std::uint32_t> labels;
    std::size_t queries;
    std::uint32_t count;
};

std::vector<std::uint32_t> nearest(const Host& host, const Job& job) {
    const auto known = static_cast<Row>(job.labels.size() - job.queries);
    std::vector<Query> queries(job.queries);
    for (Row query = 0; query < job.queries; ++query) {
        queries[query] = {known + query, known};
    }
    std::vector<Row> rows;
    for (const auto& matches : retrieve(host, job.method, job.series, queries, job.count)) {
        std::ranges::transform(matches, std::back_inserter(rows), &Match::row);
    }
    return rows;
}

std::vector<std::uint32_t> predicted(const Host& host, const Job& job) {
    const std::size_t known = job.labels.size() - job.queries;
    std::vector<Feature> features(job.series.values.columns);
    std::vector<Feature> queries(features.size());
    for (std::size_t column = 0; column < features.size(); ++column) {
        features[column] = numeric_feature(job.series.values.column(column));
        queries[column] = numeric_feature(job.series.values.column(column).subspan(known));
    }
    const auto result =
        classify(host, job.method,
                 {features, {job.labels.data(), known}, job.count, {}, queries, job.queries});
    std::vector<std::uint32_t> classes(job.queries);
    for (std::size_t row = 0; row < classes.size(); ++row) {
        const auto odds = std::span(result.probabilities).subspan(row * job.count, job.count);
        classes[row] = static_cast<std::uint32_t>(std::ranges::max_element(odds) - odds.begin());
    }
    return classes;
}

// `work` returns a function that gives the answer, which is not timed.
template <class Work>
void print_timed(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    const auto ticks = std::clock();
    const auto result = work();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    const double processor = static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC;
    fmt::print("{} {}\n{}\n", elapsed.count(), processor, fmt::join(result(), " "));
}

// The answer is the sum of each column.
void read(const std::string& file) {
    const engine::Workspace workspace({});
    print_timed([&] {
        auto history = engine::load_history(workspace, {.paths = {file}}, engine::Constants::keep);
        return [history = std::move(history)] {
            const Matrix matrix = history.values.matrix();
            std::vector<double> sums;
            for (std::size_t column = 0; column < matrix.columns; ++column) {
                const auto values = matrix.column(column);
                sums.push_back(std::accumulate(values.begin(), values.end(), 0.0));
            }
            return sums;
        };
    });
}

std::vector<float> floats_in(const std::string& file) {
    const std::string bytes = read_bytes(file);
    std::vector<float> cells(bytes.size() / sizeof(float));
    std::memcpy(cells.data(), bytes.data(), cells.size() * sizeof(float));
    return cells;
}

void run(const std::vector<std::string>& words) {
    const auto cells = floats_in(words[2]);
    const std::size_t rows = std::stoul(words[3]);
    const Job job{{words[1], {words.begin() + 6, words.end()}},
                  {{{cells.data(), rows, cells.size() / rows - 1}}},
                  {cells.end() - static_cast<long>(rows), cells.end()},
                  std::stoul(words[4]),
                  static_cast<std::uint32_t>(std::stoul(words[5]))};
    const Kernel kernel({PLUGIN_DIR});
    print_timed([&] {
        std::vector<std::uint32_t> result;
        use_plugins(kernel, [&](const Host& host) {
            if (words[0] == "cluster") {
                result = cluster(host, job.method, job.series, job.count);
            } else {
                result = words[0] == "retrieve" ? nearest(host, job) : predicted(host, job);
            }
        });
        return [result = std::move(result)] { return result; };
    });
}

} // namespace

int main(int count, char** words) try {
    if (count == 3 && std::string_view(words[1]) == "read") {
        read(words[2]);
        return 0;
    }
    if (count < 7) {
        throw std::runtime_error("usage: run-method cluster|retrieve|classify PLUGIN FILE ROWS "
                                 "QUERIES N [OPTION...]");
    }
    run({words + 1, words + count});
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
