#include "query/identity/pairing.h"

/* How far apart in rank two members may be, which keeps a huge group from taking quadratic time. */
enum { MAX_RANK_DISTANCE = 32 };

struct candidate {
    double score;
    uint32_t base, new, distance;
};

static int compare_members(const void *left, const void *right, void *context)
{
    const struct member *a = left, *b = right;

    if (a->group != b->group)
        return ORDER(a->group, b->group);
    if (a->side != b->side)
        return ORDER(a->side, b->side);
    return a->position != b->position ? ORDER(a->position, b->position) : ORDER(a->index, b->index);
}

static int best_first(const void *left, const void *right, void *context)
{
    const struct candidate *a = left, *b = right;

    if (a->score != b->score)
        return ORDER(b->score, a->score);
    if (a->distance != b->distance)
        return ORDER(a->distance, b->distance);
    return a->base != b->base ? ORDER(a->base, b->base) : ORDER(a->new, b->new);
}

void pairing_run(member_list *members, pairing_score *score, const void *context, uint32_t *partners)
{
    ARRAY(struct candidate) candidates = {0};

    array_sort(members, compare_members, NULL);
    for (size_t first = 0, end = 0; first < members->count; first = end) {
        const struct member *group = members->items + first;
        uint32_t new_count = 0; /* they sort first */

        for (; end < members->count && members->items[end].group == group->group; end++)
            new_count += members->items[end].side == SIDE_NEW;
        candidates.count = 0;
        for (uint32_t base = 0; base < end - first - new_count; base++) {
            uint32_t last = MIN(new_count, base + MAX_RANK_DISTANCE + 1);

            for (uint32_t new = base - MIN(base, MAX_RANK_DISTANCE); new < last; new ++) {
                struct proposal proposal = {group[new_count + base].index, group[new].index, base == new,
                                            end - first == 2};

                array_push(&candidates, (struct candidate){score(context, proposal), proposal.base,
                                                           proposal.new, MAX(base, new) - MIN(base, new)});
            }
        }
        array_sort(&candidates, best_first, NULL);
        array_each (candidate, &candidates) {
            if (candidate->score > 0 && partners[candidate->base] == NONE &&
                partners[candidate->new] == NONE) {
                partners[candidate->base] = candidate->new;
                partners[candidate->new] = candidate->base;
            }
        }
    }
    array_free(&candidates);
}
