/* Finds the files of one side that make up one input, as those of strace -ff do, and reads them as such. */
#ifndef SOURCE_PART_SETS_H
#define SOURCE_PART_SETS_H

#include "format/reader.h"
#include "source/remote/mirror.h"

struct part_set {
    string_list files;
    const struct mirror *mirror;
    const struct reader *joiner;
    bool is_read; /* for the caller */
};

struct part_sets {
    const struct mirror *mirror; /* for the caller to set */
    struct interner files;
    index_list owners; /* numbered like the files */
    ARRAY(struct part_set) sets;
};

/* The files must be regular ones. A set has at least two. Fails only when it is cancelled. */
bool part_sets_find(struct part_sets *sets, const string_list *files, const struct progress *progress,
                    struct error *err);
/* NULL for a file that is in no set. */
struct part_set *part_sets_owner(const struct part_sets *sets, const char *file);
/* Opens one file at a time. `reading` has no stream or builder. */
bool part_set_read(const struct part_set *set, struct reading reading, size_t max_input, struct profile **out,
                   struct error *err);
void part_sets_free(struct part_sets *sets);

/* A new string with a glob for the set of which this file is a part. */
char *part_sets_glob(const char *file);

#endif
