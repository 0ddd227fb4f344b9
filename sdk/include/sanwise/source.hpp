// All that a source of tables needs.
//
//     void read_racks(const sanwise::Host& host, std::span<const sanwise::File> files) {
//         sanwise::Tables tables(host);
//         for (const sanwise::File& file : files) {
//             for (const auto& [text, place] : sanwise::lines(file)) {
//                 tables["rack"].add(place).set("id", text);
//             }
//             host.understood(file.at(1), "a rack list");
//         }
//         tables.commit();
//     }
//     SANWISE_PLUGIN(sanwise::Source<read_racks>);
#pragma once

#include <sanwise/lines.hpp>
#include <sanwise/services.hpp>
#include <sanwise/tables.hpp>
#include <sanwise/wwn.hpp>
