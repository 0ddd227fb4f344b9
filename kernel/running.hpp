// Which plugin each thread is in, so that a crash can be laid at its door.
#pragma once

#include <utility>

namespace sanwise {

struct Manifest;

/// While it lives, this thread works for the plugin, or for none.
class Running {
public:
    explicit Running(const Manifest* plugin) : outer_(std::exchange(current, plugin)) {}
    ~Running() { current = outer_; }
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;

    /// Safe in a signal handler.
    static const Manifest* plugin() { return current; }

private:
    static inline thread_local const Manifest* current = nullptr;
    const Manifest* outer_;
};

} // namespace sanwise
