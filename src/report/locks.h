/* Locks in words, for the report and the view alike. Each string is new. */
#ifndef REPORT_LOCKS_H
#define REPORT_LOCKS_H

#include "analysis/locks.h"

/* "1 deadlock, with 69 goroutines stuck behind it", or that none was found. */
char *locks_summary(const struct locks *locks, const struct result *result);
/* "mutex 0xb092a0" */
char *locks_name(const struct lock *lock);
/* Why the holder is likely, as the words after its id; or why none is named. */
char *locks_evidence(const struct lock *lock);
/* How many waiters, from this one on, are at its place. */
size_t locks_count_alike(const struct lock *lock, size_t first);
/* "goroutine 7" or "12 goroutines (7, 9, 10, ...)" */
char *locks_spell_waiters(const struct lock *lock, size_t first, size_t count);

#endif
