// Adds a column to the `host` table. A deriver supplies facts; rules.toml judges them.
#include <sanwise/draft.hpp>
#include <sanwise/services.hpp>

namespace {

struct Hosts : sanwise::Draft {
    explicit Hosts(const sanwise::Host& host) : Draft(host, "host") {}
    Texts id{*this, "id"};
    Texts room{*this, "@TABLE@_room"};
};

void derive_rooms(const sanwise::Host& host) {
    const std::string separator = sanwise::text_option(host, "separator");
    Hosts hosts(host);
    for (sanwise::Row row = 0; row < hosts.size(); ++row) {
        const std::string_view name = host.text(hosts.id[row]);
        // Otherwise the cell stays empty, and rules treat the room as unknown.
        if (const auto end = name.find(separator); end != std::string_view::npos) {
            hosts.room.fill(row, host.intern(name.substr(0, end)));
        }
    }
    hosts.commit();
}

} // namespace

SANWISE_PLUGIN(sanwise::Deriver<derive_rooms>);
