/* The heaviest call path to a ticket's subject, and on from there. */
#include "report/ticket/evidence.h"
#include "report/ticket/markdown.h"

enum { OUTER_CALLERS = 4, INNER_CALLERS = 16, MOST_CALLEES = 6 };

/* Stacks are runs of names, so that the lines of one function count as one frame. */
struct tally {
    struct interner stacks;
    ARRAY(struct pair) values;
};

static void tally_add(struct tally *tally, const uint32_t *names, size_t count, struct pair value)
{
    uint32_t index = intern(&tally->stacks, names, count * sizeof *names);

    if (index == tally->values.count)
        array_push(&tally->values, (struct pair){0});
    pair_add(&tally->values.items[index], value);
}

static size_t depth_of(const struct tally *tally, uint32_t stack)
{
    return intern_size(&tally->stacks, stack) / sizeof(uint32_t);
}

static void tally_free(struct tally *tally)
{
    intern_free(&tally->stacks);
    array_free(&tally->values);
}

static uint32_t heaviest(const struct evidence *evidence, const struct tally *tally)
{
    uint32_t best = NONE;

    for (uint32_t i = 0; i < tally->values.count; i++)
        if (best == NONE || evidence_weigh(evidence, tally->values.items[i]) >
                                evidence_weigh(evidence, tally->values.items[best]))
            best = i;
    return best;
}

/* `callers` gets each stack as far as the subject, and `whole` all of it. A `line` of 0 stands for any. */
static void gather(const struct evidence *evidence, const struct result *walked, int32_t line,
                   struct tally *callers, struct tally *whole)
{
    uint32_t subject = result_find_name(walked, result_label(evidence->result, evidence->node));
    struct walk walk = {0};

    array_each (row, &walked->rows) {
        size_t reach = 0;

        if (pair_is_zero(row->value))
            continue;
        result_walk(walked, row, &walk);
        for (size_t i = 0; i < walk.frames.count; i++) {
            const struct node *node = &walked->nodes.items[frame_node(walk.frames.items[i])];

            walk.frames.items[i] =
                walked == evidence->lines && node->function != EMPTY_STRING ? node->function : node->label;
            if (!reach && walk.frames.items[i] == subject && (!line || node->line == line))
                reach = i + 1;
        }
        if (reach) {
            tally_add(callers, walk.frames.items, reach, row->value);
            tally_add(whole, walk.frames.items, walk.frames.count, row->value);
        }
    }
    walk_free(&walk);
}

/* Extends the path by its heaviest callee, unless more of the cost ends where it is. */
static bool descend(const struct evidence *evidence, const struct tally *whole, index_list *path,
                    struct pair *value)
{
    struct tally steps = {0};

    for (uint32_t stack = 0; stack < whole->values.count; stack++) {
        const uint32_t *names = intern_item(&whole->stacks, stack);
        size_t depth = depth_of(whole, stack);

        if (depth >= path->count && memcmp(names, path->items, path->count * sizeof *names) == 0)
            tally_add(&steps, depth > path->count ? names + path->count : &(uint32_t){NONE}, 1,
                      whole->values.items[stack]);
    }

    uint32_t best = heaviest(evidence, &steps),
             name = intern_count(&steps.stacks) ? *(const uint32_t *)intern_item(&steps.stacks, best) : NONE;

    if (name != NONE) {
        array_push(path, name);
        *value = steps.values.items[best];
    }
    tally_free(&steps);
    return name != NONE;
}

static void print_path(const struct evidence *evidence, const struct result *walked,
                       const struct tally *callers, const struct tally *whole)
{
    uint32_t best = heaviest(evidence, callers);
    const uint32_t *names = intern_item(&callers->stacks, best);
    size_t depth = depth_of(callers, best);
    struct pair value = callers->values.items[best];
    index_list path = {0};
    string_list lines = {0};

    array_reserve(&path, depth + MOST_CALLEES);
    for (size_t i = 0; i < depth; i++) {
        array_push(&path, names[i]);
        if (i + 1 == depth)
            array_push(&lines, xformat("> %10s  %s", evidence_spell(evidence, value).text,
                                       result_name(walked, names[i])));
        else if (i < OUTER_CALLERS || i + INNER_CALLERS >= depth ||
                 depth <= OUTER_CALLERS + INNER_CALLERS + 1)
            array_push(&lines, xformat("%14s%s", "", result_name(walked, names[i])));
        else if (i == OUTER_CALLERS)
            array_push(&lines, xformat("%14s(%zu more)", "", depth - OUTER_CALLERS - INNER_CALLERS));
    }
    while (path.count < depth + MOST_CALLEES && descend(evidence, whole, &path, &value))
        array_push(&lines, xformat("%12s  %s", evidence_spell(evidence, value).text,
                                   result_name(walked, array_last(&path))));
    markdown_block(evidence->out, "text", &lines);
    string_list_free(&lines);
    array_free(&path);
}

void evidence_print_path(const struct evidence *evidence)
{
    const struct result *walked = evidence->lines ? evidence->lines : evidence->result;
    struct tally callers = {0}, whole = {0};
    int32_t line = evidence->line;

    gather(evidence, walked, line, &callers, &whole);
    if (line && !callers.values.count)
        gather(evidence, walked, line = 0, &callers, &whole);
    if (callers.values.count) {
        fputs(evidence->result->comparison ? "\n### Call path that changed most" : "\n### Heaviest call path",
              evidence->out);
        if (line)
            fprintf(evidence->out, " through line %d", line);
        fputs("\n\n", evidence->out);
        print_path(evidence, walked, &callers, &whole);
    }
    tally_free(&callers);
    tally_free(&whole);
}
