/*
 * time, base_time, input and base_input. They choose what the sides are, so they make a smaller profile, and
 * the rest of a query runs on that as on any other.
 */
#ifndef QUERY_CUT_H
#define QUERY_CUT_H

#include "base/progress.h"
#include "profile/axis.h"
#include "query/query.h"

/* As base_time or base_input: all of the new side that the other option leaves out. */
#define CUT_REST "rest"

struct cut {
    struct profile *profile; /* NULL if the query cuts nothing */
    bool by_time;
    bool is_one_capture;   /* the base is another time of the same inputs, so the code is the same */
    struct interval range; /* of `time`, on the axis of the new side */
    bool is_sliced;        /* some inputs are slices of time, which stand in for runs */
    size_t whole_files;    /* kept for a range of time, though they have no times inside */
    size_t snapshots;      /* how many there were, if only the last is kept */
};

bool cut_make(struct cut *cut, const struct profile *whole, const struct query *query,
              const struct progress *progress, struct error *err);
/* The axis that `time` refers to: of the new side or, if its clocks differ, of what `input` keeps of it. */
bool cut_find_axis(struct axis *axis, const struct profile *whole, const struct query *query,
                   struct error *err);

/* Sets `chosen` for each input: whether it is of the new side, and `input` keeps it. */
bool cut_choose_inputs(const struct profile *whole, const struct query *query, bool *chosen,
                       struct error *err);
/* Whether a file without times inside is in the range. */
bool cut_keeps_file(struct interval range, struct interval file);

/* Whether the query takes a base out of the new side, if none is loaded. */
static inline bool cut_makes_base(const struct query *query)
{
    return *query->base_time || *query->base_input;
}

#endif
