#include "base/date.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>
#include <time.h>

#include "base/text.h"

#define MAX_SECONDS INT64_C(9000000000)
#define MAX_LENGTH 0x1p61

int64_t date_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

static int64_t take_nanos(const char **at)
{
    int64_t nanos = 0;

    if ((**at != '.' && **at != ',') || !isdigit((unsigned char)(*at)[1]))
        return 0;
    for (int64_t unit = NANOS_PER_SECOND / 10; isdigit((unsigned char)*++*at); unit /= 10)
        nanos += (**at - '0') * unit;
    return nanos;
}

/* -1 without two digits. */
static int take_two_digits(const char **at)
{
    if (strspn(*at, "0123456789") < 2)
        return -1;
    *at += 2;
    return ((*at)[-2] - '0') * 10 + (*at)[-1] - '0';
}

/* Seconds east of Greenwich. Not by strptime, whose %z on macOS takes no colon and gives the local zone. */
static bool parse_zone(const char *at, long *offset)
{
    at += strspn(at, " \t");
    *offset = 0;
    if (*at != '+' && *at != '-')
        return !*at || !strcasecmp(at, "Z") || text_equal(at, "UTC");

    long sign = *at++ == '-' ? -1 : 1;
    int hours = take_two_digits(&at), minutes = 0;

    if (*at) {
        at += *at == ':';
        minutes = take_two_digits(&at);
    }
    *offset = sign * (hours * 60 + minutes) * 60;
    return hours >= 0 && minutes >= 0 && minutes < 60 && !*at;
}

enum date_part { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, DATE_PARTS };

/* By hand, since strptime and timegm would be a tenth of the work for a line of a log. */
static bool take_parts(const char **text, int parts[DATE_PARTS])
{
    static const struct {
        char before;
        int digits, least, most;
    } shapes[DATE_PARTS] = {{0, 4, 0, 9999}, {'-', 2, 1, 12}, {'-', 2, 1, 31},
                            {'T', 2, 0, 23}, {':', 2, 0, 59}, {':', 2, 0, 61}};
    const char *at = *text;

    for (enum date_part part = YEAR; part < DATE_PARTS; part++) {
        int digits = 0, value = 0;

        if (part != YEAR && *at != shapes[part].before && !(part == HOUR && (*at == 't' || *at == ' ')))
            return false;
        for (at += part != YEAR; isspace((unsigned char)*at);)
            at++;
        for (; digits < shapes[part].digits && value * 10 <= shapes[part].most && *at >= '0' && *at <= '9';
             digits++)
            value = value * 10 + (*at++ - '0');
        if (!digits || value < shapes[part].least || value > shapes[part].most)
            return false;
        parts[part] = value;
    }
    *text = at;
    return true;
}

static int64_t seconds_since_1970(const int parts[DATE_PARTS])
{
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    const int leap_days_before_1970 = 477, year = parts[YEAR] - (parts[MONTH] <= 2);
    int leap_days = year / 4 - year / 100 + year / 400 - leap_days_before_1970;
    int64_t days = (parts[YEAR] - 1970) * 365 + leap_days + days_before[parts[MONTH] - 1] + parts[DAY] - 1;

    return ((days * 24 + parts[HOUR]) * 60 + parts[MINUTE]) * 60 + parts[SECOND];
}

bool date_parse(const char *text, int64_t *nanos)
{
    const char *at = text;
    int parts[DATE_PARTS];
    long offset;

    if (!take_parts(&at, parts))
        return false;

    int64_t fraction = take_nanos(&at);

    if (!parse_zone(at, &offset))
        return false;

    int64_t seconds = seconds_since_1970(parts) - offset;

    if (seconds < 0 || seconds >= MAX_SECONDS)
        return false;
    *nanos = seconds * NANOS_PER_SECOND + fraction;
    return true;
}

bool date_parse_time_of_day(const char *text, int64_t *nanos)
{
    struct tm parts = {0};
    const char *at = strptime(text, "%H:%M", &parts);
    int64_t fraction = 0;

    if (at && *at == ':' && (at = strptime(at, ":%S", &parts)))
        fraction = take_nanos(&at);
    *nanos = ((parts.tm_hour * 60 + parts.tm_min) * 60 + parts.tm_sec) * NANOS_PER_SECOND + fraction;
    return at && !*at;
}

bool date_parse_length(const char *text, int64_t *nanos)
{
    double total = 0, seconds = 0;
    bool ok = *text;

    for (const char *at = text; ok && *at;) {
        size_t digits = strspn(at, "0123456789."), length = digits + strcspn(at + digits, "0123456789.");
        int days = length != digits + 1 ? 0 : at[digits] == 'd' ? 1 : at[digits] == 'w' ? 7 : 0;
        char *term = xstrndup(at, days ? digits : length);

        ok = digits && (length > digits || at == text) && units_parse_seconds(term, &seconds);
        total += days ? seconds * days * 86400 : seconds;
        at += length;
        free(term);
    }
    *nanos = ok ? llround(fmin(total * 1e9, MAX_LENGTH)) : 0;
    return ok;
}

struct short_text date_spell(int64_t nanos)
{
    struct short_text text = {""};
    int millis = (int)(nanos % NANOS_PER_SECOND / 1000000);
    struct tm parts;

    gmtime_r(&(time_t){nanos / NANOS_PER_SECOND}, &parts);

    size_t length = strftime(text.text, sizeof text.text, "%Y-%m-%dT%H:%M:%S", &parts);

    snprintf(text.text + length, sizeof text.text - length, millis ? ".%03dZ" : "Z", millis);
    return text;
}

struct short_text date_spell_range(int64_t from, int64_t to)
{
    struct short_text text;

    snprintf(text.text, sizeof text.text, "%.30s..%.30s", date_spell(from).text, date_spell(to).text);
    return text;
}

static bool find_local(int64_t nanos, struct tm *parts)
{
    tzset();
    return localtime_r(&(time_t){nanos / NANOS_PER_SECOND}, parts);
}

int64_t date_local_offset(int64_t nanos)
{
    struct tm parts;

    return find_local(nanos, &parts) ? parts.tm_gmtoff * NANOS_PER_SECOND : 0;
}

struct short_text date_format(int64_t nanos, const char *format)
{
    struct short_text text = {""};
    struct tm parts;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (find_local(nanos, &parts) && !strftime(text.text, sizeof text.text, format, &parts))
        *text.text = '\0';
#pragma GCC diagnostic pop
    return text;
}
