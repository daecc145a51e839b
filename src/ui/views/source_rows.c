#include "ui/views/source_rows.h"

#include "analysis/edges.h"
#include "symbol/align.h"

void source_rows_list(source_rows *rows, const struct result *lines, const struct routine *routine,
                      const struct source_file *file)
{
    int32_t line = 1, line_count = file ? (int32_t)file->lines.count : 0;

    for (size_t i = 0; i <= routine->count; i++) {
        uint32_t node = i < routine->count ? routine->nodes[i] : NONE;
        int32_t sampled = node == NONE ? INT32_MAX : lines->nodes.items[node].line;

        for (; line < sampled && line <= line_count; line++)
            array_push(rows,
                       (struct source_row){.line = line, .node = NONE, .text = source_line(file, line)});
        if (node == NONE)
            break;
        array_push(rows, (struct source_row){sampled, node, file ? source_line(file, sampled) : NULL,
                                             node_amount(lines, node, false), node_amount(lines, node, true),
                                             .is_judged = true});
        line += line == sampled;
    }
}

/* For each line of one side's file, the routine's node there. */
static uint32_t *nodes_by_line(const struct result *lines, const struct routine *routine,
                               const struct source_file *file, enum side side)
{
    uint32_t *nodes = indices_new(file->lines.count + 1);

    for (size_t i = 0; i < routine->count; i++) {
        const struct node *node = &lines->nodes.items[routine->nodes[i]];
        int32_t line = side == SIDE_BASE ? node->base_line : node->line;

        if (source_line(file, line) && lines->costs[routine->nodes[i]].cum.of[side])
            nodes[line] = routine->nodes[i];
    }
    return nodes;
}

void source_rows_align(source_rows *rows, const struct result *lines, const struct routine *routine,
                       const struct source_file *base, const struct source_file *new)
{
    alignment pairs = align_sources(base, new);
    uint32_t *in_base = nodes_by_line(lines, routine, base, SIDE_BASE),
             *in_new = nodes_by_line(lines, routine, new, SIDE_NEW);
    int32_t line = 0;

    array_each (pair, &pairs) {
        uint32_t base_node = in_base[pair->base], new_node = in_new[pair->new];
        struct source_row row = {.line = line = MAX(line, pair->new),
                                 .node = new_node != NONE ? new_node : base_node,
                                 .text = source_line(new, pair->new),
                                 .only_in_base = !pair->new,
                                 .base_line = pair->base,
                                 .base_text = source_line(base, pair->base)};

        row.cum.value.of[SIDE_BASE] = base_node == NONE ? 0 : lines->costs[base_node].cum.of[SIDE_BASE];
        row.cum.value.of[SIDE_NEW] = new_node == NONE ? 0 : lines->costs[new_node].cum.of[SIDE_NEW];
        row.is_judged = row.node != NONE &&
                        memcmp(&row.cum.value, &lines->costs[row.node].cum, sizeof row.cum.value) == 0;
        array_push(rows, row);
    }
    array_free(&pairs);
    free(in_base);
    free(in_new);
}

static int heaviest_first(const void *left, const void *right, void *context)
{
    const struct source_row *a = left, *b = right;
    int order = ORDER(pair_size(b->cum.value), pair_size(a->cum.value));

    return order ? order : strcmp(a->callee, b->callee);
}

static source_rows list_callees(struct scene *scene, const struct source_row *line)
{
    const struct result *lines = code_all_lines(&scene->code, &scene->session->cache);

    if (!lines)
        return (source_rows){0};

    uint32_t label = result_find_name(lines, result_label(scene->code.lines, line->node));
    bool *none = xcalloc(lines->nodes.count, sizeof *none), *from = xcalloc(lines->nodes.count, sizeof *from);
    source_rows callees = {0};
    struct interner names = {0};
    edge_list edges;
    struct error ignored;

    for (size_t node = 0; node < lines->nodes.count; node++)
        from[node] = lines->nodes.items[node].label == label;
    edges_gather(lines, (struct edge_request){.into = none, .out_of = from}, &scene->session->progress,
                 &edges, &ignored);
    array_each (edge, &edges) {
        const char *name = *result_function(lines, edge->callee) ? result_function(lines, edge->callee)
                                                                 : result_label(lines, edge->callee);
        const struct node *callee = &lines->nodes.items[edge->callee];
        uint32_t index = intern_string(&names, name);

        if (index >= callees.count)
            array_push(&callees, (struct source_row){.line = line->line,
                                                     .node = NONE,
                                                     .callee = name,
                                                     .callee_file = result_name(lines, callee->file),
                                                     .callee_line = callee->start_line});
        amount_add(&callees.items[index].cum, (struct amount){edge->value, edge->count});
    }
    array_sort(&callees, heaviest_first, NULL);
    intern_free(&names);
    array_free(&edges);
    free(none);
    free(from);
    return callees;
}

bool source_rows_toggle_callees(source_rows *rows, struct scene *scene, size_t at)
{
    size_t end = at + 1;

    while (end < rows->count && rows->items[end].callee)
        end++;

    source_rows callees = end > at + 1 || rows->items[at].node == NONE
                              ? (source_rows){0}
                              : list_callees(scene, &rows->items[at]);
    size_t added = callees.count, after = rows->count - end;

    array_reserve(rows, added);
    memmove(rows->items + at + 1 + added, rows->items + end, after * sizeof *rows->items);
    rows->count = at + 1;
    array_each (callee, &callees)
        rows->items[rows->count++] = *callee;
    rows->count += after;
    array_free(&callees);
    return added || end > at + 1;
}
