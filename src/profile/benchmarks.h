/* What the benchmarks behind a recorded run reported. A file holds it as one comment, hidden from headers. */
#ifndef PROFILE_BENCHMARKS_H
#define PROFILE_BENCHMARKS_H

#include "profile/profile.h"

enum per_op { PER_OP_NANOS, PER_OP_BYTES, PER_OP_ALLOCS, PER_OP_COUNT };

struct benchmark {
    char *name;
    double iterations;
    double per_op[PER_OP_COUNT]; /* NaN if it was not reported */
};

typedef ARRAY(struct benchmark) benchmark_list;

/* As Go spells them. */
extern const char *const per_op_units[PER_OP_COUNT];

/* A new string. */
char *benchmarks_to_comment(const benchmark_list *list);
benchmark_list benchmarks_from_comment(const char *comment);
/* That comment, or the empty string. Runs that were saved as one file have several, and none is of the whole.
 */
uint32_t benchmarks_comment_of(const struct profile *profile);
/* Or NULL. */
const struct benchmark *benchmarks_find(const benchmark_list *list, const char *name);
void benchmarks_free(benchmark_list *list);

#endif
