#include "report/values.h"

#include <math.h>

#include "compare/runs.h"

/* Enough samples to tell how fine they all are. */
#define PROBES 256

static uint64_t common_divisor(uint64_t left, uint64_t right)
{
    while (right) {
        uint64_t rest = left % right;

        left = right;
        right = rest;
    }
    return left;
}

static void find_fineness(struct value_format *format, const struct result *result)
{
    const struct profile *profile = result->profile;
    size_t count = profile_count_singles(profile);
    uint64_t grain = (uint64_t)pair_size(result->whole);
    double period = profile->inputs.count ? runs_period(result, 0, result->type) : 0;

    /* Among many ticks of a clock, the smallest is its period. */
    if (period == 0 && count >= PROBES / 4 && profile_type_is(profile, result->type, TYPE_CPU))
        period = (double)grain;

    for (size_t single = 0; single < count; single += count / PROBES + 1) {
        int64_t value = profile_single_value(profile, single, result->type);
        uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;

        grain = common_divisor(size, grain);
        period = size ? fmin(period, (double)size) : period;
    }
    format->grain = (double)grain;
    format->period = period;
}

struct value_format values_each(const struct result *result, const struct settings *settings)
{
    double divisor = (double)result->profile->types.items[result->type].divisor;
    struct value_format format = {result_unit(result), settings->query.unit,
                                  1 / settings->divide_by / divisor, result->total,
                                  .decimals = (int)lround(log10(divisor))};

    if (!result->query.mean)
        find_fineness(&format, result);
    return format;
}

long double values_divided(const struct value_format *format, int64_t value)
{
    if (format->decimals)
        return (double)value * format->ratio;
    return format->ratio == 1 ? value : (int64_t)CLAMP((double)value * format->ratio, -0x1p62, 0x1p62);
}

static const char *fitting_unit(const struct value_format *format, double value)
{
    return units_convert(value, format->from, "auto").unit;
}

struct value_format values_common(const struct result *result, const struct settings *settings,
                                  const index_list *nodes)
{
    struct value_format format = values_each(result, settings);
    int64_t least = 0;

    if (!text_equal(format.to, "minimum") || !nodes->count)
        return format;
    array_each (node, nodes) {
        int64_t flat = result_flat(result, *node);
        int64_t size = llabs(flat ? flat : result_cum(result, *node));

        if (size && (!least || size < least))
            least = size;
    }

    double smallest = (double)values_divided(&format, least ? least : result->total);
    double total = (double)values_divided(&format, result->total);

    /* Two decimals still show the smallest value in a unit that is a hundred times too large for it. */
    format.to = fitting_unit(&format, smallest);
    if (!text_equal(format.to, fitting_unit(&format, total)) && smallest * 100 < total)
        format.to = fitting_unit(&format, smallest * 100);
    if (!*format.to)
        format.to = format.from;
    return format;
}

struct short_text values_spell(const struct value_format *format, double divided)
{
    struct short_text text;

    if (!format->decimals || *units_convert(divided, format->from, format->to).unit)
        return units_format(divided, format->from, format->to);

    double scale = pow(10, MAX(format->decimals, 2)), rounded = round(divided * scale) / scale;

    snprintf(text.text, sizeof text.text, "%.*f", MAX(format->decimals, 2), rounded == 0 ? 0 : rounded);

    char *end = text.text + strlen(text.text);

    while (end[-1] == '0')
        end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    return text;
}

struct short_text values_text(const struct value_format *format, int64_t value)
{
    return values_spell(format, (double)values_divided(format, value));
}

struct short_text values_percent(const struct value_format *format, int64_t value)
{
    return units_percent((double)value, (double)format->total);
}

void values_describe(struct sheet *sheet, const struct result *result, const struct value_format *format)
{
    sheet_fact(sheet, "sample_type", profile_type_name(result->profile, result->type));
    sheet_fact(sheet, "unit", result_unit(result));
    sheet_fact_number(sheet, "total", values_divided(format, result->total));
}

void values_put(struct sheet *sheet, const struct value_format *format, int64_t value)
{
    sheet_number(sheet, values_divided(format, value), values_text(format, value).text);
    sheet_text(sheet, values_percent(format, value).text);
}
