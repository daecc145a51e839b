#include "format/jfr/events.h"

#include "profile/time.h"

enum kind {
    EXECUTION,
    CPU_TIME,
    WALL,
    IN_NATIVE,
    ALLOCATION,
    NEW_BUFFER,
    OUTSIDE_BUFFER,
    LIVE,
    MONITOR,
    PARK,
    MALLOC,
    NATIVE_LOCK,
    /* The rest make no samples. */
    SETTING,
    CPU_LOSS,
    DATA_LOSS,
    PROFILER_LOG,
    KINDS
};

static const struct {
    const char *name;
    enum jfr_measure measure;
    enum jfr_role amount;
} kinds[KINDS + 1] = {
    [EXECUTION] = {"jdk.ExecutionSample", JFR_EXECUTION, JFR_UNUSED},
    [CPU_TIME] = {"jdk.CPUTimeSample", JFR_CPU_TIME, JFR_DURATION},
    [WALL] = {"profiler.WallClockSample", JFR_WALL, JFR_UNUSED},
    [IN_NATIVE] = {"jdk.NativeMethodSample", JFR_IN_NATIVE, JFR_UNUSED},
    [ALLOCATION] = {"jdk.ObjectAllocationSample", JFR_ALLOCATED, JFR_WEIGHT},
    [NEW_BUFFER] = {"jdk.ObjectAllocationInNewTLAB", JFR_ALLOCATED, JFR_WEIGHT},
    [OUTSIDE_BUFFER] = {"jdk.ObjectAllocationOutsideTLAB", JFR_ALLOCATED, JFR_SIZE},
    [LIVE] = {"profiler.LiveObject", JFR_LIVE, JFR_SIZE},
    [MONITOR] = {"jdk.JavaMonitorEnter", JFR_MONITOR, JFR_DURATION},
    [PARK] = {"jdk.ThreadPark", JFR_PARK, JFR_DURATION},
    [MALLOC] = {"profiler.Malloc", JFR_MALLOC, JFR_SIZE},
    [NATIVE_LOCK] = {"profiler.NativeLock", JFR_NATIVE_LOCK, JFR_DURATION},
    [SETTING] = {"jdk.ActiveSetting", JFR_MEASURES, JFR_UNUSED},
    [CPU_LOSS] = {"jdk.CPUTimeSamplesLost", JFR_MEASURES, JFR_UNUSED},
    [DATA_LOSS] = {"jdk.DataLoss", JFR_MEASURES, JFR_UNUSED},
    [PROFILER_LOG] = {"profiler.Log", JFR_MEASURES, JFR_UNUSED},
    [KINDS] = {NULL, JFR_MEASURES, JFR_UNUSED},
};

/* The work on one chunk. */
struct pass {
    struct jfr_events *events;
    struct jfr_chunk *chunk;
    const struct progress *progress;
    uint8_t *kind_of_type;
    bool is_present[KINDS], is_wanted[KINDS];
    bool is_profilers; /* async-profiler wrote it */
    bool has_sleepers; /* among its execution samples */
    text_buffer name, value;
};

static enum kind kind_of(const struct pass *pass, uint32_t type)
{
    return type == NONE ? KINDS : pass->kind_of_type[type];
}

typedef bool event_fn(struct pass *pass, enum kind kind, const struct jfr_object *event, struct error *err);

static bool each_wanted(struct pass *pass, event_fn *use, struct error *err)
{
    struct jfr_values *values = &pass->chunk->values;
    struct jfr_bytes rest = pass->chunk->records, body;
    struct jfr_object event;
    uint64_t id;

    for (size_t done = 1; jfr_take_record(&rest, &id, &body); done++) {
        uint32_t type = id > 1 ? jfr_type_of_id(&values->metadata, id) : NONE;
        enum kind kind = kind_of(pass, type);

        if (done % (1 << 16) == 0 && !progress_report(pass->progress, "Reading", -1, err))
            return false;
        if (kind == KINDS)
            continue;
        pass->is_present[kind] = true;
        if (!pass->is_wanted[kind])
            continue;
        jfr_take_object(values, type, &body, &event);
        if (body.is_spoilt || (kinds[kind].amount && !event.of[kinds[kind].amount].field))
            return error_set(err, "an event of the type %s is malformed", kinds[kind].name);
        if (!use(pass, kind, &event, err))
            return false;
        if (values->allowance < 0)
            return error_set(err, "it refers to far more than it holds");
    }
    return true;
}

static int64_t time_of(const struct pass *pass, const struct jfr_object *event)
{
    struct jfr_value ticks = event->of[JFR_TIME];

    return ticks.field ? jfr_chunk_time(pass->chunk, (uint64_t)jfr_number(&pass->chunk->values, ticks))
                       : NO_TIME;
}

/* For async-profiler, a sample of CPU time is in STATE_DEFAULT; before version 3, in STATE_RUNNABLE. */
static uint32_t state_of(struct pass *pass, const struct jfr_object *event)
{
    const char *state = jfr_text(&pass->chunk->values, event->of[JFR_STATE], &pass->name);

    return text_equal(state, "STATE_RUNNABLE")   ? JFR_IS_RUNNING
           : text_equal(state, "STATE_SLEEPING") ? JFR_IS_SLEEPING
                                                 : 0;
}

static int64_t *first_time_of(struct jfr_events *events, struct jfr_thread thread)
{
    uint32_t key[] = {events->input, thread.name, thread.id};
    uint32_t index = intern(&events->allocating, key, sizeof key);

    if (index == events->first_times.count)
        array_push(&events->first_times, INT64_MAX);
    return &events->first_times.items[index];
}

/* Learns what must be known before the first sample, as events are in no order. */
static bool survey(struct pass *pass, enum kind kind, const struct jfr_object *event, struct error *err)
{
    struct jfr_events *events = pass->events;
    struct jfr_values *values = &pass->chunk->values;

    if (kind == SETTING) {
        uint32_t of = jfr_type_of_id(&values->metadata, (uint64_t)jfr_number(values, event->of[JFR_ID]));

        jfr_settings_set(&events->settings, kinds[kind_of(pass, of)].measure,
                         jfr_text(values, event->of[JFR_NAME], &pass->name),
                         jfr_text(values, event->of[JFR_VALUE], &pass->value), events->names.builder,
                         events->samples.totals);
        pass->is_profilers |= text_equal(text_of(&pass->name), "version");
    } else if (kind == ALLOCATION) {
        int64_t *first = first_time_of(events, jfr_names_thread(&events->names, event->of[JFR_THREAD]));

        *first = MIN(*first, time_of(pass, event));
    } else if (kind == EXECUTION) {
        pass->has_sleepers |= state_of(pass, event) == JFR_IS_SLEEPING;
        pass->is_wanted[EXECUTION] = !pass->has_sleepers;
    } else if (kind == CPU_LOSS) {
        events->lost_cpu_samples += CLAMP(jfr_number(values, event->of[JFR_COUNT]), 0, INT32_MAX);
    }
    return true;
}

static bool add_sample(struct pass *pass, enum kind kind, const struct jfr_object *event, struct error *err)
{
    struct jfr_events *events = pass->events;
    const struct jfr_values *values = &pass->chunk->values;
    struct jfr_stack stack = jfr_names_stack(&events->names, event->of[JFR_STACK]);
    struct jfr_key key = {events->input,
                          kinds[kind].measure,
                          stack.stack,
                          jfr_names_class(&events->names, event->of[JFR_CLASS]),
                          stack.is_truncated ? JFR_IS_TRUNCATED : 0,
                          jfr_names_thread(&events->names, event->of[JFR_THREAD])};
    int64_t interval = jfr_settings_wall_interval(&events->settings);
    int64_t time = kind == LIVE ? NO_TIME : time_of(pass, event), count = 1, amount = 0;
    /* Before version 4, and with nobatch, async-profiler has no event of its own for the wall clock. */
    bool may_be_wall = kind == EXECUTION && pass->is_profilers && (interval || pass->has_sleepers);
    uint32_t state = kind == WALL || may_be_wall ? state_of(pass, event) : 0;

    if (kind == WALL || state) {
        key.measure = JFR_WALL;
        key.marks |= state;
        count = event->of[JFR_COUNT].field ? jfr_number(values, event->of[JFR_COUNT]) : 1;
        if (__builtin_mul_overflow(count, interval, &amount))
            amount = -1;
        events->samples.totals[JFR_WALL].lacks_amounts |= !interval;
    } else if (kinds[kind].amount == JFR_DURATION) {
        amount = jfr_chunk_span(pass->chunk, (uint64_t)jfr_number(values, event->of[JFR_TIME]),
                                event->of[JFR_DURATION]);
    } else if (kinds[kind].amount) {
        amount = jfr_number(values, event->of[kinds[kind].amount]);
    }
    if (count < 0 || amount < 0) {
        events->negative++;
        return true;
    }

    bool is_first = kind == ALLOCATION && key.thread.id && time == *first_time_of(events, key.thread);

    key.marks |= is_first ? JFR_IS_FIRST : 0;
    if (!jfr_samples_add(&events->samples, key, time, count, amount, err))
        return false;
    events->incomplete += stack.is_incomplete;
    events->first_count += is_first;
    events->first_bytes += is_first ? amount : 0;
    return true;
}

static void find_kinds(struct pass *pass)
{
    const struct jfr_metadata *metadata = &pass->chunk->values.metadata;

    pass->kind_of_type = xcalloc(metadata->types.count, 1);
    for (uint32_t type = 0; type < metadata->types.count; type++) {
        enum kind kind = 0;

        while (kind < KINDS && !text_equal(kinds[kind].name, jfr_type_name(metadata, type)))
            kind++;
        pass->kind_of_type[type] = (uint8_t)kind;
        pass->is_profilers |= kind == PROFILER_LOG;
    }
}

bool jfr_events_read(struct jfr_events *events, struct jfr_chunk *chunk, const struct progress *progress,
                     struct error *err)
{
    struct pass pass = {events, chunk, progress,
                        .is_wanted = {[SETTING] = true, [ALLOCATION] = true, [CPU_LOSS] = true}};

    events->samples.length += (double)chunk->duration;
    find_kinds(&pass);
    pass.is_wanted[EXECUTION] = pass.is_profilers;
    jfr_names_begin(&events->names, &chunk->values);

    bool ok = each_wanted(&pass, survey, err);

    for (enum kind kind = 0; kind < KINDS; kind++)
        pass.is_wanted[kind] = kind < SETTING;
    /* An allocation sample stands for the events of both other kinds, which are the finer account. */
    pass.is_wanted[ALLOCATION] = !pass.is_present[NEW_BUFFER];
    pass.is_wanted[OUTSIDE_BUFFER] = pass.is_present[NEW_BUFFER] || !pass.is_present[ALLOCATION];
    events->has_lost_data |= pass.is_present[DATA_LOSS];
    ok = ok && each_wanted(&pass, add_sample, err);
    free(pass.kind_of_type);
    array_free(&pass.name);
    array_free(&pass.value);
    return ok;
}

void jfr_events_free(struct jfr_events *events)
{
    jfr_names_free(&events->names);
    jfr_samples_free(&events->samples);
    intern_free(&events->allocating);
    array_free(&events->first_times);
}
