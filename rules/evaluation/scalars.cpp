// The evaluator's comparisons, arithmetic and text functions.
#include "rules/evaluation/evaluator.hpp"

#include "support/literals.hpp"

#include <sanwise/text.hpp>
#include <sanwise/version.hpp>

#include <re2/re2.h>

#include <array>

namespace sanwise::rules {
namespace {

Truth compare_ranges(Operation operation, Range a, Range b) {
    if (operation == Operation::less) {
        if (a.high < b.low) {
            return yes;
        }
        return a.low >= b.high ? no : missing;
    }
    if (a.high < b.low || b.high < a.low) {
        return no;
    }
    return a.exact() && b.exact() ? yes : missing;
}

constexpr auto same = [](Cell a, Cell b) {
    return std::max(a, b) == missing ? missing : truth(a == b);
};

Truth compare_levels(Operation operation, std::string_view left, std::string_view right) {
    const auto order = compare_versions(left, right);
    if (order == std::partial_ordering::unordered) {
        return missing;
    }
    return truth(operation == Operation::less ? std::is_lt(order) : std::is_eq(order));
}

// Many rows hold a few texts, so the latest answers are kept, in a slot that follows from the key.
template <class Answer>
class RecentAnswers {
public:
    template <class Find>
    Answer of(std::uint64_t key, const Find& find) {
        auto& [own_key, answer] = slots_[key * 0x9E3779B97F4A7C15 >> 58U];
        if (own_key != key + 1) {
            own_key = key + 1;
            answer = find();
        }
        return answer;
    }

private:
    std::array<std::pair<std::uint64_t, Answer>, 64> slots_{};
};

// `right` has as many values as `left`, or one for all.
std::vector<Truth> compare_all(Operation operation, Type::Kind kind, const Texts& texts,
                               const Values& left, const Values& right) {
    std::vector<Truth> result(left.size());
    const auto each = [&](const auto& lefts, const auto& rights, const auto& compare) {
        if (rights.size() == 1) {
            std::ranges::transform(lefts, result.begin(),
                                   [&, b = rights[0]](auto a) { return compare(a, b); });
        } else {
            std::ranges::transform(lefts, rights, result.begin(), compare);
        }
    };
    if (kind == Type::number) {
        each(left.ranges, right.ranges,
             [&](Range a, Range b) { return compare_ranges(operation, a, b); });
    } else if (kind == Type::version) {
        RecentAnswers<Truth> recent;
        each(left.cells, right.cells, [&](Cell a, Cell b) {
            return a == missing || b == missing
                       ? missing
                       : recent.of(std::uint64_t{a} << 32U | b,
                                   [&] { return compare_levels(operation, texts[a], texts[b]); });
        });
    } else {
        each(left.cells, right.cells, same);
    }
    return result;
}

Range calculate(Operation operation, Range a, Range b) {
    if (operation == Operation::add) {
        return {a.low + b.low, a.high + b.high};
    }
    if (operation == Operation::subtract) {
        return {a.low - b.high, a.high - b.low};
    }
    const bool divides = operation == Operation::divide;
    if (divides && b.low <= 0 && b.high >= 0) {
        return {};
    }
    const auto corner = [&](double x, double y) { return divides ? x / y : x * y; };
    const std::array corners{corner(a.low, b.low), corner(a.low, b.high), corner(a.high, b.low),
                             corner(a.high, b.high)};
    if (std::any_of(corners.begin(), corners.end(), [](double x) { return std::isnan(x); })) {
        return {};
    }
    const auto [low, high] = std::minmax_element(corners.begin(), corners.end());
    return {*low, *high};
}

// Empty, and so unknown, if the pattern does not match or lacks the group.
std::string extracted(const Plan& plan, std::string_view text) {
    std::vector<re2::StringPiece> groups(static_cast<std::size_t>(plan.number) + 1);
    const bool found =
        plan.number > 0 &&
        plan.pattern->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED,
                            groups.data(), static_cast<int>(groups.size()));
    return found ? std::string(groups.back()) : "";
}

} // namespace

Values Evaluator::compare(const Plan& plan, const Frame& frame) {
    const Plan& right = plan.operands[1];
    return {false, compare_all(plan.operation, plan.operands[0].type.kind, joins_->texts(),
                               values(plan.operands[0], frame),
                               right.operation == Operation::constant ? constant(right, 1)
                                                                      : values(right, frame))};
}

Values Evaluator::contains(const Plan& plan, const Frame& frame) {
    const auto given = lists(plan.operands[0], frame);
    // As for any other test of a list's items, an empty list asks nothing of the rest.
    std::vector<Cell> filled;
    for (Cell list = 0; blame_ != nullptr && list < frame.size; ++list) {
        filled.insert(filled.end(), given.offsets[list] < given.offsets[list + 1] ? 1 : 0, list);
    }
    values(plan.operands[1], frame.select(filled));
    const auto sought = without_blame(plan.operands[1], frame);

    const auto kind = plan.operands[1].type.kind;
    if (kind == Type::number || kind == Type::version) {
        const auto equal = compare_all(Operation::equal, kind, joins_->texts(), given.items,
                                       sought.gather(given.owners()));
        return given.any([&](auto /*list*/, auto item) { return equal[item]; });
    }
    return given.any(
        [&](auto list, auto item) { return same(given.items.cells[item], sought.cells[list]); });
}

Values Evaluator::one_of(const Plan& plan, const Frame& frame) {
    const auto items = values(plan.operands[0], frame);
    Values result{false, std::vector<Cell>(frame.size, no)};
    for (const Plan& choice : std::span(plan.operands).subspan(1)) {
        const auto equal = compare_all(Operation::equal, plan.operands[0].type.kind,
                                       joins_->texts(), items, values(choice, {.size = 1}));
        std::ranges::transform(result.cells, equal, result.cells.begin(), either);
    }
    return result;
}

Values Evaluator::arithmetic(const Plan& plan, const Frame& frame) {
    auto result = values(plan.operands[0], frame);
    const auto right = values(plan.operands[1], frame);
    for (std::size_t i = 0; i < frame.size; ++i) {
        result.ranges[i] = calculate(plan.operation, result.ranges[i], right.ranges[i]);
    }
    return result;
}

Values Evaluator::text_function(const Plan& plan, const Frame& frame) {
    const auto given = values(plan.operands[0], frame).cells;
    auto result = Values::of_size(plan.type.kind == Type::number, frame.size);
    Texts& texts = joins_->texts();
    RecentAnswers<std::size_t> first_with;
    for (std::size_t i = 0; i < frame.size; ++i) {
        if (given[i] == missing) {
            continue;
        }
        if (const auto first = first_with.of(given[i], [&] { return i; }); first != i) {
            result.copy(i, result, first);
            continue;
        }
        const auto text = texts[given[i]];
        const auto made = [&](const std::string& other) {
            if (other.empty()) {
                return missing;
            }
            return other == text ? given[i] : texts.intern(other);
        };
        switch (plan.operation) {
        case Operation::to_number: result.ranges[i] = Range::of(parse_number(text)); break;
        case Operation::to_boolean: result.cells[i] = parse_truth(text); break;
        case Operation::lower: result.cells[i] = made(lower(text)); break;
        case Operation::length:
            result.ranges[i] = Range::of(static_cast<double>(characters(text)));
            break;
        case Operation::extract: result.cells[i] = made(extracted(plan, text)); break;
        default:
            result.cells[i] = truth(RE2::PartialMatch({text.data(), text.size()}, *plan.pattern));
        }
    }
    return result;
}

} // namespace sanwise::rules
