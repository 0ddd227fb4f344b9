// A plugin that breaks the contract in the way that its option `fault` asks for.
#include <sanwise/generator.hpp>
#include <sanwise/source.hpp>

#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

namespace {

using namespace sanwise;

// NOLINTNEXTLINE(misc-no-recursion)
int descend(const volatile int* depth) {
    const volatile int deeper = *depth + 1;
    return deeper < 0 ? 0 : descend(&deeper) + deeper;
}

void go_wrong(const std::string& fault) {
    if (fault == "segv") {
        raise(SIGSEGV);
    } else if (fault == "abort") {
        std::abort();
    } else if (fault == "overflow") {
        const int depth = 0;
        descend(&depth);
    } else if (fault == "exit") {
        std::exit(0);
    } else if (fault == "vanish") {
        _exit(0);
    } else if (fault == "throw") {
        throw std::runtime_error("the rack fell over");
    } else if (fault == "print") {
        std::puts("debug");
    }
    while (fault == "hang") {
        pause();
    }
}

void misbehave(const Host& host) {
    const auto fault = text_option(host, "fault");
    const auto thread = text_option(host, "thread");
    if (thread == "own") {
        std::thread(go_wrong, fault).join();
    } else if (thread == "pool") {
        // The caller is slow, so that another thread, if there is one, takes a task.
        const auto caller = std::this_thread::get_id();
        parallel_for(host, 200, [&](std::size_t task) {
            if (std::this_thread::get_id() != caller || task == 199) {
                go_wrong(fault);
            }
            usleep(1000);
        });
    } else {
        go_wrong(fault);
    }
}

std::string units_of(const std::string& fault, std::string_view content) {
    static int calls = 0;
    if (fault == "counts") {
        return std::to_string(++calls);
    }
    if (fault == "pid") {
        return std::to_string(getpid());
    }
    if (fault == "strlen") {
        return std::to_string(std::strlen(content.data()));
    }
    if (fault == "needs-header") {
        return std::to_string(content.substr(5).size());
    }
    if (fault == "needs-end" && content.starts_with("RACKS")) {
        return std::to_string(content.substr(content.find("end")).size());
    }
    return fault == "mistyped" ? "many" : "42";
}

void read_racks(const Host& host, std::span<const File> files) {
    misbehave(host);
    const auto fault = text_option(host, "fault");
    if (fault == "malformed") {
        const Symbol never_interned = 4'000'000;
        const sanwise_column column{to_abi("id"), SANWISE_TEXT, &never_interned, 1};
        host.append({to_abi("rack"), 1, &column, 1, nullptr, 0});
    }
    Tables tables(host);
    tables["rack"]
        .add(files[0].at(1))
        .set("id", "r1")
        .set("units", units_of(fault, files[0].content));
    host.understood(files[0].at(1), "racks");
    if (fault != "forgets") {
        tables.commit();
    }
}

// Without the SDK's guard.
struct BareDeriver {
    static sanwise_status call(const sanwise_host* host) {
        misbehave(Host(host));
        return SANWISE_OK;
    }
    static constexpr std::string_view name = SANWISE_DERIVER;
    static constexpr sanwise_deriver functions{call};
};

void propose_then_fail(const Host& host, const Casebook& casebook) {
    casebook.propose("all", "for = 'host'\nwhen = 'true'");
    misbehave(host);
}

} // namespace

SANWISE_PLUGIN(Source<read_racks>, BareDeriver, Generator<propose_then_fail>);
