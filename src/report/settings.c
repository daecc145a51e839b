#include "report/settings.h"

#include "analysis/stats.h"

struct settings settings_default(void)
{
    return (struct settings){
        .query = query_default(),
        .trimming = {.sort = SORT_FLAT, .node_count = -1, .node_fraction = 0.005, .edge_fraction = 0.001},
        .trim = true,
        .divide_by = 1,
        .by = "",
        .stats_sort = FIGURE_TOTAL,
        .output = "",
        .measure = SORT_CUM,
        .min_change = -1,
        .fail_above = -1,
        .base_source_path = "",
    };
}

struct trimming settings_trimming(const struct settings *settings, int default_count)
{
    struct trimming trimming = settings->trimming;

    if (trimming.node_count < 0)
        trimming.node_count = default_count;
    if (!settings->trim)
        trimming = (struct trimming){.sort = trimming.sort, .drop_negative = trimming.drop_negative};
    return trimming;
}
