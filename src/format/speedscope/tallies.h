/* The weights of equal samples, which are added up before they are rounded, and when they were spent. */
#ifndef FORMAT_SPEEDSCOPE_TALLIES_H
#define FORMAT_SPEEDSCOPE_TALLIES_H

#include "format/stretches.h"

/* Each kind of unit in a file becomes a sample type. */
enum quantity_kind { KIND_COUNT, KIND_SPACE, KIND_TIME, KINDS };

struct tally {
    struct sample sample;
    double weights[KINDS];
};

/* All zeros is none. */
struct tallies {
    struct interner keys;
    ARRAY(struct tally) all;
    struct stretches stretches; /* on the clock that the profiles of a file share */
    bool used[KINDS];
    bool has_span;
    double start, end;
};

/* A weight of time is a stretch that begins `at`; for other kinds that means nothing. */
void tallies_add(struct tallies *tallies, struct sample sample, enum quantity_kind kind, double weight,
                 double at);
/* The recording went on at this time. NAN says nothing. */
void tallies_cover(struct tallies *tallies, double time);
/* Gives the profile its types, its input and its samples. */
void tallies_finish(struct tallies *tallies, const struct reading *reading);
void tallies_free(struct tallies *tallies);

#endif
