#include "ui/views/stacks/distinctions.h"

/* Which of one stack's nodes each of the others has. */
struct overlap {
    struct interner nodes;
    bool *has; /* a row for each of the others */
    size_t width;
};

static struct overlap overlap_measure(const struct paths *paths, uint32_t path, const uint32_t *others,
                                      size_t count)
{
    struct overlap overlap = {0};

    for (uint32_t i = 0; i < paths_depth(paths, path); i++)
        intern(&overlap.nodes, &paths_nodes(paths, path)[i], sizeof(uint32_t));
    overlap.width = intern_count(&overlap.nodes);
    overlap.has = xcalloc(count * overlap.width, sizeof *overlap.has);
    for (size_t other = 0; other < count; other++) {
        for (uint32_t i = 0; i < paths_depth(paths, others[other]); i++) {
            uint32_t shared =
                intern_find(&overlap.nodes, &paths_nodes(paths, others[other])[i], sizeof shared);

            if (shared != NONE)
                overlap.has[other * overlap.width + shared] = true;
        }
    }
    return overlap;
}

static uint32_t node_from_leaf(const struct paths *paths, uint32_t path, uint32_t from_leaf)
{
    return paths_nodes(paths, path)[paths_depth(paths, path) - 1 - from_leaf];
}

static bool other_has(const struct overlap *overlap, size_t other, uint32_t node)
{
    return overlap->has[other * overlap->width + intern_find(&overlap->nodes, &node, sizeof node)];
}

/* The frame that the most rivals lack, or NONE if they all have every one. */
static uint32_t choose_mark(const struct paths *paths, uint32_t path, uint32_t named,
                            const struct overlap *overlap, const index_list *rivals)
{
    uint32_t best = NONE, depth = paths_depth(paths, path);
    uint64_t best_score = 0;

    for (uint32_t at = 0; at < depth; at++) {
        uint32_t node = node_from_leaf(paths, path, at), distance = at > named ? at - named : named - at;
        uint64_t lacking = 0;

        array_each (rival, rivals)
            lacking += !other_has(overlap, *rival, node);

        uint64_t score =
            lacking << 33 | (uint64_t)paths->result->nodes.items[node].is_own << 32 | (depth - distance);

        if (lacking && score > best_score) {
            best = at;
            best_score = score;
        }
    }
    return best;
}

struct distinction distinction_find(const struct paths *paths, uint32_t path, uint32_t named,
                                    const uint32_t *namesakes, size_t count, size_t most_marks)
{
    struct overlap overlap = overlap_measure(paths, path, namesakes, count);
    struct distinction distinction = {0};
    index_list rivals = {0};

    for (uint32_t i = 0; i < count; i++)
        if (namesakes[i] != path)
            array_push(&rivals, i);
    while (rivals.count && distinction.count < MIN(most_marks, MOST_MARKS)) {
        uint32_t mark = choose_mark(paths, path, named, &overlap, &rivals);
        size_t left = 0;

        if (mark == NONE)
            break;
        distinction.marks[distinction.count++] = mark;
        for (size_t i = 0; i < rivals.count; i++)
            if (other_has(&overlap, rivals.items[i], node_from_leaf(paths, path, mark)))
                rivals.items[left++] = rivals.items[i];
        rivals.count = left;
    }
    distinction.needs_depth = rivals.count > 0;
    array_each (rival, &rivals)
        distinction.needs_rank |= paths_depth(paths, namesakes[*rival]) == paths_depth(paths, path);
    array_free(&rivals);
    intern_free(&overlap.nodes);
    free(overlap.has);
    return distinction;
}
