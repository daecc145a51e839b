/* Why a result has nothing to show, for the screen and for standard error alike. */
#ifndef QUERY_EMPTINESS_H
#define QUERY_EMPTINESS_H

#include "base/pattern.h"
#include "query/result.h"

/* It owns its strings. */
struct emptiness {
    char *reason;       /* a clause; NULL if there is something to show */
    char *hint;         /* what may have been meant, from nearest_suggest; with a reason, never NULL */
    const char *option; /* to change, or NULL if none would help */
    char *way_back;     /* the command that does so, such as "focus=" */
};

/* With filters, it runs the query again without each. `sought`, if not NULL, is the functions that are
 * missed.
 */
struct emptiness emptiness_find(const struct result *result, struct pattern *sought,
                                const struct progress *progress);
void emptiness_free(struct emptiness *emptiness);

/* For a result that is not empty: a sentence on each filter that has missed its mark. */
string_list emptiness_list_misses(const struct result *result);
/* What leaves samples or frames out, each as it would be typed: "focus=a", "focus+=b", "mine". */
string_list emptiness_list_filters(const struct query *query);

#endif
