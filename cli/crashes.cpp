#include "cli/crashes.hpp"

#include "cli/arguments.hpp"
#include "kernel/running.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace sanwise::cli {
namespace {

struct FatalSignal {
    int number;
    std::string_view meaning;
    struct sigaction previous {};
};

std::array<FatalSignal, 6> fatal_signals{{{SIGSEGV, "a bad address or a stack overflow (SIGSEGV)"},
                                          {SIGBUS, "a bad address or a cut-off file (SIGBUS)"},
                                          {SIGFPE, "a division by zero (SIGFPE)"},
                                          {SIGILL, "an illegal instruction (SIGILL)"},
                                          {SIGTRAP, "a trap (SIGTRAP)"},
                                          {SIGABRT, "it aborted (SIGABRT)"}}};
std::terminate_handler previous_terminate = nullptr;
pid_t first_process = 0;

[[noreturn]] void end_process(int status) {
    while (true) {
        syscall(SYS_exit_group, status);
    }
}

// The heap may be corrupt, so this neither allocates nor cleans up. A transaction that is open on
// the knowledge base is rolled back by whoever opens it next.
void end_if_in_plugin(std::string_view cause, std::string_view detail = {}) {
    const Manifest* plugin = Running::plugin();
    if (plugin == nullptr) {
        return;
    }
    static std::atomic_flag is_reported;
    while (is_reported.test_and_set()) {
        pause();
    }
    for (const auto part : std::initializer_list<std::string_view>{
             "sanwise: error: plugin `", plugin->name, "` (", plugin->library.native(),
             ") crashed: ", cause, detail, "\n"}) {
        if (write(STDERR_FILENO, part.data(), part.size()) < 0) {
            break;
        }
    }
    end_process(no_verdict);
}

// A process that a plugin forks may end as it likes.
void on_exit_call() {
    if (getpid() == first_process) {
        end_if_in_plugin("it called exit");
    }
}

void on_fatal_signal(int number) {
    for (const FatalSignal& signal : fatal_signals) {
        if (signal.number == number) {
            end_if_in_plugin(signal.meaning);
            sigaction(number, &signal.previous, nullptr);
            raise(number);
        }
    }
}

void on_terminate() {
    try {
        if (const auto thrown = std::current_exception()) {
            std::rethrow_exception(thrown);
        }
    } catch (const std::exception& error) {
        end_if_in_plugin("nothing caught its exception: ", error.what());
    } catch (...) {
        end_if_in_plugin("nothing caught its exception");
    }
    previous_terminate();
}

/// Where a thread handles the overflow of its own stack.
class SpareStack {
public:
    SpareStack() {
        stack_t spare{};
        if (sigaltstack(nullptr, &spare) == 0 && spare.ss_flags == SS_DISABLE) {
            memory_ = std::make_unique_for_overwrite<Memory>();
            spare = {.ss_sp = memory_.get(), .ss_flags = 0, .ss_size = sizeof(Memory)};
            sigaltstack(&spare, nullptr);
        }
    }
    ~SpareStack() {
        if (const stack_t none{.ss_flags = SS_DISABLE}; memory_) {
            sigaltstack(&none, nullptr);
        }
    }
    SpareStack(const SpareStack&) = delete;
    SpareStack& operator=(const SpareStack&) = delete;

private:
    using Memory = std::array<char, std::size_t{64} << 10U>;
    std::unique_ptr<Memory> memory_;
};

struct ThreadStart {
    void* (*routine)(void*);
    void* argument;
    const Manifest* plugin;
};

void* start_guarded_thread(void* given) {
    const std::unique_ptr<ThreadStart> start(static_cast<ThreadStart*>(given));
    const SpareStack stack;
    const Running on_behalf(start->plugin);
    return start->routine(start->argument);
}

} // namespace

void report_plugin_crashes() {
    static const SpareStack stack;
    struct sigaction action {};
    action.sa_handler = on_fatal_signal;
    action.sa_flags = SA_ONSTACK;
    for (FatalSignal& signal : fatal_signals) {
        sigaction(signal.number, &action, &signal.previous);
    }
    previous_terminate = std::set_terminate(on_terminate);
    // Otherwise `exit(0)` in a plugin would pass for a clean check.
    first_process = getpid();
    std::atexit(on_exit_call);
    std::at_quick_exit(on_exit_call);
}

} // namespace sanwise::cli

// A new thread inherits neither a spare stack nor the plugin that it works for, and libraries start
// threads of their own. The loader finds this definition before the C library's.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" SANWISE_EXPORT int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                             void* (*routine)(void*), void* argument) noexcept {
    using namespace sanwise;
    static const auto create =
        reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
    auto* start = new (std::nothrow) cli::ThreadStart{routine, argument, Running::plugin()};
    const int error =
        start == nullptr ? EAGAIN : create(thread, attributes, cli::start_guarded_thread, start);
    if (error != 0) {
        delete start;
    }
    return error;
}

// These two run no handler, so they are replaced in the same way.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" SANWISE_EXPORT void _exit(int status) {
    sanwise::cli::on_exit_call();
    sanwise::cli::end_process(status);
}

extern "C" SANWISE_EXPORT void _Exit(int status) noexcept {
    _exit(status);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
