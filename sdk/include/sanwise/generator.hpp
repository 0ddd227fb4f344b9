// Turns a C++ function into a generator. generator.h says what each value means.
//
//     void generate(const sanwise::Host& host, const sanwise::Casebook& casebook);
//     SANWISE_PLUGIN(sanwise::Generator<generate>);
#pragma once

#include <sanwise/controls.hpp>
#include <sanwise/generator.h>
#include <sanwise/services.hpp>

namespace sanwise {

struct Answer {
    std::vector<Row> starts;
    std::vector<std::uint32_t> offsets; // empty unless it holds lists
    std::vector<Cell> cells;
    std::vector<double> numbers;
    std::vector<std::uint8_t> open;

    [[nodiscard]] Row rows() const { return static_cast<Row>(open.size()); }

    /// The rows that a row's list or reference gives.
    std::span<const Row> operator[](Row row) const {
        if (offsets.empty()) {
            return {&cells[row], cells[row] == missing ? 0U : 1U};
        }
        return {cells.data() + offsets[row], cells.data() + offsets[row + 1]};
    }

    bool operator==(const Answer&) const = default;
};

class Casebook {
public:
    explicit Casebook(const sanwise_casebook* raw) : raw_(raw) {}

    [[nodiscard]] std::span<const sanwise_entity_type> types() const {
        return {raw_->types, raw_->type_count};
    }
    [[nodiscard]] std::span<const sanwise_member> members(std::uint32_t type) const {
        return {types()[type].members, types()[type].member_count};
    }
    [[nodiscard]] std::uint32_t affected() const { return raw_->affected; }
    [[nodiscard]] std::span<const sanwise_report> reports() const {
        return {raw_->reports, raw_->report_count};
    }

    [[nodiscard]] Answer evaluate(std::uint32_t type, std::string_view expression,
                                  std::span<const std::uint32_t> snapshots) const {
        sanwise_answer raw{};
        Host::check(raw_->evaluate(raw_, type, to_abi(expression), snapshots.data(),
                                   snapshots.size(), &raw));
        const auto copy = []<class T>(const T* items, std::size_t count) {
            return items == nullptr ? std::vector<T>() : std::vector<T>(items, items + count);
        };
        return {copy(raw.starts, snapshots.size() + 1), copy(raw.offsets, raw.rows + 1),
                copy(raw.cells, raw.offsets == nullptr ? raw.rows : raw.offsets[raw.rows]),
                copy(raw.numbers, raw.rows), copy(raw.open, raw.rows)};
    }

    void propose(std::string_view name, std::string_view keys) const {
        Host::check(raw_->propose(raw_, to_abi(name), to_abi(keys)));
    }

    void remark(std::string_view sentence) const {
        Host::check(raw_->remark(raw_, to_abi(sentence)));
    }

private:
    const sanwise_casebook* raw_;
};

template <auto generate>
struct Generator {
    static_assert(std::is_invocable_v<decltype(generate), const Host&, const Casebook&>,
                  "a generator is void(const sanwise::Host&, const sanwise::Casebook&)");

    static sanwise_status call(const sanwise_host* raw, const sanwise_casebook* casebook) noexcept {
        return detail::guarded(raw, [&](const Host& host) { generate(host, Casebook(casebook)); });
    }

    static constexpr std::string_view name = SANWISE_GENERATOR;
    static constexpr sanwise_generator functions{call};
};

/// The text as a TOML string.
inline std::string toml_string(std::string_view text) {
    const auto is_control = [](char c) { return (c >= 0 && c < ' ') || c == '\x7f'; };
    if (text.find_first_of("\"\\") != std::string_view::npos &&
        text.find('\'') == std::string_view::npos && std::ranges::none_of(text, is_control) &&
        find_high_control(text) == std::string_view::npos) {
        return "'" + std::string(text) + "'";
    }
    constexpr std::string_view digits = "0123456789abcdef";
    std::string quoted = "\"";
    for (const char c : text) {
        if (is_control(c)) {
            quoted.append("\\u00").append(1, digits[c / 16]).append(1, digits[c % 16]);
        } else {
            quoted.append(c == '"' || c == '\\' ? "\\" : "").append(1, c);
        }
    }
    return escape_high_controls(quoted) + "\"";
}

} // namespace sanwise
