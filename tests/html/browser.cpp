#include "tests/html/browser.hpp"

#include <sanwise/text.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace sanwise::test {
namespace {

pid_t start_chromium(int pipe, const std::filesystem::path& profile) {
    Texts words{"chromium",
                "--headless",
                "--remote-debugging-pipe",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1200,900",
                "--user-data-dir=" + profile.string()};
    if (geteuid() == 0) {
        words.emplace_back("--no-sandbox"); // it refuses to start as root otherwise
    }
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

    // Chromium reads descriptor 3 and writes 4.
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, pipe, 3);
    posix_spawn_file_actions_adddup2(&actions, pipe, 4);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t process = 0;
    const int error =
        posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), "chromium cannot be started");
    }
    return process;
}

} // namespace

Browser::Browser() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "socketpair");
    }
    pipe_ = ends[0];
    const timeval patience{120, 0};
    setsockopt(pipe_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    process_ = start_chromium(ends[1], folder_.path("profile"));
    close(ends[1]);

    const std::string_view target =
        call("Target.createTarget", R"("url":"about:blank")")["targetId"];
    session_ = std::string_view(
        call("Target.attachToTarget",
             fmt::format(R"("targetId":"{}","flatten":true)", target))["sessionId"]);
    for (const auto* domain : {"Page.enable", "Runtime.enable", "Log.enable", "Network.enable"}) {
        call(domain);
    }
}

Browser::~Browser() {
    close(pipe_); // which makes it quit
    waitpid(process_, nullptr, 0);
}

simdjson::dom::element Browser::receive() {
    while (received_.find('\0') == std::string::npos) {
        std::array<char, 1U << 16U> buffer{};
        const auto count = read(pipe_, buffer.data(), buffer.size());
        if (count <= 0) {
            kill(process_, SIGKILL);
            throw std::runtime_error("chromium does not answer");
        }
        received_.append(buffer.data(), static_cast<std::size_t>(count));
    }
    const std::string text = received_.substr(0, received_.find('\0'));
    received_.erase(0, text.size() + 1);
    const simdjson::dom::element message = parser_.parse(text);
    const auto event =
        message["method"].error() == simdjson::SUCCESS ? std::string_view(message["method"]) : "";
    loaded_ = loaded_ || event == "Page.loadEventFired";
    if (is_one_of(event, {"Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown",
                          "Page.javascriptDialogOpening"}) ||
        (event == "Network.requestWillBeSent" &&
         !is_one_of(std::string_view(message["params"]["request"]["url"]), {url_, "data:,"}))) {
        complaints.push_back(text);
    }
    return message;
}

simdjson::dom::element Browser::call(std::string_view method, const std::string& parameters) {
    const auto request =
        fmt::format(R"({{"id":{},"method":"{}","params":{{{}}}{}}})", ++calls_, method, parameters,
                    session_.empty() ? "" : fmt::format(R"(,"sessionId":"{}")", session_));
    send(pipe_, request.c_str(), request.size() + 1, MSG_NOSIGNAL);
    auto message = receive();
    while (message["id"].error() != simdjson::SUCCESS) {
        message = receive();
    }
    if (message["error"].error() == simdjson::SUCCESS ||
        message["result"]["exceptionDetails"].error() == simdjson::SUCCESS) {
        throw std::runtime_error(request + " gave " + simdjson::minify(message));
    }
    return message["result"];
}

void Browser::open(const std::string& html) {
    const auto name = fmt::format("page-{}.html", calls_);
    folder_.write({{name, html}});
    url_ = "file://" + folder_.path(name).string();
    loaded_ = false;
    call("Page.navigate", fmt::format(R"("url":{:?})", url_));
    while (!loaded_) {
        receive();
    }
}

std::string Browser::evaluate(const std::string& expression) {
    return std::string(std::string_view(
        call("Runtime.evaluate", fmt::format(R"("expression":{:?})",
                                             "String(" + expression + ")"))["result"]["value"]));
}

Texts Browser::seen(const std::string& selector) {
    const auto text = evaluate(fmt::format(
        R"([...document.querySelectorAll({:?})].filter(e => e.checkVisibility()).map(e => (e.innerText ?? e.textContent).replace(/\s+/g, " ").trim() || "-").join("\n"))",
        selector));
    const auto lines = split(text, "\n");
    return {lines.begin(), lines.end()};
}

void Browser::press(const std::string& key) {
    static const std::map<std::string, int> codes{
        {"Tab", '\t'}, {"Enter", '\r'}, {"Escape", 27}, {" ", ' '}};
    const std::string text = key == "Enter" ? "\r" : (key.size() == 1 ? key : "");
    for (const auto* event : {"keyDown", "keyUp"}) {
        call("Input.dispatchKeyEvent",
             fmt::format(R"("type":"{}","key":{:?},"text":{:?},"windowsVirtualKeyCode":{})", event,
                         key, text, codes.contains(key) ? codes.at(key) : 0));
    }
}

void Browser::type(const std::string& text) {
    call("Input.insertText", fmt::format(R"("text":{:?})", text));
}

} // namespace sanwise::test
