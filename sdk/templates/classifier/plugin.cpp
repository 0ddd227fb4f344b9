// Learns from examples and classifies other rows, for the plugins that take a classifier.
#include <sanwise/classifier.hpp>

namespace {

std::vector<double> class_means(const sanwise::Problem& problem, const float* numbers) {
    std::vector<double> means(problem.class_count);
    std::vector<double> counts(problem.class_count);
    for (std::size_t row = 0; row < problem.labels.size(); ++row) {
        if (const auto label = problem.labels[row]; !std::isnan(numbers[row])) {
            means[label] += (numbers[row] - means[label]) / ++counts[label];
        }
    }
    return means;
}

sanwise::Classification by_means(const sanwise::Host& /*host*/, const sanwise::Problem& problem) {
    const std::size_t rows = problem.query_rows;
    sanwise::Classification result;
    result.evidence.resize(problem.wants_evidence ? rows * problem.features.size() : 0);
    std::vector distances(rows, std::vector<double>(problem.class_count));
    for (std::size_t i = 0; i < problem.queries.size(); ++i) {
        if (problem.features[i].numbers == nullptr) {
            continue; // a feature of categories
        }
        const auto means = class_means(problem, problem.features[i].numbers);
        for (std::size_t row = 0; row < rows; ++row) {
            const float value = problem.queries[i].numbers[row];
            for (std::size_t label = 0; label < means.size() && !std::isnan(value); ++label) {
                const double distance = std::abs(value - means[label]);
                distances[row][label] += distance;
                if (problem.wants_evidence) { // how far the cell speaks for class 1 of two
                    result.evidence[i * rows + row] += float(label == 0 ? distance : -distance);
                }
            }
        }
    }
    for (const auto& row : distances) {
        const auto nearest = std::ranges::min_element(row);
        for (auto distance = row.begin(); distance != row.end(); ++distance) {
            result.probabilities.push_back(distance == nearest ? 1 : 0);
        }
    }
    return result;
}

} // namespace

SANWISE_PLUGIN(sanwise::Classifier<by_means>);
