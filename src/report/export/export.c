#include "report/export/export.h"

#include <math.h>

#include "analysis/extract.h"
#include "base/units.h"

/* 100 * 0.01 need not be exactly 1. */
#define ROUNDING_SLACK 1e-9

bool export_check_whole(const struct profile *profile, uint32_t type, const struct settings *settings,
                        struct error *err)
{
    double divisor = (double)profile->types.items[type].divisor;

    return divisor == 1 || divisor * settings->divide_by <= 1 + ROUNDING_SLACK ||
           error_set(err,
                     "this format has no fractional counts; divide_by=%g writes them %.0f times as large",
                     1 / divisor, divisor);
}

/* Whole counts are truncated, as in pprof. */
static void divide_type(struct profile *profile, uint32_t type, double divide_by)
{
    double divisor = (double)profile->types.items[type].divisor, ratio = 1 / (divide_by * divisor);

    for (size_t i = type; ratio != 1 && i < profile->values.count; i += profile->types.count) {
        double value = CLAMP((double)profile->values.items[i] * ratio, -0x1p62, 0x1p62);

        profile->values.items[i] = divisor == 1 ? (int64_t)value : llround(value);
    }
    profile->types.items[type].divisor = 1;
}

bool export_profile(const struct report *report, bool divides, struct profile **out, struct error *err)
{
    struct query query = extract_query(&report->settings->query);
    struct result *result;
    struct builder builder;

    if (!cache_get(report->cache, &query, &result, err))
        return false;
    builder_init(&builder);

    struct profile *profile = builder.profile;
    bool ok = extract_profile(result, report->cache->progress, &builder, err);

    for (uint32_t type = 0; ok && type < profile->types.count; type++) {
        ok = export_check_whole(profile, type, report->settings, err);
        if (divides || profile->types.items[type].divisor != 1)
            divide_type(profile, type, report->settings->divide_by);
    }
    if (report->program && profile->mappings.count)
        profile->mappings.items[0].file = builder_string(&builder, report->program);
    if (ok)
        *out = builder_freeze(&builder);
    builder_discard(&builder);
    result_release(result);
    return ok;
}

struct export_columns export_columns(const struct result *result, const struct settings *settings)
{
    const struct profile *profile = result->profile;
    const char *unit = settings->query.unit;
    double ratio;

    if (!units_ratio(result_unit(result), unit, &ratio)) {
        unit = result_unit(result);
        ratio = 1;
    }
    return (struct export_columns){
        result, unit, (long double)ratio / settings->divide_by / profile->types.items[result->type].divisor,
        result_has_base(profile, &result->query) && !profile->subtracted ? SIDE_COUNT : 1};
}

long double export_value(const struct export_columns *columns, struct pair value, size_t column)
{
    if (columns->count == 1)
        return result_net(columns->result, value) * columns->ratio;
    if (column == 0)
        return value.of[SIDE_BASE] * columns->ratio;
    return (long double)value.of[SIDE_NEW] * columns->result->new_scale * columns->ratio;
}
