/* The profile that a server merges for a time, with what a merge lacks or has wrong put right. */
#ifndef SOURCE_SERVER_MERGED_H
#define SOURCE_SERVER_MERGED_H

#include "source/server/api.h"
#include "source/server/times.h"

/* One input, with warnings of what the server left out. It has a course unless `window` is NULL. */
bool merged_fetch(const struct server *server, const struct stretches *stretches,
                  const struct interval *window, struct profile **out, struct error *err);
/* Is false: the server has nothing of that time. */
bool merged_refuse_empty(const struct server *server, struct interval range, struct error *err);

#endif
