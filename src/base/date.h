/* Dates as text, and as nanoseconds since 1970. */
#ifndef BASE_DATE_H
#define BASE_DATE_H

#include "base/units.h"

#define NANOS_PER_SECOND INT64_C(1000000000)
#define NANOS_PER_DAY (86400 * NANOS_PER_SECOND)

int64_t date_now(void);
/* RFC 3339, also with a space for the T. A date with no zone is taken as UTC. */
bool date_parse(const char *text, int64_t *nanos);
/* "21:11", "21:11:44" or "21:11:44.5", as the time since midnight. */
bool date_parse_time_of_day(const char *text, int64_t *nanos);
/* A number with a unit, or several, as in 1m30s or 7d. */
bool date_parse_length(const char *text, int64_t *nanos);
/* RFC 3339 in UTC, to the millisecond. */
struct short_text date_spell(int64_t nanos);
/* Two of those, as `time` takes them. */
struct short_text date_spell_range(int64_t from, int64_t to);
/* How far the local zone is ahead of UTC at that date. */
int64_t date_local_offset(int64_t nanos);
/* By strftime, in the local zone. Empty if the date is beyond it. */
struct short_text date_format(int64_t nanos, const char *format);

#endif
