/* V8's samples within a trace: a Profile event, and ProfileChunk events that add nodes and samples to it. */
#ifndef FORMAT_CHROME_TRACE_V8_SAMPLES_H
#define FORMAT_CHROME_TRACE_V8_SAMPLES_H

#include "format/chrome_trace/stretches.h"

/* Starts as zeros, but for the threads. */
struct chrome_v8 {
    struct chrome_threads *threads;
    struct interner ids; /* a pid and an id, as strings */
    index_list current;  /* the recording of each */
    ARRAY(struct chrome_recording) recordings;
    struct interner node_ids; /* a recording and an id */
    ARRAY(struct chrome_node) nodes;
    struct interner places; /* a node and a line */
};

/* Takes an event of any kind. */
bool chrome_v8_add(struct chrome_v8 *v8, const struct chrome_event *event, struct error *err);
bool chrome_v8_finish(struct chrome_v8 *v8, struct chrome_stretches *stretches, const struct reading *reading,
                      struct error *err);
void chrome_v8_free(struct chrome_v8 *v8);

#endif
