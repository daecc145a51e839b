/* Whose work a stack is, when a comparison looks for the part of the program that changed. */
#ifndef COMPARE_OWNER_H
#define COMPARE_OWNER_H

#include "query/result.h"

/* The deepest own node, or the leaf if none is own. The walk must have frames. */
static inline uint32_t walk_owner(const struct result *result, const struct walk *walk)
{
    size_t depth = walk->frames.count;

    while (depth && !result->nodes.items[frame_node(walk->frames.items[depth - 1])].is_own)
        depth--;
    return frame_node(walk->frames.items[(depth ? depth : walk->frames.count) - 1]);
}

#endif
