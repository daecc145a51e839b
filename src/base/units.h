/* Units of size and time, and numbers printed as pprof prints them. */
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include <stdbool.h>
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

struct short_text units_format(double value, const char *from, const char *to);
/* Unsigned, and without padding: "100%", "12.34%", "0.012%". */
struct short_text units_percent(double part, double whole);

#endif
