// generate-incidents FOLDER INCIDENTS SYMPTOMS: writes FOLDER/knowledge.db with made-up incidents,
// stored as `record` stores them, and FOLDER/recurrence.csv, one more incident of `Cause 0`.
#include "engine/monitoring/symptom_index.hpp"
#include "kernel/methods.hpp"

#include <fmt/core.h>

#include <fstream>
#include <numeric>
#include <random>

namespace sanwise::bench {
namespace {

constexpr std::size_t components = 12;
constexpr std::array metrics_of_each{"latency", "iops", "queue", "errors", "busy"};
constexpr std::size_t metric_count = components * metrics_of_each.size();
constexpr std::size_t healthy_rows = 12;
constexpr std::size_t row_count = 20;
constexpr std::size_t movers_of_a_cause = 8;

engine::History empty_history() {
    engine::History history;
    for (std::size_t row = 0; row < row_count; ++row) {
        history.times.push_back(60 * static_cast<double>(row));
        history.failed.push_back(row < healthy_rows ? 0 : 1);
    }
    history.elapsed = history.times;
    for (std::size_t component = 0; component < components; ++component) {
        for (const char* metric : metrics_of_each) {
            const auto name = fmt::format("node{}", component);
            history.metrics.push_back({name + "/" + metric, name});
        }
    }
    history.values = engine::Columns(row_count, metric_count);
    return history;
}

/// A cause multiplies a few metrics. Each incident has its own load, severity and noise.
void fill_incident(engine::History& history, std::size_t cause, std::mt19937& random) {
    std::mt19937 of_cause(cause);
    std::vector<float> exponents(metric_count);
    for (std::size_t i = 0; i < movers_of_a_cause; ++i) {
        exponents[of_cause() % metric_count] = std::uniform_real_distribution(-1.F, 3.F)(of_cause);
    }
    std::uniform_real_distribution spread(0.7F, 1.3F);
    const float severity = spread(random);
    for (std::size_t metric = 0; metric < metric_count; ++metric) {
        const float level = 100 * spread(random);
        const float factor = std::exp(severity * exponents[metric]);
        for (std::size_t row = 0; row < row_count; ++row) {
            history.values.column(metric)[row] =
                level * spread(random) * (row < healthy_rows ? 1 : factor);
        }
    }
}

void write_table(const engine::History& history, const std::filesystem::path& path) {
    std::ofstream file(path);
    file << "time,failed";
    for (const engine::Metric& metric : history.metrics) {
        file << ',' << metric.name;
    }
    for (std::size_t row = 0; row < row_count; ++row) {
        file << '\n' << history.times[row] << ',' << int{history.failed[row]};
        for (std::size_t metric = 0; metric < metric_count; ++metric) {
            file << ',' << history.values.matrix()(row, metric);
        }
    }
    file << '\n';
}

void generate_incidents(const std::filesystem::path& folder, std::size_t incidents,
                        std::size_t symptoms) {
    constexpr double first_time = 1.7e9;
    std::filesystem::create_directories(folder);
    const engine::Workspace workspace({});
    const auto scheme = engine::scheme_of(workspace, {});
    auto base = kb::KnowledgeBase::open_or_create(folder / "knowledge.db");
    auto history = empty_history();
    std::vector<Row> failed(row_count - healthy_rows);
    std::iota(failed.begin(), failed.end(), healthy_rows);
    std::mt19937 random(1);
    use_plugins(workspace.kernel(), [&](const Host& host) {
        base.transact([&] {
            for (std::size_t number = 0; number < incidents; ++number) {
                fill_incident(history, number % symptoms, random);
                const kb::Incident incident{.began = first_time + 600 * static_cast<double>(number),
                                            .seconds = 480,
                                            .observation = observe_failure(history, failed)};
                kb::record(base, {fmt::format("Cause {}", number % symptoms)}, incident,
                           {scheme, sketch_of(engine::Profile(host, {}, incident.observation))});
            }
        });
    });
    fill_incident(history, 0, random);
    write_table(history, folder / "recurrence.csv");
}

} // namespace
} // namespace sanwise::bench

int main(int argc, char** argv) try {
    if (argc != 4 || std::stoul(argv[3]) == 0) {
        throw std::invalid_argument("usage: generate-incidents FOLDER INCIDENTS SYMPTOMS");
    }
    sanwise::bench::generate_incidents(argv[1], std::stoul(argv[2]), std::stoul(argv[3]));
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "generate-incidents: {}\n", error.what());
    return 2;
}
