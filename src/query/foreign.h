/*
 * The rows that have no frame of the user's. `mine` gives them made-up frames: NOT_MY_CODE, and below it in
 * views the part that they belong to. A term of focus or ignore that is exactly such a name picks out those
 * rows.
 */
#ifndef QUERY_FOREIGN_H
#define QUERY_FOREIGN_H

#include "query/frames.h"

/* Whether the query asks for nothing but such rows, in which `mine` then leaves the real frames. */
bool foreign_is_in_focus(const struct profile *profile, const struct query *query);
/* Takes those terms out of the table's filter. Call it before the rows are filtered... */
void foreign_claim_terms(struct frame_table *table);
/* ...and this afterwards: it applies them, and makes up the frames. */
void foreign_settle_rows(struct frame_table *table);

/* Whether `shows_parts` would change anything. If not, views and reports can share their results. */
bool foreign_has_parts(const struct profile *profile, const struct query *query);
/* Whether the node is one of the parts. */
bool foreign_is_part(const struct result *result, uint32_t node);

#endif
