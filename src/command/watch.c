#include "command/watch.h"

#include "base/thread.h"
#include "command/session.h"

static bool still_wanted(void *context, const char *activity, double done)
{
    return !((struct watch_job *)context)->cancelled;
}

static void *read_sources(void *context)
{
    struct watch_job *job = context;
    struct load load = {.progress = &(struct progress){still_wanted, job}, .unsaved = &job->fetched};

    if (load_can_repeat(&job->sources, &job->err))
        load_sources(&job->sources, &load, &job->loaded, &job->err);
    job->done = true;
    return NULL;
}

static void start_job(struct session *session)
{
    struct watch_job *job = xcalloc(1, sizeof *job);

    job->sources = sources_with(&session->sources, SIDE_NEW, &session->sources.sides[SIDE_NEW]);
    if (!thread_start(&job->thread, read_sources, job))
        memory_exhausted();
    session->watch.job = job;
}

static void free_job(struct watch *watch)
{
    loaded_free(&watch->job->loaded);
    fetched_list_free(&watch->job->fetched);
    sources_free(&watch->job->sources);
    free(watch->job);
    watch->job = NULL;
}

static void take_result(struct session *session)
{
    struct watch *watch = &session->watch;
    struct watch_job *job = watch->job;

    pthread_join(job->thread, NULL);
    free(watch->failure);
    watch->failure = NULL;
    if (job->loaded.sides[SIDE_NEW] && session_replace_new_side(session, &job->loaded, &job->err)) {
        trend_add(&watch->trend, profile_retain(job->loaded.sides[SIDE_NEW]));
        fetched_list_free(&watch->unsaved);
        watch->unsaved = job->fetched;
        job->fetched = (fetched_list){0};
        watch->captured_at = time(NULL);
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

    trend_add(&watch->trend, profile_retain(session->parts.items[0].profile));
    watch->last_end = progress_clock();
    watch->captured_at = time(NULL);
    return true;
}

bool watch_poll(struct session *session)
{
    struct watch *watch = &session->watch;

    if (!watch->trend.captures.count)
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

void watch_stop(struct watch *watch)
{
    if (watch->job) {
        watch->job->cancelled = true;
        pthread_join(watch->job->thread, NULL);
        free_job(watch);
    }
    trend_free(&watch->trend);
    fetched_list_free(&watch->unsaved);
    free(watch->failure);
    *watch = (struct watch){0};
}
