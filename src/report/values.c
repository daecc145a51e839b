#include "report/values.h"

struct value_format values_each(const struct result *result, const struct settings *settings)
{
    return (struct value_format){result_unit(result), settings->query.unit, 1 / settings->divide_by,
                                 result->total};
}

int64_t values_divided(const struct value_format *format, int64_t value)
{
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

struct short_text values_text(const struct value_format *format, int64_t value)
{
    return units_format((double)values_divided(format, value), format->from, format->to);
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
