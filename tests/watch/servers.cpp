#include "tests/watch/servers.hpp"

#include "support/files.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>
#include <httplib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <cmath>
#include <csignal>

namespace sanwise::test {
namespace {

constexpr std::string_view prometheus_folder = BUILD_DIR "/prometheus/usr/bin";

} // namespace

Process::Process(const Sandbox& sandbox, const std::string& command) {
    const auto line = fmt::format("cd '{0}' && exec env -i HOME='{0}' PATH=/usr/bin {1}",
                                  sandbox.path("").string(), command);
    id_ = fork();
    if (id_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execl("/bin/sh", "sh", "-c", line.c_str(), nullptr);
        _exit(127);
    }
    if (id_ < 0) {
        throw std::runtime_error("no process can be started");
    }
}

Process::~Process() {
    stop(SIGKILL);
}

bool Process::is_running() {
    if (int status = 0; id_ != 0 && waitpid(id_, &status, WNOHANG) == id_) {
        code_ = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
        id_ = 0;
    }
    return id_ != 0;
}

int Process::stop(int signal) {
    if (is_running()) {
        kill(id_, signal);
        eventually([&] { return !is_running(); });
    }
    return code_;
}

bool eventually(const std::function<bool()>& condition) {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 90s;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(10ms);
    }
    return true;
}

std::string sanwise_command() {
    return "'" BUILD_DIR "/bin/sanwise' ";
}

std::string promtool_command() {
    return fmt::format("'{}/promtool' ", prometheus_folder);
}

std::string series(const std::string& name, double start, double step, int count,
                   const std::function<double(int)>& value) {
    std::string text;
    for (int i = 0; i < count; ++i) {
        if (const double number = value(i); !std::isnan(number)) {
            text += fmt::format("{} {} {}\n", name, number, start + i * step);
        }
    }
    return text;
}

Prometheus::Prometheus(const Sandbox& sandbox, const std::string& samples, std::string flags,
                       const std::string& web)
    : sandbox_(sandbox), flags_(std::move(flags)) {
    if (!std::filesystem::exists(prometheus_folder)) {
        throw std::runtime_error("there is no Prometheus; run scripts/fetch-prometheus " BUILD_DIR);
    }
    sandbox.write({{"samples.txt", samples + "# EOF\n"},
                   {"prometheus.yml", "scrape_configs: []\n"},
                   {"web.yml", web.empty() ? "{}" : web}});
    Process fill(sandbox, promtool_command() + "tsdb create-blocks-from openmetrics samples.txt "
                                               "data >fill.log 2>&1");
    if (fill.stop(0) != 0) {
        throw std::runtime_error(read_bytes(sandbox.path("fill.log")));
    }
    start();
}

// The first start lets the system choose a free port, and a restart takes the same.
void Prometheus::start() {
    sandbox_.write({{"server.log", ""}});
    process_ = std::make_unique<Process>(
        sandbox_,
        fmt::format("'{}/prometheus' --config.file=prometheus.yml --storage.tsdb.path=data "
                    "--storage.tsdb.retention.time=100y --web.config.file=web.yml "
                    "--web.listen-address={} {} 2>server.log",
                    prometheus_folder, address(), flags_));
    std::string log;
    const auto is_ready = [&] {
        log = read_bytes(sandbox_.path("server.log"));
        return contains(log, "Server is ready") && contains(log, "\"Listening on\"");
    };
    eventually([&] { return is_ready() || !process_->is_running(); });
    if (!is_ready()) {
        throw std::runtime_error("Prometheus did not start:\n" + log);
    }
    port_ = std::stoi(log.substr(log.find(':', log.find("\"Listening on\"")) + 1));
}

MockServer::MockServer(const std::function<Reply(std::size_t)>& answer)
    : server_(std::make_unique<httplib::Server>()), port_(server_->bind_to_any_port("127.0.0.1")) {
    const auto handle = [this, answer](const httplib::Request& asked, httplib::Response& response) {
        std::unique_lock lock(mutex_);
        const auto earlier = requests_.size();
        requests_.push_back({asked.method,
                             asked.path,
                             asked.get_header_value("Authorization"),
                             {asked.params.begin(), asked.params.end()}});
        lock.unlock();
        const Reply reply = answer(earlier);
        response.status = reply.status;
        response.headers.insert(reply.headers.begin(), reply.headers.end());
        if (reply.is_endless) {
            response.set_content_provider(
                "application/json", [body = reply.body](std::size_t, httplib::DataSink& sink) {
                    return sink.write(body.data(), body.size());
                });
        } else {
            response.set_content(reply.body, "application/json");
        }
    };
    server_->Get(".*", handle).Post(".*", handle);
    thread_ = std::thread([this] { server_->listen_after_bind(); });
    eventually([&] { return server_->is_running(); });
}

MockServer::~MockServer() {
    server_->stop();
    thread_.join();
}

std::vector<MockServer::Request> MockServer::requests() const {
    const std::lock_guard lock(mutex_);
    return requests_;
}

} // namespace sanwise::test
