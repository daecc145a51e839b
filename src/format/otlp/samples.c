#include "format/otlp/samples.h"

#include <math.h>

#include "format/stretches.h"
#include "profile/meaning.h"
#include "profile/time.h"
#include "stream/limits.h"

/* A resource's are repeated in each of its samples, which without a limit would take quadratic time. */
#define MAX_LABELS 1024
/* Only a message of unusual size has so many. */
#define SAMPLES_PER_REPORT (1 << 20)

/* When some profiles began and ended. */
struct dates {
    int64_t first_start, last_start, first_end, last_end; /* all 0 until one has a date */
};

struct type {
    struct sample_type name, period_type;
    int64_t period;
    bool has_samples, has_other_periods, is_cumulative;
    size_t messages, last_message; /* that have samples of it */
    struct dates dates;
};

/* What events must share to be joined. */
struct owner {
    uint32_t stack, labels, type;
    uint32_t dating;
};

enum { DATED_NOT, DATED_BY_PROFILE, DATED_BY_ITSELF };

/* The profile being read. */
struct run {
    uint32_t type;
    int64_t start; /* or 0 */
};

struct otlp_samples {
    const struct reading *reading;
    struct builder *builder;
    struct interner type_keys;
    ARRAY(struct type) types;
    struct interner owners;
    struct stretches stretches; /* an event's value is its length */
    int64_t origin;             /* the first date, from which they count */
    struct dates dates, event_dates;
    int64_t undated_duration;
    size_t messages, events, next_report;
    bool has_short_values;

    struct otlp_sample sample;
    label_list resource, labels;
};

struct otlp_samples *otlp_samples_new(const struct reading *reading)
{
    struct otlp_samples *samples = xcalloc(1, sizeof *samples);

    samples->reading = reading;
    samples->builder = reading->builder;
    return samples;
}

void otlp_samples_free(struct otlp_samples *samples)
{
    intern_free(&samples->type_keys);
    array_free(&samples->types);
    intern_free(&samples->owners);
    stretches_free(&samples->stretches);
    otlp_sample_free(&samples->sample);
    array_free(&samples->resource);
    array_free(&samples->labels);
    free(samples);
}

static void cover(struct dates *dates, int64_t start, int64_t end)
{
    if (!dates->first_start)
        *dates = (struct dates){start, start, end, end};
    *dates = (struct dates){MIN(dates->first_start, start), MAX(dates->last_start, start),
                            MIN(dates->first_end, end), MAX(dates->last_end, end)};
}

/* Whether one of the profiles began only when another had ended. */
static bool are_successive(const struct dates *dates)
{
    return dates->last_start > dates->first_start && dates->last_start >= dates->first_end;
}

static int64_t positive(uint64_t number)
{
    return number <= INT64_MAX ? (int64_t)number : 0;
}

static bool refuse_labels(struct error *err)
{
    return error_set_kind(err, ERROR_UNSUPPORTED, "a sample has more labels than the limit of %d",
                          MAX_LABELS);
}

static bool add_labels(label_list *labels, struct label_set more, struct error *err)
{
    if (labels->count + more.count > MAX_LABELS)
        return refuse_labels(err);
    array_each (label, &more)
        array_push(labels, *label);
    return true;
}

/* What a sample says of a key replaces what its resource does. */
static bool find_labels(struct otlp_samples *samples, struct otlp_dictionary *dictionary, uint32_t *set,
                        struct error *err)
{
    label_list *labels = &samples->labels;
    bool ok = true;

    labels->count = 0;
    array_each (index, &samples->sample.attributes)
        ok = ok && add_labels(labels, otlp_entry_labels(dictionary, &dictionary->attributes, *index), err);
    array_each (index, &samples->sample.links)
        ok = ok && add_labels(labels, otlp_entry_labels(dictionary, &dictionary->links, *index), err);

    size_t own = labels->count;

    array_each (label, &samples->resource) {
        bool is_replaced = false;

        for (size_t i = 0; i < own; i++)
            is_replaced |= labels->items[i].key == label->key;
        ok = ok && add_labels(labels, (struct label_set){label, !is_replaced}, err);
    }
    *set = builder_labels(samples->builder, labels->items, labels->count);
    return ok && (samples->builder->profile->label_sets.bytes.count <= samples->reading->stream->limit ||
                  stream_refuse_size(samples->reading->stream->limit, err));
}

/* 1.8 did not yet ask for a value for each time. Writers gave their sum, or else always 1. */
static int64_t value_of(const struct otlp_sample *sample, size_t event)
{
    if (sample->values.count > 1)
        return (int64_t)sample->values.items[event];

    int64_t sum = sample->values.count ? (int64_t)sample->values.items[0] : 1;
    int64_t events = (int64_t)MAX(sample->times.count, 1), rest = sum % events;

    return sum == 1 ? 1 : sum / events + ((int64_t)event < llabs(rest) ? ORDER(rest, 0) : 0);
}

static void add_event(struct otlp_samples *samples, struct owner owner, struct run run, int64_t time,
                      int64_t value)
{
    owner.dating = time ? DATED_BY_ITSELF : run.start ? DATED_BY_PROFILE : DATED_NOT;
    if (time)
        cover(&samples->event_dates, time, time);
    if (!samples->origin)
        samples->origin = run.start ? run.start : time;
    time = time ? time : run.start;
    stretches_add(&samples->stretches, intern(&samples->owners, &owner, sizeof owner),
                  time ? (double)(time - samples->origin) : 0, (double)value);
    samples->events++;
}

static bool add_sample(struct otlp_samples *samples, struct otlp_dictionary *dictionary, struct run run,
                       struct error *err)
{
    const struct otlp_sample *raw = &samples->sample;
    struct owner owner = {.stack = otlp_stack(dictionary, raw->stack), .type = run.type};
    size_t values = raw->values.count, times = raw->times.count;

    if (raw->has_packed_link || raw->links.count > 1)
        return error_set(err, "corrupt: a sample has a list where its link should be");
    if (values > 1 && times && times != values)
        return error_set(err, "corrupt: a sample has %zu values for %zu timestamp%s", values, times,
                         text_plural(times));
    if (!find_labels(samples, dictionary, &owner.labels, err))
        return false;
    samples->has_short_values |= values == 1 && times > 1;
    for (size_t event = 0; event < MAX(values, times); event++)
        add_event(samples, owner, run, times ? positive(raw->times.items[event]) : 0, value_of(raw, event));
    if (samples->events < samples->next_report)
        return true;
    samples->next_report = samples->events + SAMPLES_PER_REPORT;
    return progress_report(samples->reading->progress, "Reading", -1, err);
}

static struct sample_type type_in(struct otlp_dictionary *dictionary, struct wire value_type)
{
    return (struct sample_type){otlp_string(dictionary, wire_find(value_type, VALUE_TYPE_NAME).value),
                                otlp_string(dictionary, wire_find(value_type, VALUE_TYPE_UNIT).value),
                                .divisor = 1};
}

/* `header` has the fields of a profile, by their numbers. */
static struct run describe_run(struct otlp_samples *samples, struct otlp_dictionary *dictionary,
                               const struct wire_item *header, bool has_samples)
{
    struct type own = {.name = type_in(dictionary, header[PROFILE_TYPE].bytes),
                       .period_type = type_in(dictionary, header[PROFILE_PERIOD_TYPE].bytes),
                       .period = positive(header[PROFILE_PERIOD].value),
                       .has_samples = has_samples};
    struct run run = {0};
    int64_t duration = positive(header[PROFILE_DURATION].value);

    if (own.name.name == EMPTY_STRING && !own.has_samples)
        return run;
    run.type = intern_pair(&samples->type_keys, own.name.name, own.name.unit);
    run.start = positive(header[PROFILE_START].value);
    if (run.type == samples->types.count)
        array_push(&samples->types, own);

    struct type *type = &samples->types.items[run.type];

    if (!type->has_samples)
        *type = own;
    type->has_other_periods |= own.has_samples && own.period != type->period;
    type->is_cumulative |=
        wire_find(header[PROFILE_TYPE].bytes, VALUE_TYPE_TEMPORALITY).value == TEMPORALITY_CUMULATIVE;
    if (has_samples && type->last_message != samples->messages) {
        type->last_message = samples->messages;
        type->messages++;
    }
    if (run.start) {
        int64_t end = run.start + MIN(duration, INT64_MAX - run.start);

        cover(&type->dates, run.start, end);
        cover(&samples->dates, run.start, end);
    } else {
        samples->undated_duration = MAX(samples->undated_duration, duration);
    }
    return run;
}

static bool add_profile(struct otlp_samples *samples, struct wire profile, struct otlp_dictionary *dictionary,
                        enum otlp_layout layout, struct error *err)
{
    struct wire_item header[PROFILE_PERIOD + 1] = {0};
    bool has_samples = false;

    wire_each (item, profile) {
        if (item.number == PROFILE_SAMPLES && !has_samples) {
            otlp_sample_decode(&samples->sample, item.bytes, layout);
            has_samples = samples->sample.values.count || samples->sample.times.count;
        } else if (item.number < COUNT_OF(header)) {
            header[item.number] = item;
        }
    }

    struct run run = describe_run(samples, dictionary, header, has_samples);

    wire_each (item, profile) {
        if (item.number != PROFILE_SAMPLES)
            continue;
        otlp_sample_decode(&samples->sample, item.bytes, layout);
        if (!add_sample(samples, dictionary, run, err))
            return false;
    }
    return samples->types.count <= MAX_SAMPLE_TYPES ||
           error_set_kind(err, ERROR_UNSUPPORTED, "it has more sample types than the limit of %d",
                          MAX_SAMPLE_TYPES);
}

bool otlp_samples_add(struct otlp_samples *samples, const otlp_parts *parts,
                      struct otlp_dictionary *dictionary, enum otlp_layout layout, struct error *err)
{
    samples->next_report = samples->events + SAMPLES_PER_REPORT;
    samples->messages++;
    array_each (part, parts) {
        if (part == parts->items || part->resource.at != part[-1].resource.at)
            otlp_resource_labels(dictionary, part->resource, &samples->resource);
        if (samples->resource.count > MAX_LABELS)
            return refuse_labels(err);
        if (!add_profile(samples, part->profile, dictionary, layout, err))
            return false;
    }
    return otlp_dictionary_check(dictionary, err);
}

/* async-profiler gives a count and a total one name, and types are chosen by name. */
static void add_types(struct otlp_samples *samples)
{
    const struct profile *profile = samples->builder->profile;
    struct interner names = {0};

    array_each (type, &samples->types) {
        const char *stated =
            type->name.name == EMPTY_STRING ? "samples" : profile_string(profile, type->name.name);
        char *unit = xstrdup(profile_string(profile, type->name.unit));
        char *name =
            intern_find_string(&names, stated) == NONE ? xstrdup(stated) : xformat("%s_%s", stated, unit);

        intern_string(&names, name);
        builder_type(samples->builder, name, unit);
        free(name);
        free(unit);
    }
    intern_free(&names);
}

/* Where profiles follow one another, a sample without a time has at least that of its profile. */
static int64_t time_of(const struct otlp_samples *samples, const struct owner *owner, double start)
{
    const struct dates *dates = owner->dating == DATED_BY_ITSELF ? &samples->event_dates : &samples->dates;

    if (owner->dating == DATED_NOT || (owner->dating == DATED_BY_PROFILE && !are_successive(dates)))
        return NO_TIME;
    /* Only dates that are months apart are rounded, and that must not take them out of range. */
    return start >= (double)(dates->last_start - samples->origin)
               ? dates->last_start
               : MAX(samples->origin + (int64_t)start, dates->first_start);
}

static bool make_samples(struct otlp_samples *samples, struct error *err)
{
    size_t width = samples->types.count, limit = samples->reading->stream->limit;

    if (width > 1 && samples->stretches.all.count * width * sizeof(int64_t) > limit)
        return stream_refuse_size(limit, err);
    array_each (stretch, &samples->stretches.all)
        if (fabs(stretch->length) >= (double)INT64_MAX)
            return error_set(err, "corrupt: its total is too large");

    int64_t *values = xcalloc(width, sizeof *values);

    array_each (stretch, &samples->stretches.all) {
        const struct owner *owner = intern_item(&samples->owners, stretch->owner);

        values[owner->type] = (int64_t)stretch->length;
        builder_sample_at(samples->builder, (struct sample){.stack = owner->stack, .labels = owner->labels},
                          values, time_of(samples, owner, stretch->start));
        values[owner->type] = 0;
    }
    free(values);
    stretches_end(&samples->stretches, samples->reading);
    return true;
}

static struct input make_input(const struct otlp_samples *samples)
{
    struct dates dates = samples->dates;

    if (samples->event_dates.first_start)
        cover(&dates, samples->event_dates.first_start, samples->event_dates.last_end);
    return (struct input){.time_nanos = dates.first_start,
                          .duration_nanos =
                              MAX(dates.last_end - dates.first_start, samples->undated_duration)};
}

static void warn(const struct otlp_samples *samples)
{
    struct profile *profile = samples->builder->profile;

    if (samples->has_short_values)
        reading_warn(samples->reading,
                     "some samples have one value for several timestamps; a value of 1 counts "
                     "for each of them, and any other is shared among them");
    meaning_assign(profile);
    for (uint32_t index = 0; index < samples->types.count; index++) {
        const struct type *type = &samples->types.items[index];
        const char *name = profile_type_name(profile, index);

        if (type->has_other_periods && profile_type_is(profile, index, TYPE_SAMPLES))
            reading_warn(samples->reading,
                         "its profiles have different periods, so their %s are not of equal weight", name);
        if (are_successive(&type->dates) && profile_type_is(profile, index, TYPE_SNAPSHOT))
            reading_warn(samples->reading,
                         "snapshots of %s from several times are added up; -time chooses among them", name);
        else if (type->is_cumulative && type->messages > 1)
            reading_warn(samples->reading,
                         "its profiles of %s are cumulative and are added up, so what one repeats of another "
                         "counts again",
                         name);
    }
}

bool otlp_samples_finish(struct otlp_samples *samples, struct error *err)
{
    struct profile *profile = samples->builder->profile;
    size_t first = 0;

    if (!samples->types.count)
        return error_set(err, "cut off or empty: it holds no OpenTelemetry profile");
    add_types(samples);
    if (!make_samples(samples, err))
        return false;
    /* The protocol would have the first profile shown. */
    while (profile->samples.count && !samples->types.items[first].has_samples)
        first++;

    const struct type *shown = &samples->types.items[first];
    struct input input = make_input(samples);

    input.name = builder_string(samples->builder, samples->reading->name);
    input.period = shown->has_other_periods ? 0 : shown->period;
    profile->default_type = profile->types.items[first].name;
    profile->period_type = shown->period_type;
    builder_input(samples->builder, input);
    builder_end_times(samples->builder, SINCE_EPOCH);
    profile->merged = true; /* samples are also apart for their types and their messages */
    warn(samples);
    return true;
}
