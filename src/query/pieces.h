/* Stretches of inputs, and the profile that has one input for each. */
#ifndef QUERY_PIECES_H
#define QUERY_PIECES_H

#include "base/progress.h"
#include "profile/axis.h"

struct piece {
    uint32_t input;
    enum side side;
    const struct axis *axis; /* NULL for all of the input */
    struct interval stretch;
};

typedef ARRAY(struct piece) piece_list;

/* Of its input, if it is all of that. */
int64_t piece_length(const struct profile *whole, struct piece piece);

enum {
    JOIN_CLIPS = 1, /* an event has in each piece the part of its duration that lies there */
    JOIN_PACKS = 2, /* what is packed stays so */
    JOIN_SUMS = 4,  /* with that, only its sums are kept */
};

/*
 * A profile that borrows from the whole. An event counts once on a side. The values of the base are
 * multiplied by `base_weight`.
 */
bool pieces_join(const struct profile *whole, piece_list *pieces, unsigned manner, double base_weight,
                 const struct progress *progress, struct profile **out, struct error *err);
/* Such a profile of the new side alone. */
bool pieces_drop_base(const struct profile *whole, const struct progress *progress, struct profile **out,
                      struct error *err);

#endif
