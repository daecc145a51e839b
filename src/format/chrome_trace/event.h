/* The members of one trace event, each NULL if it has none. */
#ifndef FORMAT_CHROME_TRACE_EVENT_H
#define FORMAT_CHROME_TRACE_EVENT_H

#include "base/error.h"
#include "stream/json.h"

/* Well past the year 2100, in nanoseconds. The difference of two such times fits 64 bits. */
#define CHROME_MAX_TIME (INT64_MAX / 2)

struct chrome_event {
    const struct json *ph, *name, *cat, *pid, *tid, *ts, *dur, *id, *id2, *scope, *args;
};

struct chrome_event chrome_event_of(const struct json *object);
/* Makes nanoseconds of the microseconds in the member `key`. */
bool chrome_time(const struct json *micros, const char *key, int64_t *nanos, struct error *err);

#endif
