#include "analysis/paths.h"

#include "symbol/names.h"

bool paths_gather(struct paths *paths, const struct result *result, const struct progress *progress,
                  struct error *err)
{
    struct walk walk = {0};
    bool ok = true;

    *paths = (struct paths){.result = result, .next_row = indices_new(result->rows.count)};
    intern_expect(&paths->stacks, result->rows.count);
    array_reserve(&paths->items, result->rows.count);
    for (uint32_t i = 0; ok && i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];

        ok = progress_step(progress, "Sorting stacks", i, result->rows.count, err);
        if (pair_is_zero(row->value))
            continue;
        result_walk(result, row, &walk);
        if (!walk.frames.count)
            continue;
        for (frame *at = walk.frames.items, *end = at + walk.frames.count; at < end; at++)
            *at = frame_node(*at);

        uint32_t index = intern(&paths->stacks, walk.frames.items, walk.frames.count * sizeof(uint32_t));

        if (index >= paths->items.count)
            array_push(&paths->items, (struct path){.first_row = NONE});

        struct path *path = &paths->items.items[index];

        amount_add(&path->amount, row_amount(result, row));
        paths->next_row[i] = path->first_row;
        path->first_row = i;
    }
    walk_free(&walk);
    if (!ok)
        paths_free(paths);
    return ok;
}

void paths_free(struct paths *paths)
{
    intern_free(&paths->stacks);
    array_free(&paths->items);
    free(paths->next_row);
    *paths = (struct paths){0};
}

enum verdict paths_judge(const struct paths *paths, uint32_t path)
{
    const struct result *result = paths->result;

    if (!result->comparison)
        return VERDICT_UNTESTED;

    int64_t *by_run = xcalloc(result->profile->inputs.count, sizeof *by_run);

    for (uint32_t row = paths->items.items[path].first_row; row != NONE; row = paths->next_row[row])
        by_run[result->rows.items[row].input] += pair_either(result->rows.items[row].value);

    enum verdict verdict = comparison_judge(result->comparison, by_run, false);

    free(by_run);
    return verdict;
}

/* FNV-1a. A collision would only unfold a row that was folded. */
uint64_t paths_extend_key(uint64_t key, const char *label)
{
    key ^= 0xcbf29ce484222325;
    do
        key = (key ^ (unsigned char)*label) * 0x100000001b3;
    while (*label++);
    return key;
}

uint64_t node_package_hash(const struct result *result, uint32_t node)
{
    char *package = name_package(result_function(result, node));
    const char *group = *package ? package : result_name(result, result->nodes.items[node].file);
    uint64_t hash = paths_extend_key(0, *group ? group : result_label(result, node));

    free(package);
    return hash >> 20;
}
