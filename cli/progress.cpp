#include "cli/progress.hpp"

#include "cli/output.hpp"
#include "cli/terminal.hpp"

#include <fmt/core.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace sanwise::cli {
namespace {

using namespace std::chrono_literals;

// It has a thread of its own, since most work cannot say how far it is.
class ProgressLine {
public:
    void begin(std::string_view command) {
        painter_ = std::jthread(
            [this, name = std::string(command)](const std::stop_token& end) { paint(name, end); });
    }

    void set(std::string activity) {
        const std::scoped_lock lock(mutex_);
        activity_ = std::move(activity);
    }

    void end() { painter_ = {}; }

private:
    void paint(const std::string& command, const std::stop_token& end) {
        const auto start = std::chrono::steady_clock::now();
        std::condition_variable_any woken;
        std::unique_lock lock(mutex_);
        bool shown = false;
        while (!woken.wait_for(lock, end, shown ? 200ms : 500ms,
                               [&] { return end.stop_requested(); })) {
            const auto seconds = (std::chrono::steady_clock::now() - start) / 1.0s;
            std::fputs(
                fmt::format("{}sanwise {}: {} ({:.1f} s)", erase, command, activity_, seconds)
                    .c_str(),
                stderr);
            shown = true;
        }
        std::fputs(shown ? erase : "", stderr);
    }

    static constexpr const char* erase = "\r\033[K";

    std::mutex mutex_;
    std::string activity_ = "working";
    std::jthread painter_;
};

ProgressLine& progress_line() {
    static ProgressLine line;
    return line;
}

} // namespace

void begin_progress(std::string_view command) {
    if (is_terminal(stderr)) {
        progress_line().begin(command);
    }
}

void show_progress(std::string_view activity, std::size_t done, std::size_t total) {
    progress_line().set(
        printable(activity) +
        (total == 0 ? "" : fmt::format(", {}%", 100 * std::min(done, total) / total)));
}

void end_progress() {
    progress_line().end();
}

} // namespace sanwise::cli
