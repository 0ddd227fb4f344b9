// Headless Chromium, driven over a pipe by the DevTools protocol.
#pragma once

#include "tests/harness.hpp"

#include <simdjson.h>

namespace sanwise::test {

/// Finds `chromium` on the PATH. A call that fails or gets no answer throws.
class Browser {
public:
    Browser();
    ~Browser();
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;

    /// Saves the page as a file, and waits until that has loaded.
    void open(const std::string& html);
    /// The expression's value as text.
    std::string evaluate(const std::string& expression);
    /// The text of each element that matches and can be seen, with single spaces.
    Texts seen(const std::string& selector);
    /// A printable character, or "Tab", "Enter" or "Escape".
    void press(const std::string& key);
    void type(const std::string& text);
    /// A method of the protocol, with the members of its parameters. The result lasts until the
    /// next.
    simdjson::dom::element call(std::string_view method, const std::string& parameters = "");

    /// Whatever reached the console, uncaught exceptions, dialogs, and requests besides the page's.
    Texts complaints;

private:
    simdjson::dom::element receive();

    Sandbox folder_;
    int pipe_ = -1;
    pid_t process_ = 0;
    int calls_ = 0;
    bool loaded_ = false;
    std::string url_;
    std::string session_;
    std::string received_;
    simdjson::dom::parser parser_;
};

} // namespace sanwise::test
