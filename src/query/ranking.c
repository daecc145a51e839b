#include "query/ranking.h"

#include <math.h>

struct entry {
    int64_t first, second; /* magnitudes */
    const char *label;
    uint32_t node;
};

static int compare_entries(const void *left, const void *right, void *context)
{
    const struct entry *a = left, *b = right;
    int order = ORDER(b->first, a->first);

    order = order ? order : strcmp(a->label, b->label);
    order = order ? order : ORDER(b->second, a->second);
    return order ? order : ORDER(a->node, b->node);
}

int64_t ranking_cutoff(int64_t value, double fraction)
{
    return (int64_t)fmin(fabs((double)value * fraction), 0x1p62);
}

struct ranking ranking_make(const struct result *result, const struct trimming *trimming)
{
    struct ranking ranking = {.listed = xcalloc(result->nodes.count, sizeof(bool))};
    ARRAY(struct entry) entries = {0};
    struct pair flat_sum = {0};
    bool by_cum = trimming->sort == SORT_CUM;

    for (uint32_t node = 0; node < result->nodes.count; node++) {
        int64_t flat = result_net(result, result->costs[node].flat),
                cum = result_net(result, result->costs[node].cum);

        if ((!flat && !cum) || (trimming->drop_negative && (flat ? flat : cum) < 0))
            continue;
        pair_add(&flat_sum, result->costs[node].flat);
        array_push(&entries, (struct entry){llabs(by_cum ? cum : flat), llabs(by_cum ? flat : cum),
                                            result_label(result, node), node});
    }

    int64_t cutoff = ranking_cutoff(result_net(result, flat_sum), trimming->node_fraction);

    array_each (entry, &entries)
        if ((by_cum ? entry->first : entry->second) >= cutoff)
            entries.items[ranking.eligible++] = *entry;
    ranking.dropped = entries.count - ranking.eligible;
    ranking.edge_cutoff = ranking_cutoff(result_net(result, flat_sum), trimming->edge_fraction);
    entries.count = ranking.eligible;
    array_sort(&entries, compare_entries, NULL);
    if (trimming->node_count > 0)
        entries.count = MIN(entries.count, (size_t)trimming->node_count);
    array_each (entry, &entries) {
        array_push(&ranking.nodes, entry->node);
        ranking.listed[entry->node] = true;
    }
    array_free(&entries);
    return ranking;
}

void ranking_free(struct ranking *ranking)
{
    array_free(&ranking->nodes);
    free(ranking->listed);
    *ranking = (struct ranking){0};
}
