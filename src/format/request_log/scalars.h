/* Durations, times and statuses, in the ways that loggers write them. */
#ifndef FORMAT_REQUEST_LOG_SCALARS_H
#define FORMAT_REQUEST_LOG_SCALARS_H

#include "base/error.h"

/* A field that holds a duration. */
struct duration_field {
    char *key;   /* owned */
    double unit; /* in nanoseconds; 0 if it is not known */
};

/* From "took:ms", "took_ms", or "took", which leaves the unit unknown. */
bool log_parse_duration_field(const char *text, struct duration_field *field, struct error *err);

enum duration_outcome { DURATION_READ, DURATION_NEEDS_UNIT, DURATION_BAD };

enum duration_outcome log_scale_duration(double number, double unit, int64_t *nanos);
/* "1.5ms" or "1m30s"; or a bare number of `unit`. */
enum duration_outcome log_parse_duration(const char *text, double unit, int64_t *nanos);

/* RFC 3339, or seconds to nanoseconds since 1970. NO_TIME for anything else. */
int64_t log_parse_time(const char *text);

enum status_outcome { STATUS_UNKNOWN, STATUS_PASSED, STATUS_FAILED };

/* Small numbers have a meaning only as gRPC codes. */
enum status_outcome log_judge_status(const char *status, bool may_be_grpc);

#endif
