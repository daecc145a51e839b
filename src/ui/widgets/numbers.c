#include "ui/widgets/numbers.h"

#include <math.h>

#define MOST_DECIMALS 6
/* So that the logarithm of 0.01 is not taken for a little less than -2. */
#define SLACK 1e-9

static struct quantity convert(const struct value_format *format, double value, const char *to)
{
    return units_convert(value * format->ratio, format->from, to);
}

/* Those down to the first digit of the number. */
static int decimals_to_reach(double number)
{
    return (int)CLAMP(ceil(-log10(number) - SLACK), -MOST_DECIMALS, MOST_DECIMALS);
}

/* Four or five digits of the total, and none that the samples leave at zero or to chance. */
static int count_decimals(const struct value_format *format, double total, const char *unit)
{
    double whole = fabs(convert(format, total, unit).value),
           grain = convert(format, format->grain, unit).value;
    int most = whole > 0 ? decimals_to_reach(whole) + (whole < 100 ? 3 : 4) : 2, decimals = 0;

    if (format->period > 0)
        most = MIN(most, decimals_to_reach(convert(format, format->period, unit).value));
    while (decimals < MIN(most, MOST_DECIMALS) &&
           !(grain > 0.5 && fabs(grain - round(grain)) < SLACK * grain)) {
        decimals++;
        grain *= 10;
    }
    return decimals;
}

static struct short_text spell(const char *sign, long double size, int decimals, const char *unit)
{
    long double least = powl(10, -decimals);
    bool is_too_small = size <= least / 2 * (1 + SLACK);
    struct short_text text;

    snprintf(text.text, sizeof text.text, "%s%s%.*Lf%s", sign, is_too_small ? "<" : "", decimals,
             is_too_small ? least : size, unit);
    return text;
}

static struct short_text spell_value(const struct value_format *format, long double value, const char *plus)
{
    /* With unit=auto, the user has asked for each value in a unit of its own. */
    double total = text_equal(format->to, "auto") || !format->total ? (double)value : (double)format->total;
    const char *unit = convert(format, total, format->to).unit;
    const char *to = *unit ? unit : format->to;
    /* Rounded as reports round it; but a double would lose the last digits of a large count. */
    long double shown = *unit ? convert(format, (double)value, to).value : value * format->ratio;

    if (value == 0)
        return (struct short_text){"0"};
    return spell(value < 0 ? "-" : plus, fabsl(shown), count_decimals(format, total, to), unit);
}

struct short_text numbers_value(const struct value_format *format, long double value)
{
    return spell_value(format, value, "");
}

struct short_text numbers_delta(const struct value_format *format, double delta)
{
    return spell_value(format, delta, "+");
}

struct short_text numbers_share(const struct value_format *format, int64_t part, int64_t whole)
{
    bool are_few = fabs((double)format->total) <= 100 * fmax(format->grain, format->period);

    if (!part || !whole)
        return (struct short_text){"0%"};

    double percent = fabs((double)part / (double)whole) * 100;

    return spell("", fmin(percent, 99999), are_few || percent >= 999.9 ? 0 : 1, "%");
}

void numbers_widen(struct number_span *span, double value)
{
    if (value == 0 || !isfinite(value))
        return;
    span->least = span->least > 0 ? fmin(span->least, fabs(value)) : fabs(value);
    span->most = fmax(span->most, fabs(value));
}

struct short_text numbers_in_span(struct number_span span, double value, const char *from, const char *to)
{
    if (value == 0 || isnan(value))
        return value == 0 ? (struct short_text){"0"} : (struct short_text){"-"};
    numbers_widen(&span, value);

    const char *unit = units_convert(span.most / (span.least < span.most / 1000 ? 10 : 1), from, to).unit;
    double ratio = units_convert(1, from, unit).value;
    int first = decimals_to_reach(span.most * ratio);
    int decimals =
        CLAMP(decimals_to_reach(span.least * ratio) + 1, first + 2, MAX(MIN(first + 4, 3), first + 2));

    return spell(value < 0 ? "-" : "", fabs(value) * ratio, CLAMP(decimals, 0, MOST_DECIMALS), unit);
}
