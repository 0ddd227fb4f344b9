// Servers on the loopback address: Debian's Prometheus, and a mock for what it cannot be made to
// do.
#pragma once

#include "tests/harness.hpp"

#include <sys/types.h>

#include <mutex>
#include <thread>

namespace httplib {
class Server;
}

namespace sanwise::test {

/// A shell command that runs in the sandbox beside the test, and dies with it at the latest.
class Process {
public:
    Process(const Sandbox& sandbox, const std::string& command);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    /// Sends the signal, unless it is 0, and returns the exit code; -1 if a signal ended it.
    int stop(int signal);
    [[nodiscard]] bool is_running();

private:
    pid_t id_;
    int code_ = -1;
};

/// Whether the condition came true within a generous time.
bool eventually(const std::function<bool()>& condition);

std::string sanwise_command();
std::string promtool_command();

/// Lines for `Prometheus`: the value at each of `count` times. A NaN is left out.
std::string series(const std::string& name, double start, double step, int count,
                   const std::function<double(int)>& value);

/// It has the samples that it is given, and scrapes nothing.
class Prometheus {
public:
    /// `web` is the text of its web configuration, for TLS and logins.
    Prometheus(const Sandbox& sandbox, const std::string& samples, std::string flags = "",
               const std::string& web = "");

    void start();
    void stop() { process_.reset(); }
    [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
    [[nodiscard]] std::string url() const { return "http://" + address(); }

private:
    const Sandbox& sandbox_;
    std::string flags_;
    int port_ = 0;
    std::unique_ptr<Process> process_;
};

class MockServer {
public:
    struct Request {
        std::string method;
        std::string path;
        std::string authorization;
        std::map<std::string, std::string> form;
    };
    struct Reply {
        int status = 200;
        std::string body;
        std::map<std::string, std::string> headers;
        bool is_endless = false; // the body repeats for as long as it is read
    };

    /// `answer` is told how many requests came before.
    explicit MockServer(const std::function<Reply(std::size_t)>& answer);
    ~MockServer();

    [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
    [[nodiscard]] std::string url() const { return "http://" + address(); }
    [[nodiscard]] std::vector<Request> requests() const;

private:
    std::unique_ptr<httplib::Server> server_;
    int port_;
    std::thread thread_;
    mutable std::mutex mutex_;
    std::vector<Request> requests_;
};

} // namespace sanwise::test
