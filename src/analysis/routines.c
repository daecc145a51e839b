#include "analysis/routines.h"

static int compare_lines(const void *left, const void *right, void *context)
{
    const struct result *result = context;
    const struct node *a = &result->nodes.items[*(const uint32_t *)left],
                      *b = &result->nodes.items[*(const uint32_t *)right];

    if (a->function != b->function)
        return strcmp(result_name(result, a->function), result_name(result, b->function));
    if (a->file != b->file)
        return strcmp(result_name(result, a->file), result_name(result, b->file));
    return ORDER(a->line, b->line);
}

struct routine_table routines_gather(const struct result *lines)
{
    struct routine_table table = {0};

    for (uint32_t node = 0; node < lines->nodes.count; node++)
        if (!pair_is_zero(lines->costs[node].flat) || !pair_is_zero(lines->costs[node].cum))
            array_push(&table.nodes, node);
    array_sort(&table.nodes, compare_lines, lines);
    array_each (index, &table.nodes) {
        const struct node *node = &lines->nodes.items[*index];
        const char *function = result_name(lines, node->function), *file = result_name(lines, node->file);

        if (!table.routines.count || array_last(&table.routines).function != function ||
            array_last(&table.routines).file != file)
            array_push(&table.routines, (struct routine){.function = function, .file = file, .nodes = index});

        struct routine *routine = &array_last(&table.routines);

        routine->count++;
        if (node->start_line && (!routine->start_line || node->start_line < routine->start_line))
            routine->start_line = node->start_line;
    }
    return table;
}

void routines_free(struct routine_table *table)
{
    array_free(&table->nodes);
    array_free(&table->routines);
}

/* The first routine that does not sort before this function and file. */
static size_t lower_bound(const struct routine_table *table, const char *function, const char *file)
{
    size_t low = 0, high = table->routines.count;

    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = strcmp(table->routines.items[middle].function, function);

        if ((order ? order : strcmp(table->routines.items[middle].file, file)) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t routines_find(const struct routine_table *table, const char *function)
{
    size_t index = lower_bound(table, function, "");

    return index < table->routines.count && text_equal(table->routines.items[index].function, function)
               ? (uint32_t)index
               : NONE;
}

uint32_t *routines_match(const struct routine_table *table, const struct result *filefunctions)
{
    uint32_t *matches = indices_new(table->routines.count);

    for (uint32_t node = 0; node < filefunctions->nodes.count; node++) {
        const char *function = result_function(filefunctions, node);
        const char *file = result_name(filefunctions, filefunctions->nodes.items[node].file);
        size_t index = lower_bound(table, function, file);

        if (index < table->routines.count && text_equal(table->routines.items[index].function, function) &&
            text_equal(table->routines.items[index].file, file))
            matches[index] = node;
    }
    return matches;
}
