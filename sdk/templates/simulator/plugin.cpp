// Applies scripts like script.txt to a copy of the snapshot, which Sanwise compares with the first.
#include <sanwise/draft.hpp>
#include <sanwise/lines.hpp>
#include <sanwise/wwn.hpp>

namespace {

struct Ports : sanwise::Draft {
    explicit Ports(const sanwise::Host& host) : Draft(host, "port") {}
    Texts wwpn{*this, "wwpn"};
    Flags logged_in{*this, "logged_in"};
};

struct Doubts : sanwise::Draft {
    explicit Doubts(const sanwise::Host& host) : Draft(host, "change_doubt") {}
    Texts reason{*this, "reason"};
};

bool unplug(Ports& ports, sanwise::Symbol wwpn) {
    bool found = false;
    for (sanwise::Row row = 0; row < ports.size(); ++row) {
        if (wwpn != sanwise::missing && ports.wwpn[row] == wwpn) {
            ports.logged_in.set(row, sanwise::no);
            found = true;
        }
    }
    return found;
}

void simulate(const sanwise::Host& host, std::span<const sanwise::File> scripts) {
    Ports ports(host);
    Doubts doubts(host);
    for (const sanwise::File& script : scripts) {
        for (const auto& [text, place] : sanwise::lines(script)) {
            const auto words = sanwise::split(text);
            // A line that is not simulated must keep the verdict from being "safe".
            if (words.size() != 2 || words[0] != "unplug" ||
                !unplug(ports, host.intern(sanwise::wwn(words[1])))) {
                doubts.reason.set(doubts.add(place),
                                  host.intern("expected `unplug` and the WWPN of a known port"));
            }
        }
    }
    ports.commit();
    doubts.commit();
}

} // namespace

SANWISE_PLUGIN(sanwise::Simulator<simulate>);
