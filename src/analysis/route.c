#include "analysis/route.h"

char *route_spell(const struct calltree *tree, uint32_t branch)
{
    index_list ranks = {0};
    text_buffer route = {0};

    for (uint32_t parent; branch != TREE_ROOT; branch = parent) {
        parent = calltree_at(tree, branch)->parent;
        array_push(&ranks, branch - calltree_at(tree, parent)->first_child + 1);
    }
    while (ranks.count) {
        uint32_t rank = array_last(&ranks), times = 0;

        for (; ranks.count && array_last(&ranks) == rank; ranks.count--)
            times++;
        text_addf(&route, "%s%u", route.count ? "." : "", rank);
        if (times > 1)
            text_addf(&route, "x%u", times);
    }
    array_free(&ranks);
    return text_take(&route);
}

uint32_t route_follow(struct calltree *tree, const char *route)
{
    uint32_t branch = route ? TREE_ROOT : NONE;

    for (char *end; route && *route; route = end + (*end == '.')) {
        unsigned long rank = strtoul(route, &end, 10), times = *end == 'x' ? strtoul(end + 1, &end, 10) : 1;

        if (!rank)
            return NONE;
        while (times--) {
            const struct branch *parent = calltree_expand(tree, branch);

            if (rank > parent->child_count)
                return NONE;
            branch = parent->first_child + (uint32_t)rank - 1;
        }
    }
    return branch;
}
