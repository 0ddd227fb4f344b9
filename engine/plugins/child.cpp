#include "engine/plugins/child.hpp"

#include "support/error.hpp"

#include <sanwise/text.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

namespace sanwise::engine {
namespace {

// The child sends records, each of one of these tags, a text and a zero byte.
constexpr char step_tag = 'S';
constexpr char answer_tag = 'A';
constexpr char failure_tag = 'F';

class Pipe {
public:
    Pipe() {
        if (pipe2(ends_.data(), O_CLOEXEC) != 0) {
            throw std::system_error(errno, std::generic_category(), "no pipe can be opened");
        }
    }
    ~Pipe() {
        close(ends_[0]);
        close_sink();
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;

    [[nodiscard]] int source() const { return ends_[0]; }
    [[nodiscard]] int sink() const { return ends_[1]; }
    void close_sink() {
        if (ends_[1] >= 0) {
            close(std::exchange(ends_[1], -1));
        }
    }

    /// Keeps the end of what arrives. False once the other side has closed.
    bool receive() {
        constexpr std::size_t most_kept = std::size_t{1} << 22U;
        std::array<char, 4096> block{};
        const auto count = read(source(), block.data(), block.size());
        received.erase(0, received.size() > most_kept ? most_kept / 2 : 0);
        received.append(block.data(), count > 0 ? static_cast<std::size_t>(count) : 0);
        return count > 0;
    }

    std::string received;

private:
    std::array<int, 2> ends_{-1, -1};
};

struct Channels {
    Pipe records;
    Pipe output;
    Pipe errors;
};

[[noreturn]] void serve(const std::function<std::string(const BeginStep&)>& job,
                        const Channels& channels) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(channels.output.sink(), STDOUT_FILENO);
    dup2(channels.errors.sink(), STDERR_FILENO);
    const auto send = [&](char tag, std::string_view text) {
        dprintf(channels.records.sink(), "%c%s%c", tag, std::string(text).c_str(), 0);
    };
    try {
        send(answer_tag, job([&](std::string_view step) { send(step_tag, step); }));
    } catch (const std::exception& error) {
        send(failure_tag, error.what());
    }
    std::fflush(stdout);
    _exit(0);
}

/// False if the child fell silent.
bool listen_to(Channels& channels, std::chrono::milliseconds patience) {
    using namespace std::chrono;
    const std::array pipes{&channels.records, &channels.output, &channels.errors};
    std::array<pollfd, pipes.size()> open{};
    for (std::size_t i = 0; i < pipes.size(); ++i) {
        pipes[i]->close_sink();
        open[i] = {pipes[i]->source(), POLLIN, 0};
    }
    auto deadline = steady_clock::now() + patience;
    while (std::ranges::any_of(open, [](const pollfd& one) { return one.fd >= 0; })) {
        const auto left = ceil<milliseconds>(deadline - steady_clock::now()).count();
        if (left <= 0) {
            return false;
        }
        if (poll(open.data(), open.size(), static_cast<int>(std::min<long>(left, 60'000))) <= 0) {
            continue;
        }
        deadline = open[0].revents != 0 ? steady_clock::now() + patience : deadline;
        for (std::size_t i = 0; i < pipes.size(); ++i) {
            if (open[i].revents != 0 && !pipes[i]->receive()) {
                open[i].fd = -1;
            }
        }
    }
    return true;
}

// The executable's own account of a crash is the last thing that the child says.
std::string sudden_end(int status, std::string_view errors) {
    if (const auto account = errors.rfind(") crashed: "); account != std::string_view::npos) {
        return "it" + std::string(trim(errors.substr(account)).substr(1));
    }
    return WIFSIGNALED(status)
               ? fmt::format("it crashed: {}", strsignal(WTERMSIG(status)))
               : fmt::format("it ended the process with exit code {}", WEXITSTATUS(status));
}

} // namespace

ChildReport run_in_child(const std::function<std::string(const BeginStep&)>& job,
                         std::chrono::milliseconds patience) {
    Channels channels;
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child < 0) {
        throw std::system_error(errno, std::generic_category(), "no process can be started");
    }
    if (child == 0) {
        serve(job, channels);
    }
    const bool ended = listen_to(channels, patience);
    kill(child, SIGKILL); // one that has ended keeps its status
    int status = 0;
    waitpid(child, &status, 0);

    ChildReport report{.output = std::move(channels.output.received)};
    std::string step;
    std::string_view last = " ";
    for (const auto record : split(channels.records.received, {"\0", 1})) {
        last = record;
        step = record[0] == step_tag ? record.substr(1) : step;
    }
    if (last[0] == answer_tag) {
        report.answer = last.substr(1);
        return report;
    }
    if (last[0] == failure_tag) {
        report.failure = last.substr(1);
    } else if (ended) {
        report.failure = sudden_end(status, channels.errors.received);
    } else {
        report.failure = fmt::format("it hangs: no answer within {} s, which --timeout can raise",
                                     std::chrono::duration<double>(patience).count());
    }
    report.failure.insert(0, step.empty() ? "" : step + ": ");
    return report;
}

} // namespace sanwise::engine
