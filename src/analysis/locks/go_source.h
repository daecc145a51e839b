/* What a Go function has locked by the time it reaches a line, read from source that gofmt has laid out. */
#ifndef ANALYSIS_LOCKS_GO_SOURCE_H
#define ANALYSIS_LOCKS_GO_SOURCE_H

#include "base/intern.h"
#include "symbol/source.h"

/* A call such as s.mu.Lock(). The first three are numbers in a table of names. */
struct lock_call {
    uint32_t text;  /* "s.mu" */
    uint32_t field; /* "Store.mu", or NONE if the type is unknown */
    uint32_t folder;
    int32_t line;
    bool is_read, is_release;
    bool is_passed; /* `s` is a parameter or the receiver, so the name means nothing elsewhere */
    bool of_receiver;
};

typedef ARRAY(struct lock_call) lock_call_list;

struct go_reading {
    bool fits;            /* the function is at that line; if not, the rest is empty */
    lock_call_list calls; /* the last that it has made for each mutex */
    bool is_locking;      /* the line itself has a Lock */
    struct lock_call awaited;
};

struct go_reading go_source_read(const struct source_file *file, const char *function, int32_t line,
                                 struct interner *names);
/* Whether two calls, perhaps in different functions, may be of one mutex. */
bool lock_calls_match(const struct lock_call *a, const struct lock_call *b);

#endif
