#include "format/request_log/scalars.h"

#include <ctype.h>
#include <math.h>

#include "base/date.h"
#include "format/text_reading.h"
#include "profile/events.h"

#define MAX_NANOS 9e18
#define BILLION 1000000000

/* That of took_ms or tookMs. Nothing above seconds counts: latency_min is a minimum. */
static double unit_of_key(const char *key)
{
    for (const char *at = key; *at; at++) {
        bool starts_word = at == key || strchr("_.-", at[-1]) ||
                           (isupper((unsigned char)*at) && islower((unsigned char)at[-1]));
        double unit = starts_word ? units_duration_nanos(at, strlen(at)) : 0;

        if (unit > 0 && unit <= BILLION)
            return unit;
    }
    return 0;
}

bool log_parse_duration_field(const char *text, struct duration_field *field, struct error *err)
{
    const char *colon = strrchr(text, ':');
    double unit = colon ? units_duration_nanos(colon + 1, strlen(colon + 1)) : unit_of_key(text);

    if (colon && (unit == 0 || colon == text))
        return error_set(err, "expected a field and one of the units ns, us, ms, s, m and h, as in took:ms");
    *field = (struct duration_field){xstrndup(text, colon ? (size_t)(colon - text) : strlen(text)), unit};
    return true;
}

enum duration_outcome log_scale_duration(double number, double unit, int64_t *nanos)
{
    if (number < 0 || number * unit > MAX_NANOS)
        return DURATION_BAD;
    *nanos = llround(number * unit);
    return unit > 0 ? DURATION_READ : DURATION_NEEDS_UNIT;
}

static bool take_decimal(const char **at, double *number)
{
    char *end;

    if (!isdigit((unsigned char)**at) || tolower((unsigned char)(*at)[1]) == 'x')
        return false;
    *number = strtod(*at, &end);
    *at = end;
    return true;
}

enum duration_outcome log_parse_duration(const char *text, double unit, int64_t *nanos)
{
    const char *at = text;
    double total = 0, number;

    do {
        bool is_first = at == text;

        if (!take_decimal(&at, &number))
            return DURATION_BAD;
        at += strspn(at, " ");

        size_t length = strcspn(at, DIGITS " ");

        if (length || !is_first)
            unit = units_duration_nanos(at, length);
        if (unit == 0)
            return is_first && !*at ? DURATION_NEEDS_UNIT : DURATION_BAD;
        total += number * unit;
        at += length + strspn(at + length, " ");
    } while (*at);
    return log_scale_duration(total, 1, nanos);
}

/* Only one unit puts the number between 1973 and 2255. */
static int64_t parse_epoch(const char *at)
{
    int64_t whole;

    if (!take_number(&at, &whole))
        return NO_TIME;

    int64_t fraction = take_fraction(&at);

    for (int64_t unit = BILLION; unit && !*at; unit /= 1000)
        if (whole >= (int64_t)1e17 / unit && whole < (int64_t)MAX_NANOS / unit)
            return whole * unit + fraction * unit / BILLION;
    return NO_TIME;
}

int64_t log_parse_time(const char *text)
{
    int64_t nanos;

    return date_parse(text, &nanos) ? nanos : parse_epoch(text);
}

/* Whether the list has the word, whatever its case and underscores: NotFound is NOT_FOUND. */
static bool is_among(const char *word, const char *list)
{
    char plain[32] = " ";
    size_t length = 1;

    for (; *word && *word != ' ' && length < sizeof plain - 2; word++)
        if (*word != '_')
            plain[length++] = (char)tolower((unsigned char)*word);
    plain[length] = ' ';
    return !*word && strstr(list, plain);
}

enum status_outcome log_judge_status(const char *status, bool may_be_grpc)
{
    static const char passed[] = " ok done success succeeded completed deferred dropped deduplicated ";
    static const char failed[] =
        " fail failed failure error "
        "canceled cancelled unknown invalidargument deadlineexceeded notfound "
        "alreadyexists permissiondenied resourceexhausted failedprecondition aborted "
        "outofrange unimplemented internal unavailable dataloss unauthenticated ";
    const int last_grpc_code = 16;
    const char *at = status;
    int64_t code;

    if (!take_number(&at, &code) || (*at && *at != ' '))
        return is_among(status, passed)   ? STATUS_PASSED
               : is_among(status, failed) ? STATUS_FAILED
                                          : STATUS_UNKNOWN;
    if (code >= 100 && code < 600)
        return code >= 500 ? STATUS_FAILED : STATUS_PASSED;
    if (may_be_grpc && code <= last_grpc_code)
        return code ? STATUS_FAILED : STATUS_PASSED;
    return STATUS_UNKNOWN;
}
