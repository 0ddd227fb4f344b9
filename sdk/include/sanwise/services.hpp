// Threads, progress, options and other plugins, for C++.
#pragma once

#include <sanwise/plugin.hpp>
#include <sanwise/services.h>

#include <algorithm>
#include <exception>
#include <mutex>

namespace sanwise {

/// A plugin to call.
struct Method {
    std::string name;                 // empty for the default of its kind
    std::vector<std::string> options; // each NAME=VALUE
};

namespace detail {

inline void expect(bool condition, const char* otherwise) {
    if (!condition) {
        throw std::runtime_error(otherwise);
    }
}

template <class T>
void hand_over(const std::vector<T>& result, T* place, std::size_t count) {
    expect(result.size() == count, "its result has the wrong size");
    std::copy(result.begin(), result.end(), place);
}

template <class T>
std::span<const T> optional_span(const T* items, std::size_t count) {
    return {items, items == nullptr ? 0 : count};
}

template <class Range>
auto* data_or_null(Range& range) {
    return range.empty() ? nullptr : range.data();
}

template <class Texts>
std::vector<sanwise_text> to_abi_texts(const Texts& texts) {
    std::vector<sanwise_text> converted(texts.size());
    std::transform(texts.begin(), texts.end(), converted.begin(), to_abi);
    return converted;
}

inline std::pair<std::string_view, double> option(const Host& host, std::string_view name) {
    sanwise_text text{};
    double number = 0;
    Host::check(host.service<sanwise_options>(SANWISE_OPTIONS)
                    ->get(host.raw(), to_abi(name), &text, &number));
    return {from_abi(text), number};
}

} // namespace detail

/// Runs `task(0)` to `task(count - 1)` on the host's threads. Of the host, a task may use only
/// this and, one task at a time, symbols. If tasks throw, the exception of the first one in order
/// is thrown again.
template <class Task>
void parallel_for(const Host& host, std::size_t count, const Task& task) {
    std::mutex mutex;
    std::exception_ptr failure;
    std::size_t failed_at = count;
    auto guarded_task = [&](std::size_t index) noexcept {
        try {
            task(index);
        } catch (...) {
            const std::lock_guard lock(mutex);
            if (index < failed_at) {
                failed_at = index;
                failure = std::current_exception();
            }
        }
    };
    const auto run = [](void* argument, std::size_t index) {
        (*static_cast<decltype(guarded_task)*>(argument))(index);
    };
    host.service<sanwise_threads>(SANWISE_THREADS)->run(host.raw(), count, run, &guarded_task);
    if (failure) {
        std::rethrow_exception(failure);
    }
}

/// Runs `task(begin, end)` over blocks of `block_size` of `count` items. The blocks do not depend
/// on the number of threads, so sums made by block and then added in order do not either.
template <class Task>
void parallel_blocks(const Host& host, std::size_t count, std::size_t block_size,
                     const Task& task) {
    parallel_for(host, (count + block_size - 1) / block_size, [&](std::size_t block) {
        task(block * block_size, std::min(count, (block + 1) * block_size));
    });
}

inline void report_progress(const Host& host, std::string_view activity, std::size_t done,
                            std::size_t total) {
    host.service<sanwise_progress>(SANWISE_PROGRESS)
        ->report(host.raw(), to_abi(activity), done, total);
}

inline std::string text_option(const Host& host, std::string_view name) {
    return std::string(detail::option(host, name).first);
}

inline double number_option(const Host& host, std::string_view name) {
    return detail::option(host, name).second;
}

/// For an option whose default is a whole number, which the host keeps from being negative.
inline std::size_t count_option(const Host& host, std::string_view name) {
    return static_cast<std::size_t>(number_option(host, name));
}

inline bool flag_option(const Host& host, std::string_view name) {
    return number_option(host, name) != 0;
}

struct CalleeFailure : HostFailure {
    explicit CalleeFailure(sanwise_status returned) : status(returned) {}
    sanwise_status status;
};

inline void check_callee(sanwise_status status) {
    if (status != SANWISE_OK) {
        throw CalleeFailure(status);
    }
}

/// Runs `use(const Functions&, const sanwise_host*)`, which calls into the other plugin and passes
/// its status to `check_callee`. What `use` throws is reported as that plugin's failure.
template <class Functions, class Use>
void call_plugin(const Host& host, const Method& method, const char* interface, Use use) {
    const auto options = detail::to_abi_texts(method.options);
    const sanwise_callee callee{to_abi(method.name), interface, options.data(), options.size()};
    const auto run = [](const sanwise_host* inner, const void* functions, void* argument) {
        sanwise_status returned = SANWISE_OK;
        const auto status = detail::guarded(inner, [&](const Host& /*host*/) {
            try {
                (*static_cast<Use*>(argument))(*static_cast<const Functions*>(functions), inner);
            } catch (const CalleeFailure& failure) {
                returned = failure.status;
            }
        });
        return status == SANWISE_OK ? returned : status;
    };
    Host::check(
        host.service<sanwise_plugins>(SANWISE_PLUGINS)->call(host.raw(), &callee, run, &use));
}

} // namespace sanwise
