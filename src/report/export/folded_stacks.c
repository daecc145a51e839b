/* folded: "root;caller;leaf COUNT" for each distinct stack, or "... BASE NEW" in a diff. */
#include "report/export/export.h"

#define NO_STACK "<no stack>"

struct folding {
    struct interner names;  /* as written */
    struct interner stacks; /* lists of names, root first */
    ARRAY(struct pair) sums;
};

/* flamegraph.pl splits at every semicolon, even inside the brackets of a Go type; # would start a comment. */
static uint32_t add_name(struct folding *folding, const char *label)
{
    char *safe = text_escaped(label), *name = xformat("%s%s", *safe == '#' ? "_" : "", safe);

    for (char *at = name; (at = strchr(at, ';'));)
        *at = ':';

    uint32_t index = intern_string(&folding->names, name);

    free(name);
    free(safe);
    return index;
}

static bool fold(struct folding *folding, const struct result *result, const struct progress *progress,
                 struct error *err)
{
    uint32_t *names = indices_new(result->nodes.count), no_stack = add_name(folding, NO_STACK);
    struct walk walk = {0};
    index_list stack = {0};
    bool ok = true;

    for (uint32_t node = 0; node < result->nodes.count; node++)
        names[node] = add_name(folding, result_label(result, node));
    for (size_t i = 0; ok && i < result->rows.count; i++) {
        result_walk(result, &result->rows.items[i], &walk);
        stack.count = 0;
        array_each (each, &walk.frames)
            array_push(&stack, names[frame_node(*each)]);
        if (!stack.count)
            array_push(&stack, no_stack);

        uint32_t index = intern(&folding->stacks, stack.items, stack.count * sizeof *stack.items);

        if (index >= folding->sums.count)
            array_push(&folding->sums, (struct pair){0});
        pair_add(&folding->sums.items[index], result->rows.items[i].value);
        ok = progress_step(progress, "Folding", i, result->rows.count, err);
    }
    array_free(&stack);
    walk_free(&walk);
    free(names);
    return ok;
}

/* With no exponent, which flamegraph.pl cannot read, and no trailing zeros. */
static void print_count(FILE *out, long double count)
{
    char *text = xformat("%.9Lf", count), *end = text + strlen(text);

    while (end[-1] == '0')
        end--;
    fprintf(out, " %.*s", (int)(end - text) - (end[-1] == '.'), text);
    free(text);
}

static void print_stack(FILE *out, const struct folding *folding, uint32_t index,
                        const struct export_columns *columns)
{
    const uint32_t *names = intern_item(&folding->stacks, index);
    struct pair sum = folding->sums.items[index];

    if (columns->count == 1 ? !result_net(columns->result, sum) : pair_is_zero(sum))
        return;
    for (size_t i = 0; i < intern_size(&folding->stacks, index) / sizeof *names; i++) {
        if (i)
            putc(';', out);
        fputs(intern_item(&folding->names, names[i]), out);
    }
    for (size_t column = 0; column < columns->count; column++)
        print_count(out, export_value(columns, sum, column));
    putc('\n', out);
}

bool report_folded(const struct report *report, struct error *err)
{
    struct result *result;
    struct folding folding = {0};

    if (!cache_get(report->cache, &report->settings->query, &result, err))
        return false;

    struct export_columns columns = export_columns(result, report->settings);
    bool ok = fold(&folding, result, report->cache->progress, err);

    for (uint32_t i = 0; ok && i < folding.sums.count; i++) {
        print_stack(report->out, &folding, i, &columns);
        ok = progress_step(report->cache->progress, "Printing", i, folding.sums.count, err);
    }
    intern_free(&folding.names);
    intern_free(&folding.stacks);
    array_free(&folding.sums);
    result_release(result);
    return ok;
}
