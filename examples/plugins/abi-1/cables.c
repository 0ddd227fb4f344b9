/* A source in plain C, frozen at ABI 1 with its own copy of the header. Every release must load it
 * as it is, so do not bring it up to date. It reads a list such as sample.txt. */
#include "sanwise_abi_1.h"

#include <string.h>

typedef struct Reader {
    const sanwise_host* host;
    const sanwise_symbols* symbols;
    const sanwise_tables* tables;
    const sanwise_diagnostics* diagnostics;
} Reader;

static sanwise_text text_of(const char* literal) {
    return (sanwise_text){literal, strlen(literal)};
}

/* Takes the text up to any of the separators from the front of `rest`, and that separator too. */
static sanwise_text take(sanwise_text* rest, const char* separators) {
    sanwise_text piece = {rest->data, 0};
    while (piece.size < rest->size &&
           memchr(separators, piece.data[piece.size], strlen(separators)) == NULL) {
        ++piece.size;
    }
    const size_t taken = piece.size + (piece.size < rest->size ? 1 : 0);
    rest->data += taken;
    rest->size -= taken;
    return piece;
}

static sanwise_status read_line(const Reader* with, sanwise_place place, sanwise_text line) {
    sanwise_text words[2] = {text_of(""), text_of("")};
    size_t count = 0;
    while (line.size > 0) {
        const sanwise_text word = take(&line, " \t\r");
        if (word.size > 0 && count == 2) {
            return with->diagnostics->unread(with->host, place,
                                             text_of("expected a label and a length"), 1);
        }
        if (word.size > 0) {
            words[count++] = word;
        }
    }
    if (count == 0) {
        return SANWISE_OK;
    }

    uint32_t cells[2];
    if (with->symbols->intern(with->host, words, 2, cells) != SANWISE_OK) {
        return SANWISE_FAILED;
    }
    const sanwise_column columns[] = {{text_of("id"), SANWISE_TEXT, &cells[0], 1},
                                      {text_of("metres"), SANWISE_TEXT, &cells[1], 1}};
    const sanwise_table row = {text_of("cable"), 1, columns, 2, &place, 1};
    return with->tables->append(with->host, &row);
}

static sanwise_status read_file(const Reader* with, const sanwise_file* file) {
    sanwise_place place = {SANWISE_MISSING, 1};
    sanwise_status status = with->symbols->intern(with->host, &file->name, 1, &place.file);
    if (status == SANWISE_OK) {
        status = with->diagnostics->understood(with->host, place, text_of("a cable list"));
    }
    if (status == SANWISE_OK) {
        status = with->diagnostics->assume(with->host, place, text_of("lengths are in metres"));
    }
    sanwise_text rest = file->content;
    const char* line_end = rest.size > 0 && memchr(rest.data, '\n', rest.size) ? "\n" : "\r";
    take(&rest, line_end); /* the heading */
    while (status == SANWISE_OK && rest.size > 0) {
        ++place.line;
        status = read_line(with, place, take(&rest, line_end));
    }
    return status;
}

static sanwise_status read_cables(const sanwise_host* host, const sanwise_file* files,
                                  size_t count) {
    const Reader with = {host, host->service(host, SANWISE_SYMBOLS),
                         host->service(host, SANWISE_TABLES),
                         host->service(host, SANWISE_DIAGNOSTICS)};
    if (with.symbols == NULL || with.tables == NULL || with.diagnostics == NULL ||
        !with.tables->declares(host, text_of("cable"), text_of("metres"))) {
        host->fail(host, text_of("the host lacks a service of ABI 1, or the manifest's table"));
        return SANWISE_FAILED;
    }
    sanwise_status status = SANWISE_OK;
    for (size_t i = 0; i < count && status == SANWISE_OK; ++i) {
        status = read_file(&with, &files[i]);
    }
    return status;
}

static const void* find_interface(const char* name) {
    static const sanwise_source source = {read_cables};
    return strcmp(name, SANWISE_SOURCE) == 0 ? &source : NULL;
}

const sanwise_plugin sanwise_plugin_entry = {SANWISE_ABI, find_interface};
