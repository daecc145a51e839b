/* The threads of a trace, with the names that its metadata gives them at any point. */
#ifndef FORMAT_CHROME_TRACE_THREADS_H
#define FORMAT_CHROME_TRACE_THREADS_H

#include "format/chrome_trace/event.h"
#include "profile/builder.h"

#define CHROME_THREAD_LABELS 4

struct chrome_names {
    uint32_t name, note; /* strings */
};

/* Starts as zeros, but for the builder. */
struct chrome_threads {
    struct builder *builder;
    struct interner ids; /* two strings: a pid, and a tid or, for the process itself, NONE */
    ARRAY(struct chrome_names) names;
};

uint32_t chrome_threads_find(struct chrome_threads *threads, const struct chrome_event *event);
/* Takes an "M" event. */
void chrome_threads_name(struct chrome_threads *threads, const struct chrome_event *event);
/* Some of them may have no text. */
void chrome_threads_labels(struct chrome_threads *threads, uint32_t thread,
                           struct label labels[static CHROME_THREAD_LABELS]);
void chrome_threads_free(struct chrome_threads *threads);

#endif
