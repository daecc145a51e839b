/* Units of size and time, and numbers printed as pprof prints them. */
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returned by value, so that it can stand in an argument list. */
struct short_text {
    char text[64];
};

struct quantity {
    double value;
    const char *unit; /* as printed: "ms", "kB", or "" for a plain count */
};

/* `to` is a unit, or "auto" or "minimum" for the largest unit that leaves at least 1. */
struct quantity units_convert(double value, const char *from, const char *to);
/* How many of `to` make one `from`. False if they measure different things. */
bool units_ratio(const char *from, const char *to, double *ratio);
bool units_is_time(const char *unit);
bool units_is_size(const char *unit);

/* The nanoseconds in a unit as logs spell it, such as "millis" or "min", or 0. */
double units_duration_nanos(const char *name, size_t length);
/* A time that a user typed: a number, alone or with m, h or a profile's unit of time. */
bool units_parse_seconds(const char *text, double *seconds);

struct short_text units_format(double value, const char *from, const char *to);
/* Unsigned, and without padding: "100%", "12.34%", "0.012%". */
struct short_text units_percent(double part, double whole);

#endif
