// The user's own SQL, which can only read.
#pragma once

#include "knowledge-base/knowledge_base.hpp"

namespace sanwise::kb {

struct Answer {
    struct Cell {
        enum Kind : std::uint8_t { null, number, text };

        Kind kind = null;
        std::string value; // a blob's bytes in hexadecimal
    };

    std::vector<std::string> columns;
    std::vector<std::vector<Cell>> rows;
};

/// Runs one statement. One that could write to any file, or that passes a limit on time or size, is
/// an Error. The connection is good for nothing else afterwards, so it is taken.
Answer query(KnowledgeBase base, const std::string& sql);

} // namespace sanwise::kb
