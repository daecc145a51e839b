/* From the names of sources to one profile. */
#ifndef INPUT_LOAD_H
#define INPUT_LOAD_H

#include "input/fetch.h"

#define DEFAULT_MAX_INPUT ((size_t)2 << 30)

/* Owns its strings. */
struct sources {
    string_list sides[SIDE_COUNT];
    bool subtract; /* -base, not -diff_base */
    char *binary;  /* the program that was profiled, or NULL */
    struct fetch_options fetch;
};

/* Errors name the source. */
bool load_sources(const struct sources *sources, const struct progress *progress, struct profile **out,
                  struct error *err);
/* A copy of the profile with another base, or with one more if `add`. The source may be "". */
bool load_with_base(const struct profile *profile, const char *source, bool add,
                    const struct progress *progress, struct profile **out, struct error *err);
/* Whether the file is a program rather than a profile. */
bool load_is_executable(const char *path);
void sources_free(struct sources *sources);

#endif
