/* The contract between Sanwise and a plugin. C++ authors use plugin.hpp, which sits on top.
 *
 * A plugin exports one symbol, `sanwise_plugin_entry`. Everything else, on either side, is a table
 * of functions asked for by a name with a revision; NULL means "not supported". A table only ever
 * grows at its end.
 *
 * Memory: nobody frees what the other side allocated. Arguments are borrowed for the length of the
 * call unless a comment says otherwise.
 * Threads: call the host only from the thread on which it called the plugin; services.h has
 * the exceptions.
 * Errors: no exception or longjmp may cross this boundary. */
#ifndef SANWISE_PLUGIN_H
#define SANWISE_PLUGIN_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this header is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SANWISE_ABI 1U
#define SANWISE_EXPORT __attribute__((visibility("default")))

/* An empty text, boolean or reference cell. An empty number is NaN. */
#define SANWISE_MISSING UINT32_MAX

/* Whoever does not return SANWISE_OK has recorded the reason with sanwise_host.fail. */
typedef enum sanwise_status {
    SANWISE_OK = 0,
    SANWISE_FAILED = 1,
    SANWISE_BAD_REQUEST = 2 /* the user's mistake, not the plugin's */
} sanwise_status;

/* UTF-8, not terminated. */
typedef struct sanwise_text {
    const char* data;
    size_t size;
} sanwise_text;

/* Where a row was stated: the symbol of a file name, and a line from 1 (0 for the whole file). */
typedef struct sanwise_place {
    uint32_t file;
    uint32_t line;
} sanwise_place;

typedef enum sanwise_type {
    SANWISE_TEXT = 0,     /* uint32_t symbols */
    SANWISE_NUMBER = 1,   /* doubles */
    SANWISE_BOOLEAN = 2,  /* uint32_t, 0 or 1 */
    SANWISE_REFERENCE = 3 /* uint32_t row numbers in the table that the schema names */
} sanwise_type;

typedef struct sanwise_column {
    sanwise_text name;
    sanwise_type type;
    const void* values;
    size_t count; /* rows from `count` on are empty */
} sanwise_column;

typedef struct sanwise_table {
    sanwise_text name;
    size_t rows;
    const sanwise_column* columns;
    size_t column_count;
    const sanwise_place* places; /* of the last `place_count` rows */
    size_t place_count;
} sanwise_table;

/* So many bytes, of no particular value, can be read after a file's content, as vector parsers do.
 */
#define SANWISE_FILE_PADDING 64

typedef struct sanwise_file {
    sanwise_text name;    /* as shown to the user; not always a path that can be opened */
    sanwise_text content; /* unpacked, and decoded unless the manifest asks for bytes */
    sanwise_text group;   /* what the user says that the file belongs to, or empty */
} sanwise_file;

typedef struct sanwise_host sanwise_host;
struct sanwise_host {
    uint32_t abi;
    void* context; /* the host's own */
    /* The result lives as long as the host. */
    const void* (*service)(const sanwise_host* host, const char* name);
    void (*fail)(const sanwise_host* host, sanwise_text reason);
};

/* Services of the host. */

#define SANWISE_SYMBOLS "symbols/1"
typedef struct sanwise_symbols {
    /* Equal texts get equal symbols. The empty text gets SANWISE_MISSING. */
    sanwise_status (*intern)(const sanwise_host* host, const sanwise_text* texts, size_t count,
                             uint32_t* symbols);
    /* The result lives as long as the host. */
    sanwise_text (*text)(const sanwise_host* host, uint32_t symbol);
} sanwise_symbols;

#define SANWISE_TABLES "tables/1"
typedef struct sanwise_tables {
    /* Whether a schema declares the column, or the table if `column` is empty. */
    int (*declares)(const sanwise_host* host, sanwise_text table, sanwise_text column);
    /* For sources. Every column is text, and a reference is the id of its row: the host types and
     * links them once all sources have run. Rows with one id become one row. */
    sanwise_status (*append)(const sanwise_host* host, const sanwise_table* table);
    /* For derivers. The host's own buffers, valid until that table is updated; NULL if absent. */
    const sanwise_table* (*find)(const sanwise_host* host, sanwise_text name);
    /* For derivers. Whether anything will read the table, so that costly ones can be skipped. */
    int (*wanted)(const sanwise_host* host, sanwise_text name);
    /* For derivers. Grows the table to `rows` and replaces the given, declared columns. */
    sanwise_status (*update)(const sanwise_host* host, const sanwise_table* table);
    /* As `find`, in the derived snapshot that this one is compared with; NULL outside a comparison.
     * Both have the same symbols. */
    const sanwise_table* (*find_earlier)(const sanwise_host* host, sanwise_text name);
    /* Not for sources. Later rows move up. A row with a removed one's id takes its references and
     * cells; else a reference to it is emptied, or in a table without ids its row goes too. */
    sanwise_status (*remove)(const sanwise_host* host, sanwise_text table, const uint32_t* rows,
                             size_t count);
} sanwise_tables;

#define SANWISE_DIAGNOSTICS "diagnostics/1"
typedef struct sanwise_diagnostics {
    /* Something was read here. A file that gets neither this nor `unread` is reported as unread. */
    sanwise_status (*understood)(const sanwise_host* host, sanwise_place place, sanwise_text what);
    /* `partial` says that the gap could change a verdict, which makes `check` exit with 2. */
    sanwise_status (*unread)(const sanwise_host* host, sanwise_place place, sanwise_text reason,
                             int partial);
    sanwise_status (*assume)(const sanwise_host* host, sanwise_place place, sanwise_text what);
} sanwise_diagnostics;

/* Interfaces of a plugin. */

#define SANWISE_SOURCE "source/1"
typedef struct sanwise_source {
    /* Called once with every file that the manifest recognises, so that they can be joined. */
    sanwise_status (*read)(const sanwise_host* host, const sanwise_file* files, size_t count);
} sanwise_source;

#define SANWISE_DERIVER "deriver/1"
typedef struct sanwise_deriver {
    sanwise_status (*derive)(const sanwise_host* host);
} sanwise_deriver;

#define SANWISE_SIMULATOR "simulator/1"
typedef struct sanwise_simulator {
    /* Changes a copy of the earlier snapshot as the scripts, which may be none, and the rows of
     * `run_request` ask. A script's `group` is the switch that receives it. */
    sanwise_status (*simulate)(const sanwise_host* host, const sanwise_file* scripts, size_t count);
} sanwise_simulator;

typedef struct sanwise_plugin {
    uint32_t abi; /* SANWISE_ABI; first in every ABI */
    /* The result lives as long as the library is loaded. */
    const void* (*interface)(const char* name);
} sanwise_plugin;

SANWISE_EXPORT extern const sanwise_plugin sanwise_plugin_entry;

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
