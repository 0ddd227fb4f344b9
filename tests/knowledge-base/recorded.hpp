// Incidents that a test records, as a user does.
#pragma once

#include "tests/harness.hpp"

#include <fmt/core.h>

namespace sanwise::test {

struct Trouble {
    std::string cause;
    std::string metric; // the one that rises
    int day = 1;        // of March 2024
    int minutes = 10;
    std::string options;
};

inline Outcome record_trouble(const Sandbox& sandbox, const Trouble& trouble) {
    constexpr int first_failed = 20;
    auto table = fmt::format("time,{},calm/iops\n", trouble.metric);
    for (int row = 0; row < first_failed + trouble.minutes; ++row) {
        table += fmt::format("2024-03-{:02} 10:{:02},{},{}\n", trouble.day, row,
                             (row < first_failed ? 10 : 90) + row * 7 % 3, 500 + row * 5 % 7);
    }
    sandbox.write({{"m.csv", table}});
    return sandbox.run(fmt::format("record m.csv --failure '2024-03-{:02} 10:20..' --cause '{}' {}",
                                   trouble.day, trouble.cause, trouble.options));
}

inline void record_troubles(const Sandbox& sandbox, const std::vector<Trouble>& troubles) {
    for (const Trouble& trouble : troubles) {
        const auto outcome = record_trouble(sandbox, trouble);
        ASSERT_EQ(outcome.code, 0) << outcome.err;
    }
}

/// The rows of an answer, each ended by `;`.
inline std::string answer_to(const Sandbox& sandbox, const std::string& sql,
                             const std::string& options = "") {
    const auto outcome = sandbox.run(fmt::format("kb sql \"{}\" --format csv {}", sql, options));
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    auto rows = outcome.out.substr(outcome.out.find('\n') + 1);
    return rows.empty() ? rows : replaced(rows, "\r\n", ";");
}

inline constexpr const char* usual_base = ".local/share/sanwise/knowledge.db";

} // namespace sanwise::test
