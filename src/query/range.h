/* A range of time as the user writes it: 12s..14s, -5m.., 21:11:44..21:11:47, or with RFC 3339 dates. */
#ifndef QUERY_RANGE_H
#define QUERY_RANGE_H

#include "base/units.h"
#include "profile/axis.h"

/* What reaches past an end of the axis is cut off there. An error gives the span of the capture. */
bool range_parse(const struct axis *axis, const char *text, struct interval *range, struct error *err);
/* "12s..14.5s", exact enough to be parsed again. */
struct short_text range_spell(struct interval range);

#endif
