/* Reads the session's sources again and again, in the background. */
#ifndef COMMAND_WATCH_H
#define COMMAND_WATCH_H

#include <pthread.h>
#include <stdatomic.h>

#include "analysis/trend.h"
#include "source/load.h"

/* One reading. All but the flags are the thread's until it has been joined. */
struct watch_job {
    pthread_t thread;
    struct sources sources;
    struct loaded loaded; /* empty if it failed */
    fetched_list fetched;
    struct error err;
    atomic_bool done, cancelled;
};

struct watch {
    struct trend trend;
    struct watch_job *job; /* NULL between readings */
    double last_end;
    time_t captured_at;
    bool paused;
    fetched_list unsaved; /* the bytes of the latest capture */
    char *failure;        /* why the last reading failed; NULL if it did not */
};

struct session;

/* Call often while the `watch` option is set. Returns whether there is something new to show. */
bool watch_poll(struct session *session);
/* Also forgets the captures. */
void watch_stop(struct watch *watch);

#endif
