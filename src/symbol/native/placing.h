/*
 * Perf prints offsets in a file or addresses in a process, by version and option, and often no build id.
 * Its names, and the calls that must come before its return addresses, show which, and if a file is the one.
 */
#ifndef SYMBOL_NATIVE_PLACING_H
#define SYMBOL_NATIVE_PLACING_H

#include "symbol/native/elf_file.h"

enum fit { FIT_WRONG, FIT_UNKNOWN, FIT_SURE };

/* The locations of one unplaced mapping, tried in one file. */
struct placing {
    struct elf_file *file;
    const struct profile *profile;
    const index_list *locations;
    uint64_t *addresses; /* for each of those, the linker's, or 0 */
};

/* Fills `addresses`. With `is_known` to be the recorded build, names only settle what nothing else does. */
enum fit placing_find(const struct placing *placing, bool is_known);

#endif
