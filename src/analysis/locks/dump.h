/* The goroutines of one input, with what their labels, stacks and source say about mutexes. */
#ifndef ANALYSIS_LOCKS_DUMP_H
#define ANALYSIS_LOCKS_DUMP_H

#include "analysis/locks.h"
#include "analysis/locks/go_source.h"
#include "symbol/ownership.h"

/* A line of a function. */
struct spot {
    struct lock_place place;
    uint32_t function, file; /* strings */
    uint32_t type;           /* of its receiver, among the dump's names; or NONE */
    bool is_own, is_plumbing;
    bool is_read;
    struct go_reading source;
};

enum wish {
    WANTS_NOTHING,
    WANTS_MUTEX,
    WANTS_TO_READ,
    WANTS_TO_WRITE, /* behind another writer */
    WANTS_READERS_GONE,
};

struct argument {
    uint32_t function, position;
    uint64_t value;
};

struct routine {
    struct lock_goroutine shown;
    size_t first_spot, depth; /* in the dump's `stacks`, leaf first */
    size_t first_argument, argument_count;
    enum wish wish;
    bool is_blocked; /* with a wish: asleep, rather than woken or spinning */
    bool is_in_cond; /* so it has given up a mutex that it seems to hold */
    bool is_dumping;
    size_t site;      /* with a wish: the frame that called Lock */
    uint64_t address; /* of that mutex, or 0 */
    uint32_t mutex;   /* for the caller to fill in */
};

struct dump_file {
    struct source_file source;
    bool fits;
};

struct dump {
    const struct result *result;
    struct ownership ownership;
    struct interner names, spot_keys, file_keys;
    ARRAY(struct spot) spots;
    ARRAY(struct dump_file) files;

    ARRAY(struct routine) routines;
    index_list stacks;
    ARRAY(struct argument) arguments;
    bool is_mixed; /* ids repeat: several dumps were saved as one */
};

void dump_init(struct dump *dump, const struct result *result);
/* Replaces the goroutines with these samples. */
void dump_read(struct dump *dump, const index_list *samples);
void dump_free(struct dump *dump);

/* NULL unless the frame's source was found and fits. */
const struct go_reading *dump_source(const struct dump *dump, const struct spot *spot);
/* Each is 0 if it is unknown. */
uint64_t dump_argument(const struct dump *dump, const struct routine *routine, size_t depth,
                       uint32_t position);
uint64_t dump_receiver(const struct dump *dump, const struct routine *routine, size_t depth);
bool dump_has_argument(const struct dump *dump, const struct routine *routine, size_t depth, uint64_t value);

static inline struct spot *dump_spot(const struct dump *dump, const struct routine *routine, size_t depth)
{
    return &dump->spots.items[dump->stacks.items[routine->first_spot + depth]];
}

#endif
