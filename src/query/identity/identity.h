/* Which function, file, line and binary of the base build is which of the new one. */
#ifndef QUERY_IDENTITY_IDENTITY_H
#define QUERY_IDENTITY_IDENTITY_H

#include "query/identity/census.h"
#include "query/name_filter.h"

/* Where a function is written. */
struct home {
    uint32_t symbol;
    uint32_t file; /* a string of the profile */
    int32_t start_line;
};

/* A function as both sides know it. */
struct counterpart {
    uint32_t name;  /* in the result's names */
    uint32_t marks; /* that any of its names earns */
    struct home homes[SIDE_COUNT];
    bool in_base; /* otherwise its home there is a copy of the new one */
};

struct identity {
    struct census census;
    uint32_t *partners, *names, *marks; /* for each symbol */
    struct interner homes;
    uint32_t *home_of[SIDE_COUNT]; /* for each function */
    uint32_t *home_partners;
    uint32_t *new_files;           /* for each string that is a file of the base: the new one, or NONE */
    uint32_t programs[SIDE_COUNT]; /* the files of a binary that was renamed, or NONE */
};

bool identity_init(struct identity *identity, struct result *result, struct name_filter *filter,
                   const struct progress *progress, struct error *err);
void identity_free(struct identity *identity);

/* The function must have been sampled on that side. */
struct counterpart identity_of(const struct identity *identity, enum side side, uint32_t function);
/* The line at the same distance from the function's start; the same number if a start is unknown. */
int32_t identity_move_line(int32_t line, struct home from, struct home to);

#endif
