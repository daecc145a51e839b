/* A server's series as one total over time. */
#ifndef SOURCE_SERVER_COURSE_H
#define SOURCE_SERVER_COURSE_H

#include "source/server/api.h"

/* The sum over a stretch of dates, or for snapshots the mean of what all processes held in it. */
struct step {
    struct interval when;
    double value;
};

struct server_course {
    bool of_snapshots;
    ARRAY(struct step) steps; /* in order; none where the server has nothing */
    struct interval range;
    struct interval filled; /* the range, less an end at which the server has nothing */
    /* Of snapshots: */
    size_t count;
    double sum, mean, seen; /* `seen` is for how many nanoseconds there were any */
};

/* Free `steps` in either case. */
bool course_read(struct server_course *course, const struct server *server, struct interval range,
                 struct error *err);
/* For Timeline: an input for each step, with the sample type and period of `merged`. NULL without steps. */
struct profile *course_profile(const struct server_course *course, const struct profile *merged);

#endif
