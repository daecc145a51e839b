#include "analysis/trend.h"

static void forget_sums(struct capture *capture)
{
    intern_free(&capture->labels);
    array_free(&capture->values);
    capture->is_summed = false;
}

static void drop_oldest(struct trend *trend)
{
    forget_sums(trend->captures.items);
    profile_free(trend->captures.items[0].profile);
    memmove(trend->captures.items, trend->captures.items + 1,
            --trend->captures.count * sizeof *trend->captures.items);
}

static size_t bytes_held(const struct trend *trend)
{
    size_t bytes = 0;

    array_each (capture, &trend->captures) {
        const struct profile *profile = capture->profile;

        bytes += profile->strings.bytes.capacity + profile->locations.bytes.capacity +
                 profile->stacks.bytes.capacity + profile->values.capacity * sizeof(int64_t) +
                 profile->samples.capacity * sizeof(struct sample);
    }
    return bytes;
}

void trend_add(struct trend *trend, struct profile *profile)
{
    array_push(&trend->captures, (struct capture){.profile = profile});
    while (trend->captures.count > MAX_CAPTURES ||
           (trend->captures.count > 2 && bytes_held(trend) > MAX_CAPTURE_BYTES))
        drop_oldest(trend);
}

static bool sum_up(struct capture *capture, const struct query *query, const struct progress *progress,
                   struct error *err)
{
    struct result *result;

    if (!result_run(capture->profile, query, progress, &result, err))
        return false;
    for (uint32_t node = 0; node < result->nodes.count; node++) {
        if (intern_string(&capture->labels, result_label(result, node)) == capture->values.count / 2) {
            array_push(&capture->values, result_flat(result, node));
            array_push(&capture->values, result_cum(result, node));
        }
    }
    result_release(result);
    capture->is_summed = true;
    return true;
}

bool trend_prepare(struct trend *trend, const struct query *query, const struct progress *progress,
                   struct error *err)
{
    if (!trend->query.sample_index || !query_equal(&trend->query, query))
        array_each (capture, &trend->captures)
            forget_sums(capture);
    trend->query = *query;
    array_each (capture, &trend->captures)
        if (!capture->is_summed && !sum_up(capture, query, progress, err))
            return false;
    return true;
}

int64_t trend_value(const struct trend *trend, size_t capture, const char *label, enum sort_key measure)
{
    const struct capture *at = &trend->captures.items[capture];
    uint32_t index = intern_find_string(&at->labels, label);

    return index == NONE ? 0 : at->values.items[(size_t)index * 2 + (measure == SORT_CUM)];
}

int64_t trend_growth(const struct trend *trend, const char *label, enum sort_key measure)
{
    int64_t growth;

    return __builtin_sub_overflow(trend_value(trend, trend->captures.count - 1, label, measure),
                                  trend_value(trend, 0, label, measure), &growth)
               ? 0
               : growth;
}

void trend_free(struct trend *trend)
{
    while (trend->captures.count)
        drop_oldest(trend);
    array_free(&trend->captures);
}
