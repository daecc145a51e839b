#include "base/units.h"

#include <math.h>
#include <strings.h>

#include "base/text.h"

enum dimension { SIZE, TIME, COMPUTE };

struct unit {
    enum dimension dimension;
    bool is_default; /* used when the wanted unit is of another dimension */
    double factor;
    const char *symbol;
    const char *names[3];
};

/* Those that pprof knows, ascending within each dimension. */
static const struct unit units[] = {
    {SIZE, true, 1, "B", {"b", "byte"}},
    {SIZE, false, 0x1p10, "kB", {"kb", "kbyte", "kilobyte"}},
    {SIZE, false, 0x1p20, "MB", {"mb", "mbyte", "megabyte"}},
    {SIZE, false, 0x1p30, "GB", {"gb", "gbyte", "gigabyte"}},
    {SIZE, false, 0x1p40, "TB", {"tb", "tbyte", "terabyte"}},
    {SIZE, false, 0x1p50, "PB", {"pb", "pbyte", "petabyte"}},
    {TIME, false, 1, "ns", {"ns", "nanosecond"}},
    {TIME, false, 1e3, "us", {"us", "μs", "microsecond"}},
    {TIME, false, 1e6, "ms", {"ms", "millisecond"}},
    {TIME, true, 1e9, "s", {"s", "sec", "second"}},
    {TIME, false, 3600e9, "hrs", {"hr", "hour"}},
    {COMPUTE, false, 1e-9, "n*GCU", {"nanogcu"}},
    {COMPUTE, false, 1e-6, "u*GCU", {"microgcu"}},
    {COMPUTE, false, 1e-3, "m*GCU", {"milligcu"}},
    {COMPUTE, true, 1, "GCU", {"gcu"}},
    {COMPUTE, false, 1e3, "k*GCU", {"kilogcu"}},
    {COMPUTE, false, 1e6, "M*GCU", {"megagcu"}},
    {COMPUTE, false, 1e9, "G*GCU", {"gigagcu"}},
    {COMPUTE, false, 1e12, "T*GCU", {"teragcu"}},
    {COMPUTE, false, 1e15, "P*GCU", {"petagcu"}},
};

static const struct unit *find_unit(const char *name)
{
    size_t length = strlen(name);
    size_t singular =
        length > 2 && (name[length - 1] == 's' || name[length - 1] == 'S') ? length - 1 : length;

    for (const struct unit *unit = units; unit < units + COUNT_OF(units); unit++) {
        if (text_equal(name, unit->symbol))
            return unit;
        for (size_t i = 0; i < COUNT_OF(unit->names) && unit->names[i]; i++) {
            size_t known = strlen(unit->names[i]);

            if ((known == length || known == singular) && strncasecmp(name, unit->names[i], known) == 0)
                return unit;
        }
    }
    return NULL;
}

static bool is_automatic(const char *name)
{
    return text_equal(name, "auto") || text_equal(name, "minimum");
}

static const struct unit *choose_unit(enum dimension dimension, double magnitude, const char *wanted)
{
    bool automatic = is_automatic(wanted);
    const struct unit *named = automatic ? NULL : find_unit(wanted);
    const struct unit *fitting = NULL, *fallback = units;

    if (named && named->dimension == dimension)
        return named;
    for (const struct unit *unit = units; unit < units + COUNT_OF(units); unit++) {
        if (unit->dimension != dimension)
            continue;
        if (unit->is_default)
            fallback = unit;
        if (automatic && magnitude / unit->factor >= 1)
            fitting = unit;
    }
    return fitting ? fitting : fallback;
}

struct quantity units_convert(double value, const char *from, const char *to)
{
    const struct unit *source = find_unit(from);

    if (!source) {
        bool plain =
            is_automatic(to) || text_equal(to, "count") || text_equal(to, "sample") || text_equal(to, "unit");

        return (struct quantity){value, plain ? "" : to};
    }
    value *= source->factor;

    const struct unit *target = choose_unit(source->dimension, fabs(value), to);

    return (struct quantity){value / target->factor, target->symbol};
}

bool units_ratio(const char *from, const char *to, double *ratio)
{
    const struct unit *source = find_unit(from), *target = find_unit(to);
    bool related = source && target && source->dimension == target->dimension;

    *ratio = related ? source->factor / target->factor : 1;
    return related || text_equal(from, to);
}

bool units_is_time(const char *unit)
{
    return units_ratio(unit, "s", &(double){0});
}

bool units_is_size(const char *unit)
{
    return units_ratio(unit, "B", &(double){0});
}

double units_duration_nanos(const char *name, size_t length)
{
    static const struct {
        double nanos;
        const char *names[6];
    } durations[] = {
        {1e6, {"ms", "msec", "millis", "milliseconds"}},
        {1e9, {"s", "sec", "secs", "seconds"}},
        {1e3, {"us", "µs", "μs", "usec", "micros", "microseconds"}},
        {1, {"ns", "nsec", "nanos", "nanoseconds"}},
        {60e9, {"m", "min", "minutes"}},
        {3600e9, {"h", "hours"}},
    };

    for (size_t i = 0; i < COUNT_OF(durations); i++)
        for (size_t j = 0; j < COUNT_OF(durations[i].names) && durations[i].names[j]; j++)
            if (strlen(durations[i].names[j]) == length &&
                strncasecmp(name, durations[i].names[j], length) == 0)
                return durations[i].nanos;
    return 0;
}

bool units_parse_seconds(const char *text, double *seconds)
{
    char *unit;
    double number = strtod(text, &unit), ratio = 1;

    if (text_equal(unit, "m") || text_equal(unit, "h"))
        ratio = units_duration_nanos(unit, 1) / 1e9;
    else if (*unit && (unit == text || !units_ratio(unit, "s", &ratio)))
        return false;
    if (!isfinite(number) || number < 0)
        return false;
    *seconds = number * ratio;
    return true;
}

struct short_text units_format(double value, const char *from, const char *to)
{
    struct quantity quantity = units_convert(value, from, to);
    struct short_text out;
    char digits[40];

    snprintf(digits, sizeof digits, "%.2f", quantity.value);
    if (text_ends_with(digits, ".00"))
        digits[strlen(digits) - 3] = '\0';
    if (text_equal(digits, "0") || text_equal(digits, "-0"))
        return (struct short_text){"0"};
    snprintf(out.text, sizeof out.text, "%s%s", digits, quantity.unit);
    /* An unknown unit is text from the profile, and numbers are printed without escaping. */
    for (char *at = out.text; *at;) {
        uint32_t character;
        size_t length = text_decode(at, &character);

        if (text_is_unsafe(character))
            memset(at, '?', length);
        at += length;
    }
    return out;
}

struct short_text units_percent(double part, double whole)
{
    double percent = whole == 0 ? 0 : fabs(part / whole) * 100;
    struct short_text out;

    if (percent >= 99.95 && percent <= 100.05)
        return (struct short_text){"100%"};
    snprintf(out.text, sizeof out.text, percent >= 1 ? "%.2f%%" : "%.2g%%", percent);
    return out;
}
