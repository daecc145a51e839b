/* Finds the binaries behind a recording of perf, and takes none that it has reason to doubt. */
#ifndef SYMBOL_NATIVE_MATCHING_H
#define SYMBOL_NATIVE_MATCHING_H

#include "symbol/native/binary.h"

struct matching {
    const struct profile *profile;
    const char *program; /* on the command line, or NULL */
    char *program_id;
    enum { BY_BUILD_ID, BY_NAME, AS_FIRST, NOT_AT_ALL } program_matches;
    bool is_forced; /* the user vouches for the program */
    bool has_used_program;
    struct error objection; /* to the program */
};

struct recorded_binary {
    struct binary binary;
    uint64_t *addresses; /* for each location asked about, the linker's, or 0; the caller frees it */
    bool is_program;     /* the one on the command line */
    bool is_unproven;    /* it is at the recorded path, and nothing more speaks for it */
};

void matching_init(struct matching *matching, const struct profile *profile, const char *program,
                   bool is_forced);
/* The error says what is wanted, and leaves nothing to close. */
bool matching_open(struct matching *matching, uint32_t mapping, const index_list *locations,
                   struct recorded_binary *out, struct error *err);
void matching_free(struct matching *matching);

#endif
