/* outline: the whole call tree as indented text. */
#include "analysis/calltree.h"
#include "report/changes.h"
#include "report/table.h"

/* Deeper rows give their depth as a number, so that the text grows with the tree and not with its square. */
#define MAX_INDENT 100

#define PERCENT_WIDTH 6

/* Indentation is what shows a name's caller, so no value may push it aside. */
static int value_width(const struct node_report *table, const struct calltree *tree)
{
    struct pair whole = calltree_at(tree, TREE_ROOT)->cum.value;
    size_t width = 10;

    for (int side = 0; side < SIDE_COUNT; side++)
        width = MAX(width, strlen("+") + strlen(values_text(&table->format, whole.of[side]).text));
    return (int)width;
}

static void print_branch(const struct node_report *table, struct calltree *tree, uint32_t index, int width)
{
    const struct value_format *format = &table->format;
    const struct branch *branch = calltree_at(tree, index);
    int64_t cum = amount_shown(table->result, branch->cum);
    FILE *out = table->report->out;

    if (table->result->comparison) {
        struct change change =
            comparison_change(table->result->comparison, branch->cum.value, calltree_judge(tree, index));

        fprintf(out, "%*s %*s %*s  %-8s", width, changes_value(format, change.base).text, width,
                changes_value(format, change.new).text, width, changes_delta(format, change.delta).text,
                verdict_name(change.verdict));
    } else {
        int used = fprintf(out, "%*s %*s", width, values_text(format, cum).text, PERCENT_WIDTH,
                           values_percent(format, cum).text);

        /* A tiny share is wider, and its flat is short. */
        fprintf(out, " %*s", MAX(0, 2 * width + 1 + PERCENT_WIDTH - used),
                values_text(format, amount_shown(table->result, branch->flat)).text);
    }
    fprintf(out, "  %*s", 2 * (int)MIN(branch->depth - 1, MAX_INDENT), "");
    if (branch->depth - 1 > MAX_INDENT)
        fprintf(out, "[%u] ", branch->depth);
    text_print(out, result_label(table->result, branch->node));
    putc('\n', out);
}

static bool print_branches(const struct node_report *table, struct calltree *tree, struct trimming trimming,
                           struct error *err)
{
    const struct report *report = table->report;
    size_t limit = trimming.node_count > 0 ? (size_t)trimming.node_count : SIZE_MAX, printed = 0;
    index_list pending = {0};
    int width = value_width(table, tree);
    bool ok = true;

    if (table->result->comparison)
        fprintf(report->out, "%*s %*s %*s  verdict\n", width, "base", width, "new", width, "change");
    else
        fprintf(report->out, "%*s %*s %*s\n", width, "cum", PERCENT_WIDTH, "cum%", width, "flat");
    limit = report->row_limit ? MIN(limit, report->row_limit) : limit;
    for (array_push(&pending, TREE_ROOT); ok && pending.count && printed < limit;) {
        uint32_t index = pending.items[--pending.count];
        const struct branch *branch = calltree_expand(tree, index);

        if (branch->node != NONE) {
            print_branch(table, tree, index, width);
            ok = ++printed % 4096 || progress_report(report->cache->progress, "Printing", -1, err);
        }
        for (uint32_t child = branch->first_child + branch->child_count; child-- > branch->first_child;)
            array_push(&pending, child);
    }
    if (ok && pending.count)
        fprintf(report->out, "Stopped after %zu rows%s\n", printed,
                printed == report->row_limit ? "; outline >FILE writes them all" : "");
    array_free(&pending);
    return ok;
}

static void print_header(struct node_report *table)
{
    const struct report *report = table->report;

    if (table->result->comparison) {
        struct sheet sheet = sheet_open(report);

        table->format = changes_format(table->result, report->settings);
        changes_print_header(table->result, &(rename_list){0}, &table->format, &sheet);
    } else {
        table_print_header(table, HEADER_OURS);
    }
}

bool report_outline(const struct report *given, struct error *err)
{
    struct settings settings = *given->settings;
    struct report report = *given;
    struct node_report table;
    struct calltree tree;

    report.settings = &settings;
    if (result_has_base(report.cache->profile, &settings.query))
        settings.query = query_comparing(&settings.query);

    /* Nothing is trimmed, so the ranking only serves the header and the choice of unit. */
    bool ok = table_open(&table, &report, (struct trimming){0}, err) &&
              calltree_init(&tree, table.result, settings.invert, report.cache->progress, err);

    if (ok) {
        print_header(&table);
        ok = print_branches(&table, &tree, settings_trimming(&settings, 0), err);
        calltree_free(&tree);
    }
    table_close(&table);
    return ok;
}
