/* Pairs things of the base with things of the new side, one to one, the best matches first. */
#ifndef QUERY_IDENTITY_PAIRING_H
#define QUERY_IDENTITY_PAIRING_H

#include "profile/profile.h"

/* Only members of one group can pair up. */
struct member {
    uint32_t index, group;
    enum side side;
    int64_t position; /* its place in the source, for ordering */
};

typedef ARRAY(struct member) member_list;

struct proposal {
    uint32_t base, new;
    bool same_rank; /* both are the nth of their side */
    bool alone;     /* the group has no others */
};

/* Higher is better, and 0 or less refuses. */
typedef double pairing_score(const void *context, struct proposal proposal);

/* Sorts `members`. `partners` is by their index; those that are not NONE there stay as they are. */
void pairing_run(member_list *members, pairing_score *score, const void *context, uint32_t *partners);

#endif
