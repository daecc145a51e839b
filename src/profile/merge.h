/* Joins profiles into one, a part at a time, so that each can be freed before the next is read. */
#ifndef PROFILE_MERGE_H
#define PROFILE_MERGE_H

#include "base/error.h"
#include "profile/builder.h"

struct merger {
    struct builder builder;
    struct interner mapping_keys; /* numbered like the profile's mappings */
    struct interner comments;
    bool types_differ; /* between parts, if only in their order */
};

enum merge_mode {
    MERGE_KEEP_SIDES,
    MERGE_AS_BASE,  /* the whole part is subtracted */
    MERGE_NEW_ONLY, /* the part's base is left out */
    MERGE_BASE_ONLY,
    MERGE_NEW_AS_BASE,
};

void merger_init(struct merger *merger);
/* Keeps the sample types that all parts share, each in its finest unit. */
bool merger_add(struct merger *merger, const struct profile *part, enum merge_mode mode, struct error *err);
struct profile *merger_finish(struct merger *merger);
/* Harmless after merger_finish. */
void merger_discard(struct merger *merger);

/* A new profile from pieces of two others. The second may be NULL; its warnings are left out. */
bool merge_two(const struct profile *first, enum merge_mode first_mode, const struct profile *second,
               enum merge_mode second_mode, struct profile **out, struct error *err);

#endif
