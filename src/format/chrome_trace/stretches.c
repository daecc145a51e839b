#include "format/chrome_trace/stretches.h"

#include "format/json_formats.h"
#include "profile/time.h"

/* Past so many stretches, time is cut into slices: at first the most, and then ever fewer. */
enum { MAX_STRETCHES = 3 << 19, MOST_SLICES = 1 << 16, ENOUGH_SLICES = 1000 };

/* No machine has been up for thirty years, so a later time is a date. */
#define FIRST_DATE INT64_C(1000000000000000000)

static const struct {
    const char *name, *unit;
    unsigned measures;
} types[] = {
    {"samples", "count", 1 << MEASURE_BUSY | 1 << MEASURE_IDLE},
    {"cpu", "nanoseconds", 1 << MEASURE_BUSY},
    {"wall", "nanoseconds", 1 << MEASURE_BUSY | 1 << MEASURE_IDLE},
    {"time", "nanoseconds", 1 << MEASURE_SPAN},
    {"async", "nanoseconds", 1 << MEASURE_ASYNC},
};

void chrome_stretches_cover(struct chrome_stretches *stretches, int64_t start, int64_t end)
{
    stretches->start = stretches->has_range ? MIN(stretches->start, start) : start;
    stretches->end = stretches->has_range ? MAX(stretches->end, end) : end;
    stretches->has_range = true;
}

uint32_t chrome_stretches_activity(struct chrome_stretches *stretches, struct chrome_activity activity)
{
    uint32_t index = intern(&stretches->activities, &activity, sizeof activity);

    if (index == stretches->latest.count)
        array_push(&stretches->latest, NONE);
    stretches->measures |= 1U << activity.measure;
    return index;
}

static void join_or_push(struct chrome_stretches *stretches, struct chrome_stretch stretch)
{
    uint32_t *latest = &stretches->latest.items[stretch.activity];
    struct chrome_stretch *other = *latest == NONE ? NULL : &stretches->all.items[*latest];

    if (other && stretches->slice && other->start <= stretch.start &&
        stretch.start - other->start < stretches->slice && other->length <= INT64_MAX - stretch.length) {
        other->length += stretch.length;
        other->count += stretch.count;
    } else {
        *latest = (uint32_t)stretches->all.count;
        array_push(&stretches->all, stretch);
    }
}

static void coarsen(struct chrome_stretches *stretches)
{
    int64_t length = stretches->end - stretches->start;

    while (stretches->all.count > MAX_STRETCHES * 3 / 4 && stretches->slice < length) {
        size_t count = stretches->all.count;

        stretches->slice = !stretches->slice               ? length / MOST_SLICES + 1
                           : stretches->slice < length / 2 ? stretches->slice * 2
                                                           : length;
        stretches->all.count = 0;
        array_each (latest, &stretches->latest)
            *latest = NONE;
        for (size_t i = 0; i < count; i++)
            join_or_push(stretches, stretches->all.items[i]);
    }
}

void chrome_stretches_add(struct chrome_stretches *stretches, uint32_t activity, int64_t start, int64_t end)
{
    chrome_stretches_cover(stretches, start, end);
    join_or_push(stretches, (struct chrome_stretch){start, end - start, activity, 1});
    if (stretches->all.count >= MAX_STRETCHES)
        coarsen(stretches);
}

static uint32_t make_labels(struct chrome_threads *threads, const struct chrome_activity *activity)
{
    struct builder *builder = threads->builder;
    struct label labels[CHROME_THREAD_LABELS + 2] = {{.text = activity->category},
                                                     {.text = activity->detail}};
    size_t count = 0;

    labels[0].key = builder_string(builder, "category");
    labels[1].key = builder_string(builder, "detail");
    chrome_threads_labels(threads, activity->thread, labels + 2);
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (labels[i].text != EMPTY_STRING)
            labels[count++] = labels[i];
    return builder_labels(builder, labels, count);
}

static bool has_type(const struct chrome_stretches *stretches, size_t type)
{
    return types[type].measures & (stretches->measures ? stretches->measures : 1 << MEASURE_SPAN);
}

static void add_sample(const struct chrome_stretches *stretches, const struct chrome_stretch *stretch,
                       struct sample sample, int64_t origin, struct builder *builder)
{
    const struct chrome_activity *activity = intern_item(&stretches->activities, stretch->activity);
    int64_t values[COUNT_OF(types)];
    size_t count = 0;

    for (size_t type = 0; type < COUNT_OF(types); type++)
        if (has_type(stretches, type))
            values[count++] = !(types[type].measures & 1U << activity->measure) ? 0
                              : type                                            ? stretch->length
                                                                                : stretch->count;
    builder_sample_at(builder, sample, values, origin + (stretch->start - stretches->start));
}

/* The date at which the trace begins, or 0. */
static int64_t find_origin(const struct chrome_stretches *stretches, int64_t date)
{
    if (!stretches->has_range || (stretches->start < FIRST_DATE && date < FIRST_DATE))
        return 0;
    return stretches->start < FIRST_DATE ? MAX(date + stretches->start, 0) : stretches->start;
}

bool chrome_stretches_finish(struct chrome_stretches *stretches, struct chrome_threads *threads, int64_t date,
                             const struct reading *reading, struct error *err)
{
    struct builder *builder = reading->builder;
    uint32_t count = intern_count(&stretches->activities);
    struct sample *samples = xcalloc(count, sizeof *samples);
    int64_t length = stretches->end - stretches->start, origin = find_origin(stretches, date);
    bool ok = true;

    origin = origin <= INT64_MAX - length ? origin : 0;
    for (size_t type = 0; type < COUNT_OF(types); type++)
        if (has_type(stretches, type))
            builder_type(builder, types[type].name, types[type].unit);
    builder->profile->default_type = builder->profile->types.items[0].name;
    builder_input(builder, (struct input){.name = builder_string(builder, reading->name),
                                          .time_nanos = origin,
                                          .duration_nanos = length,
                                          .timing = FROM_ITS_TIME});
    for (uint32_t i = 0; ok && i < count; i++) {
        const struct chrome_activity *activity = intern_item(&stretches->activities, i);

        samples[i].labels = make_labels(threads, activity);
        ok = call_paths_stack(&stretches->paths, activity->path, builder, &samples[i].stack, err) &&
             json_check_stacks(reading, err) && progress_step(reading->progress, "Indexing", i, count, err);
    }
    for (size_t i = 0; ok && i < stretches->all.count; i++)
        add_sample(stretches, &stretches->all.items[i], samples[stretches->all.items[i].activity], origin,
                   builder);
    builder_end_timed_sums(builder, origin ? SINCE_EPOCH : SINCE_START);
    if (stretches->slice > length / ENOUGH_SLICES)
        reading_warn(reading, "it is so large that when things happened is kept only to %.1f%% of its length",
                     100 * (double)stretches->slice / (double)length);
    free(samples);
    return ok;
}

void chrome_stretches_free(struct chrome_stretches *stretches)
{
    call_paths_free(&stretches->paths);
    intern_free(&stretches->activities);
    array_free(&stretches->latest);
    array_free(&stretches->all);
}
