/* Turns the lines of one writer into goroutines. Lines of its log may come anywhere among them. */
#ifndef FORMAT_GO_TEXT_TRACEBACK_H
#define FORMAT_GO_TEXT_TRACEBACK_H

#include "format/go_text/dump_line.h"
#include "format/go_text/snapshot.h"

/* All zeros to begin with, but for the builder. */
struct traceback {
    struct builder *builder;
    struct snapshot snapshot;
    size_t cut_at; /* the line in which the last goroutine seems to break off, or 0 */

    bool is_open; /* frames still belong to the last goroutine */
    struct goroutine goroutine;
    struct go_sample sample;
    bool may_lack_creator, has_ancestors;
    bool is_rooted; /* nothing need follow its last frame */

    bool has_call; /* whose place comes next */
    struct dump_call call;
    uint32_t call_name;

    size_t line;                /* the last that was part of a goroutine */
    size_t others, first_other; /* lines since then */
    text_buffer last_other;     /* may turn out to name a C function */
    bool after_blank;
    enum lead_in lead_in;
    text_buffer prefix; /* of the last header, which the lines after it may have too */
};

/* Takes a line that is out of its wrapping. `is_unended` says that it is the last, and may be cut short. */
void traceback_read(struct traceback *traceback, char *whole, size_t number, bool is_unended);
void traceback_finish(struct traceback *traceback);
void traceback_free(struct traceback *traceback);

#endif
