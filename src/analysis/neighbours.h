/* Where a function is reached from, by preference in the user's own code, and what it leads to. */
#ifndef ANALYSIS_NEIGHBOURS_H
#define ANALYSIS_NEIGHBOURS_H

#include "analysis/paths.h"

enum neighbour_kind {
    OWN_CALLER,     /* a line: the nearest of the user's, however many frames away */
    FOREIGN_CALLER, /* a function: the direct caller, where none above is the user's */
    DIRECT_CALLEE,
    INNERMOST, /* for a part of <not my code>, whose real frames the result lacks */
    NEIGHBOUR_KINDS
};

struct neighbour {
    enum neighbour_kind kind;
    uint32_t name; /* for result_name */
    uint32_t node; /* of an own caller; else NONE */
    struct amount amount;
};

struct neighbours {
    ARRAY(struct neighbour) list; /* by kind, then heaviest first */
    struct amount whole;          /* of the function itself */
};

/* The result is by lines, and the name that of a function, or the label of a node that has none. */
bool neighbours_gather(struct neighbours *out, const struct result *lines, const char *name,
                       const struct progress *progress, struct error *err);

#endif
