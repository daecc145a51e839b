/* The captures that one side's patterns mean, and what to tell the user about them. */
#ifndef SOURCE_BUNDLE_SELECTION_H
#define SOURCE_BUNDLE_SELECTION_H

#include "source/bundle/bundle.h"

/* What becomes one input: a member, or a set of strace -ff files. */
struct capture {
    char *name;       /* a glob, for a set */
    const char *kind; /* NULL if it is faulty */
    index_list entries;
    int64_t size;
};

struct selection {
    ARRAY(struct capture) captures;
    bool is_all_named; /* no folder or glob had a part in it */
    size_t passed_over[ENTRY_SPECIAL + 1];
    char *source; /* for messages */
};

/* Fails if a pattern fits nothing, or names what cannot be read. */
bool selection_make(const struct bundle *bundle, enum side side, struct selection *selection,
                    struct error *err);
bool selection_needs_choice(const struct selection *selection);
void selection_free(struct selection *selection);

#endif
