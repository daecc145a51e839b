/* When to stop adding runs. Each look at the result is a chance of a false alarm, so they are few and fixed.
 */
#ifndef RECORD_STOPPING_H
#define RECORD_STOPPING_H

#include "compare/causes.h"

/* A side. */
#define MOST_RUNS 20
/* The share of the total under which a change is of no interest, unless a gate says otherwise. */
#define DEFAULT_INTEREST 0.05

enum stop { STOP_NOT_YET, STOP_CHANGED, STOP_UNCHANGED, STOP_UNTESTABLE };

/* Whether to look at this many runs a side. */
bool stopping_looks_at(size_t runs);
enum stop stopping_judge(const struct causes *causes, double interest);

#endif
