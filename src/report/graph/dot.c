/* dot: the call graph in Graphviz's language, with pprof's conventions. */
#include <math.h>

#include "report/graph/callgraph.h"
#include "report/graph/graphs.h"
#include "report/graph/markup.h"
#include "report/header.h"
#include "symbol/names.h"

/* These also keep each string under the 16 kB that Graphviz can read. */
#define LEGEND_LINES 24
#define LEGEND_COLUMNS 100
#define NAME_LINES 5
#define NAME_COLUMNS 40
/* A name is broken, where it can be, to keep its lines about this short. */
#define NAME_WRAP 20

#define SMALLEST_FONT 10
#define LARGEST_FONT 28

struct drawing {
    FILE *out;
    const struct callgraph *graph;
    const struct result *result;
    const struct value_format *format;
    double most_flat, most_cum; /* magnitudes */
};

static double share_of(int64_t value, double most)
{
    return most > 0 ? fmin(fabs((double)value) / most, 1) : 0;
}

/* From grey to red, or to green below zero. A `strength` under 1 thins the colour with white. */
static struct short_text colour_of(const struct drawing *drawing, int64_t value, double strength)
{
    static const double grey[] = {150, 150, 145}, red[] = {200, 30, 10}, green[] = {10, 140, 40};
    double heat = cbrt(share_of(value, drawing->most_cum));
    struct short_text colour;
    unsigned rgb = 0;

    for (size_t i = 0; i < COUNT_OF(grey); i++) {
        double full = grey[i] + heat * ((value < 0 ? green : red)[i] - grey[i]);

        rgb = rgb << 8 | (unsigned)lround(255 - strength * (255 - full));
    }
    snprintf(colour.text, sizeof colour.text, "#%06x", rgb);
    return colour;
}

static void summarize_tree(text_buffer *lines, const struct drawing *drawing)
{
    const struct callgraph *graph = drawing->graph;
    const struct value_format *format = drawing->format;
    int64_t shown = 0;

    array_each (vertex, &graph->vertices)
        shown += amount_shown(drawing->result, vertex->flat);
    if (!graph->table.report->settings->compact_labels)
        header_describe(lines, graph->table.report, drawing->result, format, HEADER_PPROF);
    header_list_filters(lines, drawing->result);
    text_addf(lines, "Showing call paths accounting for %s, %s of %s total\n",
              values_text(format, shown).text, values_percent(format, shown).text,
              values_text(format, drawing->result->total).text);
    if (graph->vertices.count < graph->eligible)
        text_addf(lines, "Showing top %zu nodes out of %zu\n", graph->vertices.count, graph->eligible);
}

static void print_legend(const struct drawing *drawing)
{
    const struct node_report *table = &drawing->graph->table;
    text_buffer header = {0};
    FILE *out = drawing->out;

    if (table->report->settings->call_tree)
        summarize_tree(&header, drawing);
    else
        header_summarize(&header, table->report, drawing->result, drawing->format, &table->ranking,
                         HEADER_PPROF);

    string_list lines = text_split(text_of(&header), "\n");

    fputs(
        "legend [fontsize=14 margin=0.2 color=\"#cccccc\" fillcolor=\"#fafafa\" tooltip=\"legend\" label=\"",
        out);
    for (size_t i = 0; i < lines.count; i++) {
        if (i == LEGEND_LINES / 2 && lines.count > LEGEND_LINES) {
            fputs("…\\l", out);
            i = lines.count - LEGEND_LINES / 2;
        }
        markup_print(out, MARKUP_DOT_LABEL, lines.items[i], LEGEND_COLUMNS);
        fputs("\\l", out);
    }
    fprintf(out, "\\lLarger text: more flat. %s\\lDashed: through nodes that are left out.\\l\"]\n",
            result_has_base(drawing->result->profile, &drawing->result->query)
                ? "Red: cum grew. Green: it shrank."
                : "Redder: more cum.");
    string_list_free(&lines);
    array_free(&header);
}

/* In bytes. Lines end after a dot, a double colon or a space. */
static size_t first_line_length(const char *name)
{
    size_t length = 0;

    for (size_t at = 1; name[at - 1]; at++) {
        if (length && at > NAME_WRAP)
            break;
        if (!name[at] || (strchr(".: ", name[at - 1]) && !strchr(".:]", name[at])))
            length = at;
    }
    return length;
}

static void print_name(FILE *out, const char *label)
{
    char *pathless = name_shorten(label, SHORTEN_PATH);
    char *name = markup_shorten(pathless, 2 * (size_t)NAME_COLUMNS);
    const char *rest = name;

    for (int count = 1; *rest; count++) {
        char *line = xstrndup(rest, count < NAME_LINES ? first_line_length(rest) : strlen(rest));

        markup_print(out, MARKUP_DOT_LABEL, line, NAME_COLUMNS);
        fputs("\\n", out);
        rest += strlen(line);
        free(line);
    }
    free(name);
    free(pathless);
}

/* Even a unit comes from the profile. */
static void print_value(const struct drawing *drawing, enum markup markup, int64_t value)
{
    markup_print(drawing->out, markup, values_text(drawing->format, value).text, NAME_COLUMNS);
}

static void print_cost(const struct drawing *drawing, int64_t value)
{
    print_value(drawing, MARKUP_DOT_LABEL, value);
    if (value)
        fprintf(drawing->out, " (%s)", values_percent(drawing->format, value).text);
}

/* `caller` is NONE for a vertex. */
static void print_tooltip(const struct drawing *drawing, const char *attribute, uint32_t caller,
                          uint32_t callee, int64_t value)
{
    const struct vertex *vertices = drawing->graph->vertices.items;
    FILE *out = drawing->out;

    fprintf(out, " %s=\"", attribute);
    if (caller != NONE) {
        markup_print(out, MARKUP_DOT_TOOLTIP, result_label(drawing->result, vertices[caller].node),
                     MARKUP_TITLE_COLUMNS);
        fputs(" -> ", out);
    }
    markup_print(out, MARKUP_DOT_TOOLTIP, result_label(drawing->result, vertices[callee].node),
                 MARKUP_TITLE_COLUMNS);
    fputs(" (", out);
    print_value(drawing, MARKUP_DOT_TOOLTIP, value);
    fputs(")\"", out);
}

static void print_vertex(const struct drawing *drawing, uint32_t index)
{
    const struct vertex *vertex = &drawing->graph->vertices.items[index];
    int64_t flat = amount_shown(drawing->result, vertex->flat);
    int64_t cum = amount_shown(drawing->result, vertex->cum);
    FILE *out = drawing->out;

    fprintf(out, "N%u [label=\"", index + 1);
    print_name(out, result_label(drawing->result, vertex->node));
    print_cost(drawing, flat);
    if (cum != flat) {
        fputs(flat ? "\\nof " : " of ", out);
        print_cost(drawing, cum);
    }
    fprintf(out, "\" fontsize=%.0f color=\"%s\" fillcolor=\"%s\"",
            SMALLEST_FONT + (LARGEST_FONT - SMALLEST_FONT) * sqrt(share_of(flat, drawing->most_flat)),
            colour_of(drawing, cum, 1).text,
            colour_of(drawing, cum, 0.1 + 0.25 * cbrt(share_of(cum, drawing->most_cum))).text);
    print_tooltip(drawing, "tooltip", NONE, index, cum);
    fputs("]\n", out);
}

static void print_arc(const struct drawing *drawing, const struct arc *arc)
{
    int64_t value = amount_shown(drawing->result, arc->amount);
    double share = share_of(value, drawing->most_cum);
    FILE *out = drawing->out;

    fprintf(out, "N%u -> N%u [label=\"  ", arc->from + 1, arc->to + 1);
    print_value(drawing, MARKUP_DOT_LABEL, value);
    fprintf(out, "%s\" weight=%.0f penwidth=%.1f color=\"%s\"%s", arc->inlined ? "\\n  (inline)" : "",
            1 + 99 * share, 1 + 5 * share, colour_of(drawing, value, 1).text,
            arc->bridged ? " style=dashed" : "");
    print_tooltip(drawing, "tooltip", arc->from, arc->to, value);
    print_tooltip(drawing, "labeltooltip", arc->from, arc->to, value);
    fputs("]\n", out);
}

static void print_graph(FILE *out, const struct callgraph *graph)
{
    const struct result *result = graph->table.result;
    struct drawing drawing = {.out = out, .graph = graph, .result = result, .format = &graph->table.format};

    array_each (vertex, &graph->vertices) {
        drawing.most_flat = fmax(drawing.most_flat, fabs((double)amount_shown(result, vertex->flat)));
        drawing.most_cum = fmax(drawing.most_cum, fabs((double)amount_shown(result, vertex->cum)));
    }
    fputs("digraph profile {\n"
          "graph [ranksep=0.3 nodesep=0.25 pad=0.2]\n"
          "node [shape=box margin=\"0.12,0.08\" style=\"filled,rounded\" fontname=Helvetica]\n"
          "edge [fontname=Helvetica fontsize=10 fontcolor=\"#444444\" arrowsize=0.8]\n",
          out);
    print_legend(&drawing);
    for (uint32_t i = 0; i < graph->vertices.count; i++)
        print_vertex(&drawing, i);
    array_each (arc, &graph->arcs)
        print_arc(&drawing, arc);
    fputs("}\n", out);
}

bool report_dot(const struct report *report, struct error *err)
{
    struct callgraph graph;
    bool ok = callgraph_build(&graph, report, err);

    if (ok)
        print_graph(report->out, &graph);
    callgraph_free(&graph);
    return ok;
}
