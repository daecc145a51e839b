/* The hot lines of a ticket's subject. */
#include <math.h>

#include "analysis/misfit.h"
#include "report/ticket/evidence.h"
#include "report/ticket/markdown.h"

enum { MOST_LINES = 6, TAB_STOP = 4, LONGEST_LINE = 160 };

/* A line with less of the hottest one's weight is left out. */
#define LEAST_SHARE 0.02

static double weight_of(const struct evidence *evidence, uint32_t node)
{
    return fabs(evidence_weigh(evidence, evidence->lines->costs[node].cum));
}

static int by_weight(const void *left, const void *right, void *evidence)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = ORDER(weight_of(evidence, b), weight_of(evidence, a));

    return order ? order : ORDER(a, b);
}

/* A function may lie in several files. */
static const struct routine *find_routine(const struct evidence *evidence, const struct routine_table *table)
{
    const struct routine *best = NULL;
    double most = -1;

    array_each (routine, &table->routines) {
        for (size_t i = 0; text_equal(routine->function, result_function(evidence->result, evidence->node)) &&
                           i < routine->count;
             i++) {
            if (evidence->lines->nodes.items[routine->nodes[i]].line &&
                weight_of(evidence, routine->nodes[i]) > most) {
                most = weight_of(evidence, routine->nodes[i]);
                best = routine;
            }
        }
    }
    return best;
}

static double least_weight(const struct evidence *evidence, const struct routine *routine)
{
    index_list nodes = {0};

    for (size_t i = 0; i < routine->count; i++)
        array_push(&nodes, routine->nodes[i]);
    array_sort(&nodes, by_weight, evidence);

    double least = nodes.count ? fmax(weight_of(evidence, nodes.items[MIN(nodes.count, MOST_LINES) - 1]),
                                      LEAST_SHARE * weight_of(evidence, nodes.items[0]))
                               : 0;

    array_free(&nodes);
    return least;
}

static char *spell_line(const struct evidence *evidence, uint32_t node, const struct source_file *file)
{
    struct cost cost = evidence->lines->costs[node];
    int32_t number = evidence->lines->nodes.items[node].line;
    const char *source = source_line(file, number);
    char *text = text_expand_tabs(source ? source : "", TAB_STOP);
    size_t length = MIN(strlen(text), LONGEST_LINE);

    while (length && (text[length] & 0xc0) == 0x80)
        length--;

    char *line = xformat("%c %10s %10s %6d%s%.*s%s", number == evidence->line ? '>' : ' ',
                         pair_is_zero(cost.flat) ? "." : evidence_spell(evidence, cost.flat).text,
                         evidence_spell(evidence, cost.cum).text, number, length ? "  " : "", (int)length,
                         text, text[length] ? "…" : "");

    free(text);
    return line;
}

/* Lines of another version of the file would mislead, so then there are only their numbers. */
static const char *open_source(const struct result *lines, const struct routine *routine,
                               struct source_file *file)
{
    if (!*routine->file || !source_open(file, routine->file, lines->query.source_path, &(struct error){0})) {
        *file = (struct source_file){0};
        return ", which was not found";
    }

    char *misfit = misfit_describe(lines, routine, file);
    bool fits = !misfit;

    free(misfit);
    if (fits)
        return "";
    source_close(file);
    *file = (struct source_file){0};
    return "; the copy at hand is not the one that was profiled";
}

static void print_routine(const struct evidence *evidence, const struct routine *routine)
{
    double least = least_weight(evidence, routine);
    struct source_file file = {0};
    string_list lines = {0};

    fputs(evidence->lines->comparison ? "\n### Lines that changed most\n\nIn " : "\n### Hot lines\n\nIn ",
          evidence->out);
    markdown_code(evidence->out, routine->file);
    fprintf(evidence->out, "%s:\n\n", open_source(evidence->lines, routine, &file));
    array_push(&lines, xformat("%12s %10s %6s", "flat", "cum", "line"));
    for (size_t i = 0; i < routine->count; i++) {
        int32_t number = evidence->lines->nodes.items[routine->nodes[i]].line;

        if (number && (number == evidence->line || (weight_of(evidence, routine->nodes[i]) >= least &&
                                                    lines.count <= 2 * (size_t)MOST_LINES)))
            array_push(&lines, spell_line(evidence, routine->nodes[i], &file));
    }
    markdown_block(evidence->out, "text", &lines);
    string_list_free(&lines);
    source_close(&file);
}

void evidence_print_lines(const struct evidence *evidence)
{
    if (!evidence->lines)
        return;

    struct routine_table table = routines_gather(evidence->lines);
    const struct routine *routine = find_routine(evidence, &table);

    if (routine)
        print_routine(evidence, routine);
    routines_free(&table);
}
