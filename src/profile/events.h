/*
 * A capture of single events, such as system calls or requests, is a profile with one sample for each,
 * unless it is packed (singles.h). Its first sample type counts them, so it is 1 in each; its types of time
 * hold how long they took. A type of wall time measures the same span anew, with samples of its own where it
 * differs; their first type is 0.
 */
#ifndef PROFILE_EVENTS_H
#define PROFILE_EVENTS_H

#include "profile/time.h"

/* The sample type that is 1 in an event that failed. A capture that cannot tell has no such type. */
#define FAILED_TYPE "failed"

/* The label of an event that never ended. If its duration is 0, it has none. */
#define UNFINISHED_KEY "state"
#define UNFINISHED_TEXT "unfinished"

/* In place of builder_end_times, if each sample of the one input is a single event. */
void builder_end_events(struct builder *builder, enum sample_clock clock);

/* Whether all inputs are of single events. */
bool profile_has_events(const struct profile *profile);

/* The sample types that describe an event; NONE for one that the profile lacks. */
struct event_types {
    uint32_t duration, failed, wall;
};

/* The duration is the `wanted` type if that is a time, or else the default one. */
struct event_types profile_event_types(const struct profile *profile, uint32_t wanted);
/* A capture may mix kinds of event, each with its own type of time. Whether this one is of another kind. */
bool profile_is_other_event(const struct profile *profile, struct event_types types, size_t sample);
/* Whether the sample is only of wall time while `type` is another, or the other way round. */
bool profile_is_other_measure(const struct profile *profile, struct event_types types, uint32_t type,
                              size_t sample);

/* What to say beside a type of wait that leaves out some of the wall time; otherwise "". */
const char *profile_wall_hint(const struct profile *profile, uint32_t type);

#endif
