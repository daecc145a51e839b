/*
 * Stacks for the formats that give them a frame at a time. Equal paths have one number, and each becomes a
 * stack only once, so a deep path that recurs costs no more than a shallow one. NONE is the empty path.
 */
#ifndef FORMAT_CALL_PATHS_H
#define FORMAT_CALL_PATHS_H

#include "base/error.h"
#include "profile/builder.h"

/* All zeros is the empty set. */
struct call_paths {
    struct interner steps; /* of struct call_step */
    index_list stacks;     /* for each path, or NONE until it is wanted */
    index_list scratch;
    size_t frames; /* of the stacks made so far */
};

struct call_step {
    uint32_t caller; /* a path */
    uint32_t location;
};

uint32_t call_paths_enter(struct call_paths *paths, uint32_t caller, uint32_t location);
/* Of a path that is not empty. */
struct call_step call_paths_last_step(const struct call_paths *paths, uint32_t path);
/* Fails for a tree so deep that its stacks would take the square of its size. */
bool call_paths_stack(struct call_paths *paths, uint32_t path, struct builder *builder, uint32_t *stack,
                      struct error *err);
void call_paths_free(struct call_paths *paths);

#endif
