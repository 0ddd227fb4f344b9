#include "kernel/threads.hpp"

#include "kernel/running.hpp"
#include "support/literals.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cstdlib>
#include <exception>
#include <vector>

namespace sanwise {
namespace {

int thread_count() {
    const char* given = std::getenv("SANWISE_THREADS");
    const double limit = given == nullptr ? 0 : parse_number(given);
    const int cores = tbb::info::default_concurrency();
    return limit >= 1 && limit < cores ? static_cast<int>(limit) : cores;
}

} // namespace

void run_parallel(std::size_t count, const std::function<void(std::size_t)>& task) {
    if (count == 1) {
        task(0);
    } else if (count > 1) {
        static tbb::task_arena arena(thread_count());
        std::vector<std::exception_ptr> errors(count);
        const auto guarded_task = [&, plugin = Running::plugin()](std::size_t i) {
            const Running on_behalf(plugin);
            try {
                task(i);
            } catch (...) {
                errors[i] = std::current_exception();
            }
        };
        arena.execute([&] { tbb::parallel_for(std::size_t{0}, count, guarded_task); });
        for (const auto& error : errors) {
            if (error) {
                std::rethrow_exception(error);
            }
        }
    }
}

} // namespace sanwise
