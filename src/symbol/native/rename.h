/* Puts new names into a profile that has just been read, before anything else has seen it. */
#ifndef SYMBOL_NATIVE_RENAME_H
#define SYMBOL_NATIVE_RENAME_H

#include "symbol/demangle.h"
#include "symbol/native/debug_info.h"

/* A location's new frames, as a part of `lines`. */
struct finding {
    uint32_t first, count;
    uint64_t address; /* 0 keeps the one that it has */
};

struct renaming {
    struct builder builder;   /* around the profile */
    struct finding *findings; /* for each location, or NULL */
    line_list lines;
    bool moves_addresses;
    enum demangling level;
    bool overrule; /* demangle anew even where the profiler has chosen a name */
};

/* Renumbers functions, locations and stacks, unless no name changes. */
void renaming_apply(struct renaming *renaming);
/* Leaves the profile to its owner. */
void renaming_free(struct renaming *renaming);

#endif
