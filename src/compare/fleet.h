/* The inputs of the new side as replicas: how each stands to the others, and why. */
#ifndef COMPARE_FLEET_H
#define COMPARE_FLEET_H

#include "query/cache.h"

/* In the order of the rows. */
enum standing { STANDING_DIFFERS, STANDING_BUSIER, STANDING_IDLER, STANDING_USUAL };

struct replica {
    const struct input *input;
    const char *name;
    double total, rate; /* the latter per second, if the fleet is */
    double ratio;       /* of its rate to the median; NaN if that is 0 */
    enum standing standing;
    uint32_t cause; /* a node of the fleet's result, if it differs; else NONE */
    double change;  /* of the cause */
};

struct fleet {
    struct result *result;    /* by functions, with the rows of each input apart */
    struct profile *new_side; /* what that ran on, if a base is loaded */
    ARRAY(struct replica) replicas;
    bool per_second;
    double median; /* of the rates */
};

/* A query that compares some inputs with others is taken to be about them all. */
bool fleet_judge(struct fleet *fleet, const struct result_cache *cache, const struct query *query,
                 struct error *err);
void fleet_free(struct fleet *fleet);

/* A new string: a pattern for `input` that keeps this replica alone. It is `short_name`, if that is enough.
 */
char *replica_pattern(const struct replica *replica, const struct profile *profile, const char *short_name);
const char *standing_name(enum standing standing);

#endif
