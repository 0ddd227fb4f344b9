// HTTP to the one server that the user named: credentials, limits and retries.
#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace sanwise::prometheus {

inline constexpr const char* token_variable = "SANWISE_PROMETHEUS_TOKEN";

/// A failure that may pass by itself. Any other is a BadRequest.
struct Unavailable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Endpoint {
    std::string url;   // without credentials
    std::string login; // USER:PASSWORD, percent-encoded
    std::string token;
    std::string ca_file;
    bool allow_clear_text = false;
    double timeout = 0; // seconds
    std::size_t retries = 0;
};

struct Answer {
    long status = 0;
    std::string body;
};

class Connection {
public:
    using Form = std::vector<std::pair<std::string, std::string>>;

    explicit Connection(Endpoint endpoint);

    /// Asks again while the failure is one that may pass, and returns the last answer.
    Answer ask(const Form& form);

    /// For the server's words, which may repeat what it was sent.
    [[nodiscard]] std::string without_secret(std::string text) const;

private:
    void set_credentials();
    void set_request(const Form& form);
    [[noreturn]] void refuse(CURLcode code) const;
    [[noreturn]] void refuse_redirect() const;

    Endpoint endpoint_;
    std::string secret_;
    std::array<char, CURL_ERROR_SIZE> reason_{};
    std::unique_ptr<CURL, void (*)(CURL*)> curl_{curl_easy_init(), curl_easy_cleanup};
};

/// Overloaded, restarting, or behind a proxy that cannot reach it.
bool may_pass(long status);

} // namespace sanwise::prometheus
