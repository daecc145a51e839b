/* One writer's goroutines, sorted into the dumps that they come from. Only the last dump is kept. */
#ifndef FORMAT_GO_TEXT_SNAPSHOT_H
#define FORMAT_GO_TEXT_SNAPSHOT_H

#include "profile/builder.h"

/* What came between a goroutine and the one before. Each outweighs those before it. */
enum lead_in {
    AFTER_NOTHING,
    AFTER_TEXT,
    AFTER_OPENING, /* such as "panic: " */
    AFTER_RELAY,   /* under GOTRACEBACK=crash each thread adds what it runs, which the dump has listed already
                    */
};

/* An argument of a call. */
struct pointer {
    uint64_t value;
    uint32_t function, position; /* a string, and a count from 0 */
};

struct goroutine {
    int64_t id;
    size_t line;
    enum lead_in lead_in;
    bool is_running; /* and has a stack, which only the goroutine that writes a dump can have then */
    struct sample sample;
    size_t strays, first_stray; /* lines within it that are not its own */

    bool is_locking;
    uint64_t semaphore, mutex; /* or 0 */
    uint32_t caller;           /* a string: the innermost function outside the runtime and sync */
    size_t first_pointer, pointer_count;
};

/* All zeros to begin with. */
struct snapshot {
    ARRAY(struct goroutine) goroutines;
    ARRAY(struct pointer) pointers;
    size_t earlier;          /* dumps before this one */
    struct interner batches; /* of ids */
    index_list places;       /* for each id of each batch, where it is among the goroutines, or NONE */
    bool is_relayed, has_ended;
};

void snapshot_add(struct snapshot *snapshot, struct goroutine goroutine);
void snapshot_free(struct snapshot *snapshot);

#endif
