#include "engine/monitoring/baselines.hpp"

#include "engine/monitoring/excerpt.hpp"
#include "engine/monitoring/spelling.hpp"
#include "engine/monitoring/workflows.hpp"
#include "knowledge-base/incidents.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <numeric>
#include <unordered_map>

namespace sanwise::engine {
namespace {

constexpr double tolerated_share = 0.1; // of the level, beyond the range that was seen
constexpr double farthest = 1000;
constexpr double short_baseline = 256; // rows
constexpr Row least_block = 5;
constexpr Row most_blocks = 64;

using Levels = std::vector<Level>;

std::vector<Row> rows_of(Stretch stretch) {
    std::vector<Row> rows(stretch.last - stretch.first + 1);
    std::iota(rows.begin(), rows.end(), stretch.first);
    return rows;
}

std::vector<Row> rows_marked(const History& history, std::uint8_t failed) {
    return rows_where(history.failed.size(), [&](Row row) {
        return history.failed[row] == failed && history.has_values(row);
    });
}

Levels levels_in(const Matrix& values, const std::vector<Row>& rows) {
    Levels levels;
    for (std::size_t metric = 0; metric < values.columns; ++metric) {
        levels.push_back(level_of(values.column(metric), rows));
    }
    return levels;
}

struct Distance {
    bool departs = false; // some metric is well outside its range
    bool exceeds = false; // some metric is outside its range by more than a share of its level
    double mean = 0;
    bool strays = false; // some metric is outside its range by more than its spread

    auto operator<=>(const Distance&) const = default;
};

double margin_of(const Level& usual) {
    return usual.high - usual.low + tolerated_share * std::abs(usual.median);
}

/// `rows` is how many rows the levels of `now` are of.
Distance distance_between(const Levels& usual, const Levels& now, std::size_t rows) {
    Distance distance;
    double count = 0;
    for (std::size_t metric = 0; metric < usual.size(); ++metric) {
        const Level& was = usual[metric];
        const double value = now[metric].median;
        if (was.coverage > 0 && !std::isnan(value)) {
            const double margin = margin_of(was);
            const double shift = std::abs(value - was.median);
            const double beyond = std::max(value - was.most, was.least - value);
            distance.departs |= beyond > margin;
            distance.exceeds |= beyond > tolerated_share * std::abs(was.median);
            distance.strays |= beyond > was.high - was.low;
            distance.mean += shift > 0 ? std::log1p(shift / (margin + shift / farthest)) : 0;
            ++count;
        } else if (was.coverage > 0.9 && rows >= least_block) {
            distance.departs = distance.exceeds = true;
        }
    }
    distance.mean /= std::max(count, 1.0);
    return distance;
}

/// The stored healthy states that measure what a history does, with their columns in its order.
class StoredStates {
public:
    struct State {
        std::string name;
        Columns values;
        Levels levels;
        std::size_t shared = 0; // metrics
    };

    struct Nearest {
        State* state = nullptr;
        Distance distance{true, true, missing_number};
    };

    StoredStates(std::optional<kb::KnowledgeBase>& base, const History& history)
        : history_(history) {
        for (const auto& baseline :
             base ? kb::read_baselines(*base) : std::vector<kb::Baseline>()) {
            for (std::size_t i = 0; i < baseline.states.size(); ++i) {
                const auto name = baseline.states.size() == 1
                                      ? baseline.name
                                      : fmt::format("{} #{}", baseline.name, i + 1);
                try {
                    add(name, Excerpt(baseline.states[i]).history());
                } catch (const Error& error) {
                    throw Error(
                        fmt::format("baseline `{}` in the knowledge base: {}", name, error.what()));
                }
            }
        }
        widen_ranges();
    }

    [[nodiscard]] bool empty() const { return states_.empty(); }

    Nearest nearest(const std::vector<Row>& rows) { return nearest(rows, rows.size()); }

    /// A block that straddles two states has medians that are in neither, but its rows are in one.
    bool hold_most_rows_of(Stretch block) {
        const Row size = block.last - block.first + 1;
        Row held = 0;
        for (Row i = 0; i < least_block; ++i) {
            const Row row = block.first + (2 * i + 1) * size / (2 * least_block);
            held += nearest({row}, size).distance.departs ? 0 : 1;
        }
        return 2 * held > least_block;
    }

    /// The rows in which a metric is well above or below every state.
    [[nodiscard]] std::vector<Row> rows_beyond_all(std::size_t metric) const {
        double least = missing_number;
        double most = missing_number;
        for (const State& state : states_) {
            const Level& level = state.levels[metric];
            least = std::fmin(least, level.least - margin_of(level));
            most = std::fmax(most, level.most + margin_of(level));
        }
        const auto values = history_.values.matrix().column(metric);
        return rows_where(values.size(),
                          [&](Row row) { return values[row] < least || values[row] > most; });
    }

private:
    Nearest nearest(const std::vector<Row>& rows, std::size_t standing_for) {
        const auto now = levels_in(history_.values.matrix(), rows);
        Nearest nearest;
        for (State& state : states_) {
            const auto distance = distance_between(state.levels, now, standing_for);
            if (nearest.state == nullptr || distance < nearest.distance) {
                nearest = {&state, distance};
            }
        }
        return nearest;
    }

    /// A short baseline shows little of how a metric wanders, so each range grows by up to half of
    /// the range of all states. One state's level is still strange in another far from it.
    void widen_ranges() {
        const double share = std::min(1.0, short_baseline / rows_seen_) / 2;
        for (std::size_t metric = 0; metric < history_.metrics.size(); ++metric) {
            double least = missing_number;
            double most = missing_number;
            for (const State& state : states_) {
                least = std::fmin(least, state.levels[metric].least);
                most = std::fmax(most, state.levels[metric].most);
            }
            for (State& state : states_) {
                state.levels[metric].least -= (most - least) * share;
                state.levels[metric].most += (most - least) * share;
            }
        }
    }

    void add(const std::string& name, const History& stored) {
        std::unordered_map<std::string, std::size_t> positions;
        for (std::size_t i = 0; i < stored.metrics.size(); ++i) {
            positions.try_emplace(plain_spelling(stored.metrics[i].name), i);
        }
        const Matrix values = stored.values.matrix();
        State state{name, Columns(values.rows, history_.metrics.size())};
        for (std::size_t i = 0; i < history_.metrics.size(); ++i) {
            const auto found = positions.find(plain_spelling(history_.metrics[i].name));
            // A counter that was too short to be recognised is not the rate that was stored.
            if (found != positions.end() &&
                stored.metrics[found->second].unit == history_.metrics[i].unit) {
                std::ranges::copy(values.column(found->second), state.values.column(i).begin());
                ++state.shared;
            } else {
                std::ranges::fill(state.values.column(i), static_cast<float>(missing_number));
            }
        }
        if (2 * state.shared >= history_.metrics.size()) {
            state.levels =
                levels_in(state.values.matrix(), rows_of({0, static_cast<Row>(values.rows - 1)}));
            // A metric that the state lacks is at least held to how it began.
            const auto rows = static_cast<Row>(history_.times.size());
            const auto start = rows_of({0, std::min(rows, std::max(least_block, rows / 4)) - 1});
            for (std::size_t i = 0; i < state.levels.size(); ++i) {
                if (state.levels[i].coverage == 0) {
                    state.levels[i] = level_of(history_.values.matrix().column(i), start);
                }
            }
            states_.push_back(std::move(state));
            rows_seen_ += static_cast<double>(values.rows);
        }
    }

    const History& history_;
    std::vector<State> states_;
    double rows_seen_ = 0;
};

void set_marks(History& history, Stretch stretch, std::uint8_t failed) {
    std::fill(&history.failed[stretch.first], &history.failed[stretch.last] + 1, failed);
}

/// A step within a healthy state is no failure, nor is one into another, such as a backup or a
/// recovery.
void excuse_known_steps(History& history, StoredStates& states) {
    const auto stretches = failed_stretches(history);
    const auto rest = states.nearest(rows_marked(history, 0));
    for (const Stretch stretch : stretches) {
        const auto [state, distance] = states.nearest(rows_of(stretch));
        const bool fits = state == rest.state ? !distance.strays : !distance.exceeds;
        if (!distance.departs && (rest.distance.departs || fits)) {
            set_marks(history, stretch, 0);
        }
    }
}

/// Marks the blocks of rows that are in no stored state, from the last. Returns the state of the
/// last block that is in one.
const StoredStates::State* mark_strange_rows(History& history, StoredStates& states, Focus focus) {
    const auto rows = static_cast<Row>(history.times.size());
    history.failure_source = FailureSource::detected;
    history.failed.resize(rows);
    const StoredStates::State* latest = nullptr;
    for (Row end = rows; end > 0 && (focus == Focus::whole || latest == nullptr);) {
        const Row size = focus == Focus::present && end == rows
                             ? least_block
                             : std::max(least_block, rows / most_blocks);
        const Stretch block{end < 2 * size ? 0 : end - size, end - 1};
        const auto [state, distance] = states.nearest(rows_of(block));
        if (distance.departs && !states.hold_most_rows_of(block)) {
            set_marks(history, block, 1);
        } else if (latest == nullptr) {
            latest = state;
        }
        end = block.first;
    }
    return latest;
}

/// Errors come in bursts, which no median shows. The failure is the span that they cover.
void mark_bursts(History& history, const StoredStates& states) {
    constexpr std::size_t one_row_in = 10;
    const auto rows = static_cast<Row>(history.times.size());
    for (std::size_t metric = 0; metric < history.metrics.size(); ++metric) {
        const auto bursts = states.rows_beyond_all(metric);
        if (bursts.size() >= std::max<std::size_t>(least_block, rows / one_row_in)) {
            const auto interval = (bursts.back() - bursts.front()) / (bursts.size() - 1);
            const bool goes_on = rows - 1 - bursts.back() < 2 * interval;
            set_marks(history, {bursts.front(), goes_on ? rows - 1 : bursts.back()}, 1);
        }
    }
}

bool has_failure(const History& history, Focus focus) {
    const auto rows = rows_marked(history, 1);
    if (rows.empty() || focus == Focus::whole) {
        return !rows.empty();
    }
    const auto healthy = rows_marked(history, 0);
    return healthy.empty() || healthy.back() < rows.back();
}

/// What the user marks is one failure. What is detected may be several that have nothing in common.
std::vector<Row> rows_of_failure(History& history, Focus focus) {
    constexpr std::size_t most_candidates = 32;
    auto rows = rows_marked(history, 1);
    auto stretches = failed_stretches(history);
    std::erase_if(stretches, [&](Stretch stretch) {
        const auto first = std::ranges::lower_bound(rows, stretch.first);
        return first == rows.end() || *first > stretch.last;
    });
    Stretch chosen = stretches.back();
    if (focus == Focus::whole) {
        if (stretches.size() == 1 || history.failure_source == FailureSource::given) {
            return rows;
        }
        const auto count = stretches.size();
        std::ranges::stable_sort(stretches, std::greater(),
                                 [](Stretch stretch) { return stretch.last - stretch.first; });
        stretches.resize(std::min(count, most_candidates));
        const Matrix values = history.values.matrix();
        const auto usual = levels_in(values, rows_marked(history, 0));
        chosen = std::ranges::max(stretches, {}, [&](Stretch stretch) {
            return distance_between(usual, levels_in(values, rows_of(stretch)), 0).mean;
        });
        history.notes.assumptions.push_back(fmt::format(
            "of {} abnormal periods, the gravest is taken as the incident: {}; --failure names "
            "another",
            count,
            history.clock.describe({history.times[chosen.first], history.times[chosen.last]})));
    }
    std::erase_if(rows, [&](Row row) { return row < chosen.first || row > chosen.last; });
    return rows;
}

Situation healthy_in(const StoredStates::State& state, const History& history) {
    const auto others = history.metrics.size() - state.shared;
    return {.verdict = Familiarity::healthy,
            .reason = fmt::format("this is the stored healthy state `{}`{}", state.name,
                                  others == 0 ? ""
                                              : fmt::format(", which lacks {} of these {} metrics",
                                                            others, history.metrics.size())),
            .baseline = state.name};
}

/// For a history in which the user marked nothing. The result holds unless it marks a failure.
Situation look_for_failure(const Workspace& workspace, StoredStates& states, History& history,
                           Focus focus) {
    Situation none{.reason = "no failure begins or ends in these data, and there is no healthy "
                             "period or stored healthy state to compare them with"};
    try {
        detect_failures(workspace, history);
        if (includes(history.failed, 1) || history.healthy.matrix().rows > 0) {
            none = {.verdict = Familiarity::healthy,
                    .reason = includes(history.failed, 1)
                                  ? "the latest rows are back to normal"
                                  : "nothing departs from the healthy period"};
        }
    } catch (const Error& error) {
        none.reason = error.what();
    }
    if (states.empty() || history.healthy.matrix().rows > 0) {
        return none;
    }
    if (includes(history.failed, 1)) {
        excuse_known_steps(history, states);
    }
    if (has_failure(history, focus)) {
        return none;
    }
    const auto* state = mark_strange_rows(history, states, focus);
    if (!includes(history.failed, 1)) {
        mark_bursts(history, states);
    }
    return state == nullptr ? Situation{.reason = "no metric has a value"}
                            : healthy_in(*state, history);
}

} // namespace

Situation assess(const Workspace& workspace, std::optional<kb::KnowledgeBase>& base,
                 History& history, Focus focus) {
    const auto lacks_health = [&] {
        return history.healthy.matrix().rows == 0 && rows_marked(history, 0).empty();
    };
    if (history.metrics.empty()) {
        return {.reason = "no metric has a value"};
    }
    std::optional<StoredStates> states;
    if (history.failure_source == FailureSource::none || lacks_health()) {
        states.emplace(base, history);
    }
    Situation none{.verdict = Familiarity::healthy,
                   .reason = includes(history.failed, 1) ? "the latest rows are not failed"
                                                         : "no row is failed"};
    if (history.failure_source == FailureSource::none) {
        none = look_for_failure(workspace, *states, history, focus);
    } else if (includes(history.failed, 1) && rows_marked(history, 1).empty()) {
        return {.reason = "no metric has a value in the failure's rows"};
    }
    if (!has_failure(history, focus)) {
        return none;
    }
    Situation situation{rows_of_failure(history, focus)};
    if (lacks_health()) {
        if (!states || states->empty()) {
            return {.reason = "there are no healthy rows, and no stored healthy state has these "
                              "metrics"};
        }
        StoredStates::State& state = *states->nearest(situation.failure).state;
        history.healthy = std::move(state.values);
        situation.baseline = state.name;
        history.notes.assumptions.push_back(fmt::format(
            "there are no healthy rows, so the failure is compared with the stored healthy state "
            "`{}`",
            state.name));
    }
    return situation;
}

} // namespace sanwise::engine
