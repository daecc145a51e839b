/* flamesvg: a flame graph in one SVG file, with no script and no reference to anything else. */
#include <ctype.h>
#include <math.h>

#include "analysis/calltree.h"
#include "report/changes.h"
#include "report/graph/graphs.h"
#include "report/graph/markup.h"
#include "report/header.h"

/* In pixels. */
#define PAGE_WIDTH 1400
#define MARGIN 12
#define GRAPH_WIDTH (PAGE_WIDTH - 2 * MARGIN)
#define ROW_HEIGHT 18
#define BASELINE 12
#define COLUMN_WIDTH 6.65
#define PADDING 3
#define NARROWEST 1.0

/* Viewers give up on a much taller picture. */
#define MAX_DEPTH 1000
/* Of the larger side. */
#define LARGE_CHANGE 0.3

enum shade { SHADE_UP, SHADE_DOWN, SHADE_GONE, SHADE_NOISE, SHADE_MAYBE_UP, SHADE_MAYBE_DOWN };

static const struct {
    const char *colour, *meaning;
} shades[] = {
    [SHADE_UP] = {"#ff9b3d", "up"},
    [SHADE_DOWN] = {"#6fb1f0", "down"},
    [SHADE_GONE] = {"#a9b4fa", "gone"},
    [SHADE_NOISE] = {"#e3e3e0", "no clear change"},
    [SHADE_MAYBE_UP] = {"#ffdcb8", "up, untested"},
    [SHADE_MAYBE_DOWN] = {"#cfe4f9", "down, untested"},
};

static const char *const package_colours[] = {"#f6b48f", "#f7d488", "#c5de94", "#94d6b8",
                                              "#92d0e3", "#aebff0", "#cfb4ec", "#f2aecb",
                                              "#f29e97", "#e6e08e", "#dcc2a0", "#a9d8a0"};

struct svg_block {
    uint32_t branch;
    double x, width;
};

struct svg_flame {
    FILE *out;
    const struct result *result;
    struct value_format format;
    struct calltree tree;
    ARRAY(struct svg_block) blocks; /* level by level */
    bool is_cut;
};

/* In a comparison both sides take room, so code that has vanished stays visible. */
static double weigh(const struct svg_flame *flame, uint32_t branch)
{
    struct pair value = calltree_at(&flame->tree, branch)->cum.value;

    if (!flame->result->comparison)
        return (double)pair_size(value);

    struct change change = comparison_change(flame->result->comparison, value, VERDICT_UNTESTED);

    return fabs(change.base) + fabs(change.new);
}

static void place_children(struct svg_flame *flame, struct svg_block parent)
{
    const struct branch *branch = calltree_expand(&flame->tree, parent.branch);
    uint32_t end = branch->first_child + branch->child_count;
    double sum = 0, x = parent.x;

    for (uint32_t child = branch->first_child; child < end; child++)
        sum += weigh(flame, child);
    sum = fmax(sum, weigh(flame, parent.branch)); /* negative values can make the parts exceed the whole */
    for (uint32_t child = branch->first_child; sum > 0 && child < end; child++) {
        double width = parent.width * weigh(flame, child) / sum;

        if (width >= NARROWEST && branch->depth == MAX_DEPTH)
            flame->is_cut = true;
        else if (width >= NARROWEST)
            array_push(&flame->blocks, (struct svg_block){child, x, width});
        x += width;
    }
}

static bool lay_out(struct svg_flame *flame, const struct progress *progress, struct error *err)
{
    array_push(&flame->blocks, (struct svg_block){TREE_ROOT, MARGIN, GRAPH_WIDTH});
    for (size_t i = 0; i < flame->blocks.count; i++) {
        if (!progress_step(progress, "Laying out", i, flame->blocks.count, err))
            return false;
        place_children(flame, flame->blocks.items[i]);
    }
    return true;
}

static const char *package_colour(const struct result *result, uint32_t node)
{
    return package_colours[node_package_hash(result, node) % COUNT_OF(package_colours)];
}

/* As on the screen: strong beyond noise, and pale for a large change that could not be tested. */
static enum shade shade_of(struct change change)
{
    if (verdict_is_change(change.verdict))
        return change.verdict == VERDICT_UP ? SHADE_UP : change.new == 0 ? SHADE_GONE : SHADE_DOWN;
    if (change.verdict == VERDICT_NOISE ||
        fabs(change.delta) <= LARGE_CHANGE * fmax(fabs(change.base), fabs(change.new)))
        return SHADE_NOISE;
    return change.delta > 0 ? SHADE_MAYBE_UP : SHADE_MAYBE_DOWN;
}

struct block_look {
    const char *colour;
    struct short_text brief; /* follows the name, if there is room */
    char *details;
};

static struct block_look look_of(struct svg_flame *flame, uint32_t index)
{
    const struct branch *branch = calltree_at(&flame->tree, index);
    const struct value_format *format = &flame->format;
    const struct result *result = flame->result;

    if (!result->comparison) {
        int64_t cum = amount_shown(result, branch->cum);

        return (struct block_look){
            index == TREE_ROOT ? shades[SHADE_NOISE].colour : package_colour(result, branch->node),
            values_text(format, cum),
            xformat("%s (%s), flat %s", values_text(format, cum).text, values_percent(format, cum).text,
                    values_text(format, amount_shown(result, branch->flat)).text)};
    }

    struct change change =
        comparison_change(result->comparison, branch->cum.value, calltree_judge(&flame->tree, index));

    return (struct block_look){shades[shade_of(change)].colour, changes_relative(change),
                               xformat("%s → %s, %s (%s), %s", changes_value(format, change.base).text,
                                       changes_value(format, change.new).text,
                                       changes_delta(format, change.delta).text,
                                       changes_relative(change).text, verdict_name(change.verdict))};
}

/* Neighbours tend to share a package and a type, so the function's own name is the last to go. */
static const char *drop_qualifiers(const char *name, size_t columns)
{
    const char *rest = name, *end = name + strlen(name);

    for (const char *at = name; *at && *at != ' ' && (size_t)(end - rest) > columns; at++)
        if (strchr(".:", *at) && isalpha((unsigned char)at[1]))
            rest = at + 1;
    return rest;
}

static void print_label(FILE *out, const struct svg_block *block, size_t y, const char *name,
                        bool is_function, const char *brief)
{
    size_t columns = (size_t)(fmax(block->width - 2 * PADDING, 0) / COLUMN_WIDTH);

    if (columns < 3) /* a letter or two say nothing */
        return;

    char *shortened = markup_shorten(name, columns);
    const char *label = is_function ? drop_qualifiers(shortened, columns) : shortened;

    fprintf(out, "<text x=\"%.1f\" y=\"%zu\">", block->x + PADDING, y + BASELINE);
    markup_print(out, MARKUP_XML, label, columns);
    fputs("</text>", out);
    if (markup_measure(label) + 2 + markup_measure(brief) <= columns) {
        fprintf(out, "<text x=\"%.1f\" y=\"%zu\" text-anchor=\"end\" opacity=\".6\">",
                block->x + block->width - PADDING - 1, y + BASELINE);
        markup_print(out, MARKUP_XML, brief, columns);
        fputs("</text>", out);
    }
    free(shortened);
}

static void print_block(struct svg_flame *flame, const struct svg_block *block, size_t top)
{
    const struct branch *branch = calltree_at(&flame->tree, block->branch);
    const char *name = block->branch == TREE_ROOT ? "all" : result_label(flame->result, branch->node);
    size_t y = top + (size_t)branch->depth * ROW_HEIGHT;
    bool is_function =
        block->branch != TREE_ROOT && text_equal(name, result_function(flame->result, branch->node));
    struct block_look look = look_of(flame, block->branch);
    FILE *out = flame->out;

    fputs("<g><title>", out);
    markup_print(out, MARKUP_XML, name, MARKUP_TITLE_COLUMNS);
    fputs(": ", out);
    markup_print(out, MARKUP_XML, look.details, MARKUP_TITLE_COLUMNS);
    fprintf(out, "</title><rect x=\"%.1f\" y=\"%zu\" width=\"%.1f\" height=\"%d\" rx=\"2\" fill=\"%s\"/>",
            block->x, y, block->width - fmin(1, block->width / 4), ROW_HEIGHT - 1, look.colour);
    print_label(out, block, y, name, is_function, look.brief.text);
    fputs("</g>\n", out);
    free(look.details);
}

static void print_key(FILE *out, size_t y)
{
    double x = MARGIN;

    for (size_t i = 0; i < COUNT_OF(shades); i++) {
        fprintf(out,
                "<rect x=\"%.0f\" y=\"%zu\" width=\"22\" height=\"12\" rx=\"2\" fill=\"%s\"/>"
                "<text x=\"%.0f\" y=\"%zu\">%s</text>\n",
                x, y + 2, shades[i].colour, x + 28, y + BASELINE, shades[i].meaning);
        x += 48 + COLUMN_WIDTH * (double)strlen(shades[i].meaning);
    }
}

static string_list describe(const struct svg_flame *flame, const struct report *report)
{
    const struct result *result = flame->result;
    text_buffer text = {0};

    if (result->comparison) {
        text_addf(&text, "Type: %s\n", profile_type_name(result->profile, result->type));
        changes_add_line(&text, "Base", changes_describe_files(result, SIDE_BASE));
        changes_add_line(&text, "New", changes_describe_files(result, SIDE_NEW));
        changes_add_outcome(&text, result);
        text_add(&text, "Width is base and new together.\n");
    } else if (!report->settings->compact_labels) {
        header_describe(&text, report, result, &flame->format, HEADER_OURS);
    }
    header_list_filters(&text, result);
    if (flame->tree.inverted)
        text_add(&text, "Inverted: each function is above its callers.\n");
    if (flame->is_cut)
        text_addf(&text, "Frames deeper than %d are left out; try collapse_recursion.\n", MAX_DEPTH);

    string_list lines = text_split(text_of(&text), "\n");

    array_free(&text);
    return lines;
}

static void print_page(struct svg_flame *flame, const struct report *report)
{
    string_list lines = describe(flame, report);
    size_t key_top = MARGIN + lines.count * ROW_HEIGHT;
    size_t top = key_top + (flame->result->comparison ? ROW_HEIGHT : 0) + ROW_HEIGHT / 2;
    size_t levels = calltree_at(&flame->tree, array_last(&flame->blocks).branch)->depth + 1;
    size_t height = top + levels * ROW_HEIGHT + MARGIN;
    FILE *out = flame->out;

    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" viewBox=\"0 0 %d %zu\" "
            "font-family=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" font-size=\"11\" fill=\"#1c1c1c\">\n"
            "<style>g:hover rect{stroke:#1c1c1c}g{cursor:default}</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n",
            PAGE_WIDTH, height, PAGE_WIDTH, height);
    for (size_t i = 0; i < lines.count; i++) {
        fprintf(out, "<text x=\"%d\" y=\"%zu\">", MARGIN, MARGIN + i * ROW_HEIGHT + BASELINE);
        markup_print(out, MARKUP_XML, lines.items[i], (size_t)(GRAPH_WIDTH / COLUMN_WIDTH));
        fputs("</text>\n", out);
    }
    if (flame->result->comparison)
        print_key(out, key_top);
    array_each (block, &flame->blocks)
        print_block(flame, block, top);
    fputs("</svg>\n", out);
    string_list_free(&lines);
}

bool report_flamesvg(const struct report *report, struct error *err)
{
    const struct settings *settings = report->settings;
    bool compares = result_has_base(report->cache->profile, &settings->query);
    struct query query = compares ? query_comparing(&settings->query) : settings->query;
    struct result *result = NULL;
    bool ok = cache_get(report->cache, &query, &result, err);

    if (ok) {
        struct svg_flame flame = {.out = report->out,
                                  .result = result,
                                  .format = compares ? changes_format(result, settings)
                                                     : values_each(result, settings)};

        ok = calltree_init(&flame.tree, result, settings->invert, report->cache->progress, err) &&
             lay_out(&flame, report->cache->progress, err);
        if (ok)
            print_page(&flame, report);
        array_free(&flame.blocks);
        calltree_free(&flame.tree);
    }
    result_release(result);
    return ok;
}
