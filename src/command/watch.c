#include "command/watch.h"

#include "base/date.h"
#include "base/thread.h"
#include "command/session.h"
#include "profile/series.h"
#include "query/pieces.h"

/* Beyond either, the oldest captures go. */
#define MOST_INPUTS 1000
#define MOST_SAMPLES 2000000

/* A log, a folder that grows or a profiling server has its own past in each reading. */
static bool stands_alone(const struct profile *capture)
{
    return capture->times.count || profile_is_served(capture, SIDE_NEW) ||
           profile_count_inputs(capture, SIDE_BASE) || series_judge(capture, NULL) == INPUTS_SERIES;
}

/* Whole captures, and at least the latest. */
static piece_list pieces_to_keep(const struct profile *earlier, const struct profile *fresh)
{
    size_t too_many = MAX(earlier->samples.count + fresh->samples.count, MOST_SAMPLES) - MOST_SAMPLES;
    size_t first = MAX(earlier->inputs.count + fresh->inputs.count, MOST_INPUTS) - MOST_INPUTS;
    const struct input *inputs = earlier->inputs.items;
    piece_list pieces = {0};

    if (too_many && earlier->samples.count)
        first = MAX(first, earlier->samples.items[MIN(too_many, earlier->samples.count) - 1].input + 1);
    first = MIN(first, earlier->inputs.count - 1);
    while (first && inputs[first - 1].time_nanos == inputs[first].time_nanos)
        first--;
    for (size_t input = first; input < earlier->inputs.count; input++)
        array_push(&pieces, (struct piece){(uint32_t)input, .side = SIDE_NEW});
    return pieces;
}

/* A file's own date may be old or missing, so a capture ends when it was read, but overlaps no other. */
static void set_dates(struct input *inputs, size_t first, size_t end, int64_t read_at)
{
    int64_t longest = 0, date;

    for (size_t i = first; i < end; i++)
        longest = MAX(longest, MIN(inputs[i].duration_nanos, NANOS_PER_DAY));
    date = read_at - longest;
    if (first)
        date = MAX(date,
                   inputs[first - 1].time_nanos + CLAMP(inputs[first - 1].duration_nanos, 1, NANOS_PER_DAY));
    for (size_t i = first; i < end; i++)
        inputs[i].time_nanos = date;
}

static void extend_series(struct watch_job *job, const struct progress *progress)
{
    const struct profile *fresh = job->loaded.sides[SIDE_NEW];

    if (stands_alone(fresh) || (job->earlier_date && stands_alone(job->earlier)))
        return;

    piece_list pieces = pieces_to_keep(job->earlier, fresh);
    struct profile *kept = NULL;
    struct merger merger;
    struct error ignored; /* a capture of another kind begins a new series */

    merger_init(&merger);
    if (pieces_join(job->earlier, &pieces, 0, 1, progress, &kept, &ignored) &&
        merger_add(&merger, kept, MERGE_KEEP_SIDES, &ignored) &&
        merger_add(&merger, fresh, MERGE_KEEP_SIDES, &ignored)) {
        job->series = merger_finish(&merger);
        string_list_free(&job->series->warnings);
        if (job->earlier_date)
            set_dates(job->series->inputs.items, 0, pieces.count, job->earlier_date);
        set_dates(job->series->inputs.items, pieces.count, job->series->inputs.count, date_now());
    }
    merger_discard(&merger);
    profile_free(kept);
    array_free(&pieces);
}

static bool still_wanted(void *context, const char *activity, double done)
{
    return !((struct watch_job *)context)->cancelled;
}

static void *read_sources(void *context)
{
    struct watch_job *job = context;
    struct load load = {
        .progress = &(struct progress){still_wanted, job}, .unsaved = &job->fetched, .times = &job->times};

    if (load_can_repeat(&job->sources, &job->err) &&
        load_sources(&job->sources, &load, &job->loaded, &job->err))
        extend_series(job, load.progress);
    job->done = true;
    return NULL;
}

static void start_job(struct session *session)
{
    struct watch_job *job = xcalloc(1, sizeof *job);

    job->sources = session_plan_reload(session, &job->times);
    job->changes = session->changes;
    job->earlier = profile_retain(session->parts.items[0].profile);
    job->earlier_date = watch_has_series(session) ? 0 : session->watch.captured_at;
    if (!thread_start(&job->thread, read_sources, job))
        memory_exhausted();
    session->watch.job = job;
}

static void free_job(struct watch *watch)
{
    profile_free(watch->job->earlier);
    profile_free(watch->job->series);
    loaded_free(&watch->job->loaded);
    fetched_list_free(&watch->job->fetched);
    sources_free(&watch->job->sources);
    free(watch->job);
    watch->job = NULL;
}

/* The user has had a server fetch another time or base meanwhile. */
static bool is_outdated(const struct watch_job *job, const struct session *session)
{
    return profile_is_served(session->profile, SIDE_NEW) && job->changes != session->changes;
}

static void take_result(struct session *session)
{
    struct watch *watch = &session->watch;
    struct watch_job *job = watch->job;

    pthread_join(job->thread, NULL);
    if (is_outdated(job, session)) {
        free_job(watch);
        return;
    }
    free(watch->failure);
    watch->failure = NULL;

    struct loaded shown = job->loaded;

    shown.sides[SIDE_NEW] = job->series ? job->series : shown.sides[SIDE_NEW];
    shown.lasting[SIDE_NEW] = job->series ? (fetched_list){0} : shown.lasting[SIDE_NEW];
    if (shown.sides[SIDE_NEW] &&
        session_take_reloaded(
            session, &shown,
            profile_is_served(shown.sides[SIDE_NEW], SIDE_NEW) ? &job->times : &session->times, &job->err)) {
        profile_free(watch->series);
        profile_free(watch->latest);
        watch->series = job->series ? profile_retain(job->series) : NULL;
        watch->latest = profile_retain(job->loaded.sides[SIDE_NEW]);
        watch->captures++;
        fetched_list_free(&watch->unsaved);
        watch->unsaved = job->fetched;
        job->fetched = (fetched_list){0};
        watch->captured_at = date_now();
    } else {
        watch->failure = xstrdup(job->err.message);
    }
    watch->last_end = progress_clock();
    free_job(watch);
}

/* What is on show when the watch begins is its first capture. */
static bool begin(struct session *session)
{
    struct watch *watch = &session->watch;

    /* A watched file is about to be replaced, unless it is one that grows. */
    array_each (source, &session->captures[SIDE_NEW].sources)
        session->captures[SIDE_NEW].is_in_memory |= source->path && text_equal(source->path, source->name) &&
                                                    !stands_alone(session->parts.items[0].profile);
    watch->captures = 1;
    watch->last_end = progress_clock();
    watch->captured_at = date_now();
    return true;
}

bool watch_poll(struct session *session)
{
    struct watch *watch = &session->watch;

    if (!watch->captures)
        return begin(session);
    if (watch->paused)
        return false;
    if (watch->job && watch->job->done) {
        take_result(session);
        return true;
    }
    if (!watch->job && progress_clock() >= watch->last_end + session->settings.watch)
        start_job(session);
    return false;
}

bool watch_has_series(const struct session *session)
{
    return session->watch.series && session->watch.series == session->parts.items[0].profile;
}

void watch_stop(struct watch *watch)
{
    if (watch->job) {
        watch->job->cancelled = true;
        pthread_join(watch->job->thread, NULL);
        free_job(watch);
    }
    profile_free(watch->series);
    profile_free(watch->latest);
    fetched_list_free(&watch->unsaved);
    free(watch->failure);
    *watch = (struct watch){0};
}
