/* The events of a perf recording, and the sample types that they become. */
#ifndef FORMAT_PERF_EVENTS_H
#define FORMAT_PERF_EVENTS_H

#include "format/perf/word.h"

/* Each event is a column of every sample. */
#define PERF_MAX_EVENTS 1024

struct perf_events {
    struct interner names;
    bool has_period[PERF_MAX_EVENTS];
    text_buffer scratch;
};

bool perf_event_is_tracepoint(struct perf_text name);
/*
 * The event's index. A hybrid processor counts one event on each kind of core, as in cpu_atom/cycles/: they
 * share an index, and `core` is set to the kind. Otherwise it is empty.
 */
uint32_t perf_events_find(struct perf_events *events, struct perf_text name, struct perf_text *core);
/* Adds "samples" and then a type for each event, and chooses the default. */
void perf_events_add_types(struct perf_events *events, const struct reading *reading);
void perf_events_free(struct perf_events *events);

#endif
