#include "format/jfr/samples.h"

#include "profile/time.h"

/* Past so many samples, equal ones within one slice of the recording are one. */
enum { MAX_SAMPLES = 1 << 19, SLICES = 1000 };

/* profile/meaning.c knows these names. */
static const struct {
    const char *count, *amount, *unit;
} types[JFR_MEASURES] = {
    [JFR_EXECUTION] = {"samples", NULL, NULL},
    [JFR_CPU_TIME] = {"cpu_samples", "cpu", "nanoseconds"},
    [JFR_WALL] = {"wall_samples", "wall", "nanoseconds"},
    [JFR_ALLOCATED] = {"alloc_samples", "alloc_space", "bytes"},
    [JFR_LIVE] = {"inuse_samples", "inuse_space", "bytes"},
    [JFR_MONITOR] = {"contentions", "delay", "nanoseconds"},
    [JFR_PARK] = {"parks", "park", "nanoseconds"},
    [JFR_MALLOC] = {"malloc_samples", "malloc_space", "bytes"},
    [JFR_NATIVE_LOCK] = {"native_contentions", "native_delay", "nanoseconds"},
    [JFR_IN_NATIVE] = {"native_samples", NULL, NULL},
};

static void place(struct jfr_samples *samples, struct jfr_sample sample)
{
    size_t index = samples->list.count;

    if (samples->slice) {
        int64_t key[] = {sample.key, sample.time / samples->slice};

        index = intern(&samples->places, key, sizeof key);
    }
    if (index < samples->list.count) {
        samples->list.items[index].count += sample.count;
        samples->list.items[index].amount += sample.amount;
    } else {
        array_push(&samples->list, sample);
    }
}

static void thin(struct jfr_samples *samples)
{
    size_t count = samples->list.count;

    intern_free(&samples->places);
    samples->places = (struct interner){0};
    samples->slice = (int64_t)CLAMP(samples->length / SLICES, 1, 0x1p62);
    samples->list.count = 0;
    for (size_t i = 0; i < count; i++)
        place(samples, samples->list.items[i]);
    samples->thinned_count = samples->list.count;
}

bool jfr_samples_add(struct jfr_samples *samples, struct jfr_key key, int64_t time, int64_t count,
                     int64_t amount, struct error *err)
{
    struct jfr_total *total = &samples->totals[key.measure];
    uint32_t index = intern(&samples->keys, &key, sizeof key);

    if (__builtin_add_overflow(total->count, count, &total->count) ||
        __builtin_add_overflow(total->amount, amount, &total->amount))
        return error_set(err, "its values add up to more than 64 bits hold");
    total->truncated += key.marks & JFR_IS_TRUNCATED ? count : 0;
    place(samples, (struct jfr_sample){index, time, count, amount});
    if (samples->list.count > MAX(MAX_SAMPLES, 2 * samples->thinned_count))
        thin(samples);
    return true;
}

enum jfr_measure jfr_samples_default(const struct jfr_samples *samples)
{
    for (enum jfr_measure measure = 0; measure < JFR_MEASURES; measure++)
        if (samples->totals[measure].count)
            return measure;
    return JFR_EXECUTION;
}

static uint32_t labels_of(struct builder *builder, const struct jfr_key *key)
{
    static const struct {
        enum jfr_mark mark;
        const char *key, *text;
    } marks[] = {{JFR_IS_TRUNCATED, "stack", "truncated"},
                 {JFR_IS_FIRST, "weight", "first"},
                 {JFR_IS_RUNNING, "state", "running"},
                 {JFR_IS_SLEEPING, "state", "sleeping"}};
    struct label labels[3 + COUNT_OF(marks)];
    size_t count = 0;

    if (key->thread.name != EMPTY_STRING)
        labels[count++] = (struct label){.key = builder_string(builder, "thread"), .text = key->thread.name};
    if (key->thread.id)
        labels[count++] =
            (struct label){.key = builder_string(builder, "tid"), .text = NONE, .number = key->thread.id};
    if (key->class != EMPTY_STRING)
        labels[count++] = (struct label){.key = builder_string(builder, "class"), .text = key->class};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (key->marks & marks[i].mark)
            labels[count++] = (struct label){.key = builder_string(builder, marks[i].key),
                                             .text = builder_string(builder, marks[i].text)};
    return builder_labels(builder, labels, count);
}

static bool has_amounts(const struct jfr_samples *samples, enum jfr_measure measure)
{
    return types[measure].amount && !samples->totals[measure].lacks_amounts;
}

/* Fills in the column of each measure's count, which that of its amount follows. */
static void add_types(const struct jfr_samples *samples, struct builder *builder, size_t *columns)
{
    struct profile *profile = builder->profile;

    for (enum jfr_measure measure = 0; measure < JFR_MEASURES; measure++) {
        columns[measure] = profile->types.count;
        if (measure != JFR_EXECUTION && !samples->totals[measure].is_enabled &&
            !samples->totals[measure].count)
            continue;
        builder_type(builder, types[measure].count, "count");
        if (has_amounts(samples, measure))
            builder_type(builder, types[measure].amount, types[measure].unit);
        if (measure == jfr_samples_default(samples))
            profile->default_type = array_last(&profile->types).name;
    }
}

void jfr_samples_finish(const struct jfr_samples *samples, struct builder *builder)
{
    uint32_t *labels = indices_new(intern_count(&samples->keys));
    size_t columns[JFR_MEASURES];

    add_types(samples, builder, columns);
    array_reserve(&builder->profile->values, samples->list.count * builder->profile->types.count);
    array_each (sample, &samples->list) {
        const struct jfr_key *key = intern_item(&samples->keys, sample->key);
        int64_t values[2 * JFR_MEASURES] = {0};

        if (labels[sample->key] == NONE)
            labels[sample->key] = labels_of(builder, key);
        values[columns[key->measure]] = sample->count;
        if (has_amounts(samples, key->measure))
            values[columns[key->measure] + 1] = sample->amount;
        builder_sample_at(builder, (struct sample){key->stack, labels[sample->key], key->input}, values,
                          sample->time);
    }
    free(labels);
}

void jfr_samples_free(struct jfr_samples *samples)
{
    intern_free(&samples->keys);
    intern_free(&samples->places);
    array_free(&samples->list);
}
