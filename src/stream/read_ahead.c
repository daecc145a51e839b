#include "stream/read_ahead.h"

#include <pthread.h>
#include <string.h>

#include "base/thread.h"

enum { SLOTS = 8 };

struct slot {
    uint8_t bytes[STREAM_CHUNK];
    size_t size;
    bool ok;
};

struct read_ahead {
    struct stream_source source;
    pthread_t thread;
    struct slot *slots; /* NULL until the thread runs */
    struct error err;   /* of the slot that is not ok, which is the last */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    size_t filled, taken;
    const char *activity;
    double done;
    bool closing;
};

/* Only the reading thread may draw progress, so it is handed over. */
static bool relay_progress(void *context, const char *activity, double done)
{
    struct read_ahead *ahead = context;

    pthread_mutex_lock(&ahead->lock);
    ahead->activity = activity;
    ahead->done = done;

    bool wanted = !ahead->closing;

    pthread_mutex_unlock(&ahead->lock);
    return wanted;
}

static void *produce(void *context)
{
    struct read_ahead *ahead = context;
    struct progress relay = {relay_progress, ahead};

    for (bool more = true; more;) {
        struct slot *slot = &ahead->slots[ahead->filled % SLOTS];

        slot->size = 0;
        slot->ok = ahead->source.read(ahead->source.context, slot->bytes, &slot->size, &relay, &ahead->err);
        more = slot->ok && slot->size;
        pthread_mutex_lock(&ahead->lock);
        ahead->filled++;
        pthread_cond_signal(&ahead->changed);
        while (ahead->filled - ahead->taken == SLOTS && !ahead->closing)
            pthread_cond_wait(&ahead->changed, &ahead->lock);
        more = more && !ahead->closing;
        pthread_mutex_unlock(&ahead->lock);
    }
    return NULL;
}

static void start(struct read_ahead *ahead)
{
    ahead->slots = xreallocarray(NULL, SLOTS, sizeof *ahead->slots);
    if (!thread_start(&ahead->thread, produce, ahead)) {
        free(ahead->slots);
        ahead->slots = NULL;
    }
}

static bool wait_for_slot(struct read_ahead *ahead, const struct progress *progress, struct error *err)
{
    for (bool ready = false; !ready;) {
        struct timespec deadline = thread_deadline(0.1);

        pthread_mutex_lock(&ahead->lock);
        if (ahead->filled == ahead->taken)
            pthread_cond_timedwait(&ahead->changed, &ahead->lock, &deadline);
        ready = ahead->filled > ahead->taken;

        const char *activity = ahead->activity;
        double done = ahead->done;

        pthread_mutex_unlock(&ahead->lock);
        if (activity && !progress_report(progress, activity, done, err))
            return false;
    }
    return true;
}

static bool consume(void *context, uint8_t *into, size_t *got, const struct progress *progress,
                    struct error *err)
{
    struct read_ahead *ahead = context;

    if (!ahead->slots) {
        bool ok = ahead->source.read(ahead->source.context, into, got, progress, err);

        if (ok && *got == STREAM_CHUNK) /* a smaller input is over before a thread could help */
            start(ahead);
        return ok;
    }
    if (!wait_for_slot(ahead, progress, err))
        return false;

    const struct slot *slot = &ahead->slots[ahead->taken % SLOTS];

    if (!slot->ok) {
        *err = ahead->err;
        return false;
    }
    *got = slot->size;
    memcpy(into, slot->bytes, slot->size);
    pthread_mutex_lock(&ahead->lock);
    ahead->taken++;
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    return true;
}

static void close_ahead(void *context)
{
    struct read_ahead *ahead = context;

    if (ahead->slots) {
        pthread_mutex_lock(&ahead->lock);
        ahead->closing = true;
        pthread_cond_signal(&ahead->changed);
        pthread_mutex_unlock(&ahead->lock);
        pthread_join(ahead->thread, NULL);
    }
    ahead->source.close(ahead->source.context);
    pthread_cond_destroy(&ahead->changed);
    pthread_mutex_destroy(&ahead->lock);
    free(ahead->slots);
    free(ahead);
}

void read_ahead_wrap(struct stream *stream)
{
    struct read_ahead *ahead = xcalloc(1, sizeof *ahead);

    ahead->source = stream->source;
    pthread_mutex_init(&ahead->lock, NULL);
    pthread_cond_init(&ahead->changed, NULL);
    stream->source = (struct stream_source){consume, close_ahead, ahead};
}
