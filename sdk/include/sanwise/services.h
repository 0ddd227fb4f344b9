/* Further services of the host: threads, progress, options and other plugins. plugin.h has the
 * rules on memory, threads and errors; C++ authors use services.hpp. */
#ifndef SANWISE_SERVICES_H
#define SANWISE_SERVICES_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this header is C. */
#include <sanwise/plugin.h>

#define SANWISE_THREADS "threads/1"
typedef struct sanwise_threads {
    /* Runs task(argument, 0) to task(argument, count - 1), in any order and on any thread, and
     * returns when all are done. A task may use this service, and one task at a time may use the
     * symbols service. It may use no other. */
    void (*run)(const sanwise_host* host, size_t count, void (*task)(void* argument, size_t index),
                void* argument);
} sanwise_threads;

#define SANWISE_PROGRESS "progress/1"
typedef struct sanwise_progress {
    void (*report)(const sanwise_host* host, sanwise_text activity, size_t done, size_t total);
} sanwise_progress;

#define SANWISE_OPTIONS "options/1"
typedef struct sanwise_options {
    /* The value of an option that the manifest declares: the given one, else its default. The text
     * lives as long as the host. A boolean's number is 0 or 1. */
    sanwise_status (*get)(const sanwise_host* host, sanwise_text name, sanwise_text* text,
                          double* number);
} sanwise_options;

/* Which plugin to call, and how. */
typedef struct sanwise_callee {
    sanwise_text name;           /* empty for the default of its kind */
    const char* interface;       /* such as "classifier/1", which begins with the kind */
    const sanwise_text* options; /* each NAME=VALUE */
    size_t option_count;
} sanwise_callee;

#define SANWISE_PLUGINS "plugins/1"
typedef struct sanwise_plugins {
    /* Loads the callee and runs `use` with its table of functions and the host to pass to them.
     * That host has the callee's options and the caller's tables, and lives until `use` returns. */
    sanwise_status (*call)(const sanwise_host* host, const sanwise_callee* callee,
                           sanwise_status (*use)(const sanwise_host* callee_host,
                                                 const void* functions, void* argument),
                           void* argument);
} sanwise_plugins;

/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
