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
    bool has_base;     /* so goroutines lose their ids, which would keep equal ones from cancelling */
};

enum merge_mode {
    MERGE_KEEP_SIDES,
    MERGE_AS_BASE,  /* the whole part is subtracted */
    MERGE_NEW_ONLY, /* the part's base is left out */
    MERGE_NEW_AS_BASE,
};

void merger_init(struct merger *merger);
/* Keeps the sample types that all parts share, each in its finest unit. */
bool merger_add(struct merger *merger, const struct profile *part, enum merge_mode mode, struct error *err);
struct profile *merger_finish(struct merger *merger);
/* Harmless after merger_finish. */
void merger_discard(struct merger *merger);

struct merge_part {
    struct profile *profile;
    enum merge_mode mode;
};

typedef ARRAY(struct merge_part) part_list;

/* The parts as one profile, with the comment unless that is NULL. A lone part that needs no change is shared,
 * not copied. An error names the part. */
bool merge_parts(const part_list *parts, bool subtracted, const char *comment, struct profile **out,
                 struct error *err);
/* For whoever must change a profile that others still need. */
bool merge_copy(const struct profile *profile, struct profile **out, struct error *err);
void part_list_free(part_list *parts);

#endif
