/* Reads the session's sources again and again, in the background, and makes a series of the captures. */
#ifndef COMMAND_WATCH_H
#define COMMAND_WATCH_H

#include <pthread.h>
#include <stdatomic.h>

#include "source/load.h"
#include "source/server/times.h"

/* One reading. All but the flags are the thread's until it has been joined. */
struct watch_job {
    pthread_t thread;
    struct sources sources;
    struct server_times times;
    size_t changes;          /* the session's, when it began */
    struct profile *earlier; /* the new side when it began */
    int64_t earlier_date;    /* when that was read, if it is a single capture; else 0 */
    struct loaded loaded;    /* empty if it failed */
    struct profile *series;  /* both together; NULL if the capture stands alone */
    fetched_list fetched;
    struct error err;
    atomic_bool done, cancelled;
};

struct watch {
    struct profile *series, *latest; /* what it last made the new side, and the last capture in that */
    size_t captures;                 /* so far; 0 until it has begun */
    struct watch_job *job;           /* NULL between readings */
    double last_end;
    int64_t captured_at; /* a date */
    bool paused;
    fetched_list unsaved; /* the bytes of the latest capture */
    char *failure;        /* why the last reading failed; NULL if it did not */
};

struct session;

/* Call often while the `watch` option is set. Returns whether there is something new to show. */
bool watch_poll(struct session *session);
/* Whether the new side is captures of this watch, one after another. */
bool watch_has_series(const struct session *session);
void watch_stop(struct watch *watch);

#endif
