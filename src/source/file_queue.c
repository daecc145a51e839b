#include "source/file_queue.h"

#include <stdatomic.h>

#include "base/text.h"
#include "base/thread.h"

/* So many files may be in memory before they are merged; more if they are small, or the threads would often
 * wait for each other. */
#define NARROW_WINDOW 4
#define WINDOW 32
#define SMALL_FILE ((size_t)256 << 10)

struct outcome {
    bool done, is_large;
    struct profile *profile; /* NULL if it failed */
    struct error err;
};

struct file_queue {
    string_list names;
    file_reader *read;
    const void *context;
    pthread_t thread;
    bool has_thread;
    atomic_bool closing;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    size_t claimed, taken;
    size_t large; /* of the outcomes */
    struct outcome outcomes[WINDOW];
};

static bool can_claim(const struct file_queue *queue)
{
    return queue->claimed < MIN(queue->names.count, queue->taken + (queue->large ? NARROW_WINDOW : WINDOW));
}

static bool is_large(const struct profile *profile)
{
    return profile->strings.bytes.count + profile->locations.bytes.count + profile->stacks.bytes.count +
               profile->label_sets.bytes.count + profile->values.count * sizeof(int64_t) +
               profile->singles.count * sizeof(struct single) >
           SMALL_FILE;
}

/* Called with the lock, which it lets go of meanwhile. */
static void read_next(struct file_queue *queue, const struct progress *progress)
{
    size_t index = queue->claimed++;
    struct outcome outcome = {.done = true};

    pthread_mutex_unlock(&queue->lock);
    queue->read(queue->context, queue->names.items[index], progress, &outcome.profile, &outcome.err);
    outcome.is_large = outcome.profile && is_large(outcome.profile);
    pthread_mutex_lock(&queue->lock);
    queue->large += outcome.is_large;
    queue->outcomes[index % WINDOW] = outcome;
    pthread_cond_broadcast(&queue->changed);
}

static bool still_open(void *context, const char *activity, double done)
{
    return !((struct file_queue *)context)->closing;
}

static void *work(void *context)
{
    struct file_queue *queue = context;

    pthread_mutex_lock(&queue->lock);
    while (!queue->closing) {
        if (can_claim(queue))
            read_next(queue, &(struct progress){still_open, queue});
        else
            pthread_cond_wait(&queue->changed, &queue->lock);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

struct file_queue *file_queue_start(string_list names, file_reader *read, const void *context)
{
    struct file_queue *queue = xcalloc(1, sizeof *queue);

    queue->names = names;
    queue->read = read;
    queue->context = context;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->changed, NULL);
    queue->has_thread = names.count > 1 && thread_start(&queue->thread, work, queue);
    return queue;
}

/* While several files are read, the progress is that through the list. */
struct overall {
    const struct progress *progress;
    double done;
    bool cancelled;
};

static bool report_overall(void *context, const char *activity, double done)
{
    struct overall *overall = context;

    overall->cancelled = overall->cancelled || !progress_report(overall->progress, "Reading files",
                                                                overall->done, &(struct error){0});
    return !overall->cancelled;
}

bool file_queue_read(struct file_queue *queue, const char *name, const struct progress *progress,
                     struct profile **out, struct error *err)
{
    if (!queue->has_thread || queue->taken == queue->names.count ||
        !text_equal(name, queue->names.items[queue->taken]))
        return queue->read(queue->context, name, progress, out, err);

    struct overall overall = {progress, (double)queue->taken / (double)queue->names.count, false};
    struct outcome *outcome = &queue->outcomes[queue->taken % WINDOW];

    pthread_mutex_lock(&queue->lock);
    while (report_overall(&overall, "", 0) && !outcome->done) {
        struct timespec deadline = thread_deadline(0.1);

        if (can_claim(queue))
            read_next(queue, &(struct progress){report_overall, &overall});
        else
            pthread_cond_timedwait(&queue->changed, &queue->lock, &deadline);
    }

    bool ok = !overall.cancelled && outcome->profile;

    if (overall.cancelled) {
        error_cancel(err);
    } else {
        if (!ok)
            *err = outcome->err;
        *out = outcome->profile;
        queue->large -= outcome->is_large;
        *outcome = (struct outcome){0};
        queue->taken++;
        pthread_cond_broadcast(&queue->changed);
    }
    pthread_mutex_unlock(&queue->lock);
    return ok;
}

void file_queue_free(struct file_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->closing = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    if (queue->has_thread)
        pthread_join(queue->thread, NULL);
    for (size_t i = 0; i < WINDOW; i++)
        profile_free(queue->outcomes[i].profile);
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
    string_list_free(&queue->names);
    free(queue);
}
