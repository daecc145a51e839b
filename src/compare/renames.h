/* Functions that only the base has, paired with those that took their place. */
#ifndef COMPARE_RENAMES_H
#define COMPARE_RENAMES_H

#include "compare/chains.h"

struct rename {
    uint32_t from, to; /* nodes */
};

typedef ARRAY(struct rename) rename_list;

/* The largest first. */
rename_list renames_find(const struct chains *chains);
/* The same, for a reader who needs no chains. None, unless the result is by functions. */
bool renames_of(const struct result *result, rename_list *renames, const struct progress *progress,
                struct error *err);

#endif
