/* Tells work that changed from work that only moved between functions. */
#ifndef COMPARE_MOVES_H
#define COMPARE_MOVES_H

#include "compare/inquiry.h"

/* Work has only moved if its neighbours gave up this much of it. */
#define MOVED 0.6

/* Whether the `other` work changed the opposite way, by `enough` of `delta`. */
bool moves_gave_up(const struct inquiry *inquiry, struct finding other, double delta, double enough);
/* Whether the suspects only moved: from other callers of the same code, from the function's callers, or from
 * its callees. */
bool moves_explain(struct inquiry *inquiry, uint32_t function);
/* Whether the work of a function that came or went did so too, or was only extracted, wrapped or inlined. */
bool moves_callers_changed_with(struct inquiry *inquiry, uint32_t function, double delta);

#endif
