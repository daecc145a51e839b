/* Guesses which functions are the user's own, rather than those of a runtime or a dependency. */
#ifndef SYMBOL_OWNERSHIP_H
#define SYMBOL_OWNERSHIP_H

#include "base/pattern.h"
#include "profile/profile.h"

struct ownership {
    const struct profile *profile;
    struct pattern *pattern;               /* replaces the guess */
    uint8_t *functions, *files, *binaries; /* answers so far, by function, by string and by mapping */
    const char *main_file;                 /* of Go's package main, or "" */
    bool has_go;

    /* Gathered only once a function without a file calls for it. */
    bool surveyed;
    bool files_decide; /* the user's code comes with files */
    bool managed;      /* Java or .NET, where native code is the runtime's */
    struct interner own_packages;
};

/* Takes `pattern`, which may be NULL. */
void ownership_init(struct ownership *ownership, const struct profile *profile, struct pattern *pattern);
void ownership_free(struct ownership *ownership);

/* `mapping` may be NONE. */
bool ownership_of_function(struct ownership *ownership, uint32_t function, uint32_t mapping);
/* For a location without symbols. */
bool ownership_of_address(struct ownership *ownership, uint32_t mapping);

#endif
