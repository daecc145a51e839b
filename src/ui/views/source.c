/* Source: a function's file, with the cost of each line. */
#include "query/edges.h"
#include "ui/columns.h"
#include "ui/label.h"
#include "ui/views/view.h"

#define TAB_STOP 4

struct source_row {
    int32_t line;
    uint32_t node; /* of the result by lines; NONE for a line without cost */
    const char *text;
    const char *callee; /* in a row that lists what the line above it calls */
    struct amount amount;
};

struct source {
    const struct routine *routine;
    const struct source_file *file;
    ARRAY(struct source_row) rows;
    index_list hottest;
    char *notice;
    char *function; /* of the last binding, so that the cursor can stay */
};

static void list_rows(struct source *source, const struct result *lines)
{
    const struct routine *routine = source->routine;
    int32_t line = 1, line_count = source->file ? (int32_t)source->file->lines.count : 0;

    for (size_t i = 0; i <= routine->count; i++) {
        uint32_t node = i < routine->count ? routine->nodes[i] : NONE;
        int32_t sampled = node == NONE ? INT32_MAX : lines->nodes.items[node].line;

        for (; line < sampled && line <= line_count; line++)
            array_push(
                &source->rows,
                (struct source_row){.line = line, .node = NONE, .text = source_line(source->file, line)});
        if (node == NONE)
            break;
        array_push(&source->rows,
                   (struct source_row){.line = sampled,
                                       .node = node,
                                       .text = source->file ? source_line(source->file, sampled) : NULL});
        line += line == sampled;
    }
}

static size_t row_of_line(const struct source *source, int32_t line)
{
    size_t row = 0;

    while (row + 1 < source->rows.count && source->rows.items[row].line < line)
        row++;
    return row;
}

static char *describe_trouble(const struct source *source, const struct scene *scene)
{
    if (!*source->routine->file)
        return xstrdup("The profile names no file for this function.");
    if (source->file)
        return code_misfit(&scene->code, source->routine, source->file);

    char *places = source_where_looked(source->routine->file, scene->settings.query.source_path);
    char *notice = xformat("The file was not found; source_path=DIR says where it is. Looked in: %s", places);

    free(places);
    return notice;
}

static int32_t opening_line(const struct source *source, const struct scene *scene, int32_t previous)
{
    uint32_t selected = scene_selected_node(scene);

    if (selected != NONE && scene->result->nodes.items[selected].line &&
        text_equal(result_label(scene->result, selected), scene->selected_label))
        return scene->result->nodes.items[selected].line;
    if (source->function && text_equal(source->function, source->routine->function) &&
        !scene->selection_is_fresh)
        return previous;
    return scene->code.lines->nodes.items[source->hottest.items[0]].line;
}

static bool bind_source(struct view *view, struct scene *scene, struct error *err)
{
    struct source *source = view->state;
    int32_t previous = source->rows.count ? source->rows.items[view->list.cursor].line : 0;
    uint32_t heaviest = scene_heaviest_node(scene);

    source->rows.count = 0;
    array_free(&source->hottest);
    free(source->notice);
    source->notice = NULL;
    list_reset(&view->list, 0, 0);
    if (!code_prepare(&scene->code, &scene->session->cache, &scene->settings.query, err))
        return false;
    source->routine = code_routine(&scene->code, scene->selected_function, scene->selected_label);
    if (!source->routine && heaviest != NONE && scene_selected_node(scene) == NONE)
        source->routine = code_routine(&scene->code, result_function(scene->result, heaviest),
                                       result_label(scene->result, heaviest));
    if (!source->routine) {
        source->notice = xstrdup("The profile has no source lines for the selection. Choose a function in "
                                 "Top, or type \"list NAME\".");
        return true;
    }
    source->file = code_file(&scene->code, source->routine->file, scene->settings.query.source_path);
    source->hottest = code_hottest(&scene->code, source->routine);
    source->notice = describe_trouble(source, scene);
    list_rows(source, scene->code.lines);
    list_reset(&view->list, source->rows.count, row_of_line(source, opening_line(source, scene, previous)));
    free(source->function);
    source->function = xstrdup(source->routine->function);
    return true;
}

static bool is_inside(const struct source *source, const struct result *lines, int32_t line)
{
    const struct routine *routine = source->routine;
    int32_t first = lines->nodes.items[routine->nodes[0]].line,
            last = lines->nodes.items[routine->nodes[routine->count - 1]].line;

    return line >= (routine->start_line ? MIN(routine->start_line, first) : first) && line <= last;
}

static void draw_row(struct view *view, struct scene *scene, size_t index)
{
    const struct source *source = view->state;
    const struct source_row *row = &source->rows.items[index];
    const struct result *lines = scene->code.lines;
    bool selected = index == view->list.cursor, has_cost = row->node != NONE && !row->callee;
    struct pen pen = list_pen(&view->list, index);

    columns_line_cost(&pen, scene, has_cost ? result_flat(lines, row->node) : 0);
    columns_line_cost(&pen, scene,
                      has_cost ? result_cum(lines, row->node) : amount_shown(lines, row->amount));
    columns_heat_mark(&pen, has_cost ? pair_size(lines->costs[row->node].cum) : 0,
                      pair_size(lines->costs[source->hottest.items[0]].cum));
    if (row->callee) {
        pen_text(&pen, ROLE_ACCENT, "      └→ ");
        label_draw(&pen, scene, row->callee, selected);
        return;
    }

    char *text = text_expand_tabs(row->text ? row->text : "", TAB_STOP);
    enum role plain = has_cost ? ROLE_STRONG : is_inside(source, lines, row->line) ? ROLE_TEXT : ROLE_DIM;

    pen_format(&pen, selected ? label_role(scene, "", true) : ROLE_DIM, "%5d", row->line);
    pen_text(&pen, ROLE_TEXT, "  ");
    pen.skip = view->list.shift;
    pen_clipped(&pen, search_matches(&scene->search, row->text) ? ROLE_MATCH : plain, text);
    free(text);
}

static void draw_source(struct view *view, struct scene *scene, struct area area)
{
    const struct source *source = view->state;

    if (source->notice && area.height > 5) {
        struct area box = area;

        box.height = 3;
        area_take_top(&area,
                      area_paragraph(area_take_right(&box, box.width - 1), 0, ROLE_WARM, source->notice));
    }
    if (!source->routine)
        return;

    struct pen titles = area_pen(area_take_top(&area, area.height > 1), 0);

    titles.x++;
    columns_value_title(&titles, scene, "flat", false);
    columns_value_title(&titles, scene, "cum", false);
    pen_text(&titles, ROLE_DIM, "   line  ");
    view_draw_match_count(&titles, scene);
    label_draw_as(&titles, scene, source->routine->function, ROLE_HEADING);
    for (size_t end = list_layout(&view->list, area), row = view->list.top; row < end; row++)
        draw_row(view, scene, row);
}

static void insert_row(struct source *source, size_t at, struct source_row row)
{
    array_push(&source->rows, row);
    memmove(source->rows.items + at + 1, source->rows.items + at, (source->rows.count - 1 - at) * sizeof row);
    source->rows.items[at] = row;
}

/* Adds a row for each function that the line calls, heaviest first. */
static void list_callees(struct source *source, struct scene *scene, size_t at)
{
    const struct result *lines = scene->code.lines;
    const struct source_row line = source->rows.items[at];
    bool *none = xcalloc(lines->nodes.count, sizeof *none), *from = xcalloc(lines->nodes.count, sizeof *from);
    size_t end = at + 1;
    edge_list edges;
    struct error ignored;

    from[line.node] = true;
    edges_gather(lines, (struct edge_request){NULL, none, from}, &scene->session->progress, &edges, &ignored);
    array_each (edge, &edges) {
        const char *callee = *result_function(lines, edge->callee) ? result_function(lines, edge->callee)
                                                                   : result_label(lines, edge->callee);
        size_t row = at + 1;

        while (row < end && source->rows.items[row].callee != callee)
            row++;
        if (row == end)
            insert_row(source, end++,
                       (struct source_row){.line = line.line, .node = edge->callee, .callee = callee});
        amount_add(&source->rows.items[row].amount, (struct amount){edge->value, edge->count});
        for (struct source_row *moved = source->rows.items + row;
             row > at + 1 && pair_size(moved->amount.value) > pair_size(moved[-1].amount.value);
             row--, moved--) {
            struct source_row above = moved[-1];

            moved[-1] = *moved;
            *moved = above;
        }
    }
    if (!edges.count)
        scene_say(scene, ROLE_DIM, "No calls were sampled on this line: its cost is its own");
    array_free(&edges);
    free(none);
    free(from);
}

static void enter(struct view *view, struct scene *scene)
{
    struct source *source = view->state;
    size_t at = view->list.cursor, end = at + 1;

    if (source->rows.items[at].callee) {
        scene->wanted_view = "Source";
        scene_select(scene, source->function, source->function); /* where Backspace returns to */
        return;
    }
    while (end < source->rows.count && source->rows.items[end].callee)
        end++;
    if (end > at + 1) {
        memmove(source->rows.items + at + 1, source->rows.items + end,
                (source->rows.count - end) * sizeof *source->rows.items);
        source->rows.count -= end - at - 1;
    } else if (source->rows.items[at].node != NONE) {
        list_callees(source, scene, at);
    }
    view->list.count = source->rows.count;
}

static bool act_source(struct view *view, struct scene *scene, enum action action)
{
    struct source *source = view->state;
    size_t rank = 0;

    if (!source->rows.count ||
        (action != ACTION_ENTER && action != ACTION_NEXT_HOT && action != ACTION_HOT_PATH))
        return false;
    if (action == ACTION_ENTER) {
        enter(view, scene);
        return true;
    }
    for (size_t i = 0; action == ACTION_NEXT_HOT && i < source->hottest.count; i++)
        if (source->hottest.items[i] == source->rows.items[view->list.cursor].node)
            rank = (i + 1) % source->hottest.count;
    list_reset(&view->list, source->rows.count,
               row_of_line(source, scene->code.lines->nodes.items[source->hottest.items[rank]].line));
    return true;
}

static void select_source(const struct view *view, const struct scene *scene, struct selection *selection)
{
    const struct source *source = view->state;
    const struct source_row *row = source->rows.count ? &source->rows.items[view->list.cursor] : NULL;

    if (!row)
        return;

    const struct node *callee = row->callee ? &scene->code.lines->nodes.items[row->node] : NULL;

    selection->label = selection->function = callee ? row->callee : source->routine->function;
    selection->file = callee ? result_name(scene->code.lines, callee->file) : source->routine->file;
    selection->line = callee ? callee->start_line : row->line;
}

static const char *source_text(const struct view *view, const struct scene *scene, size_t row)
{
    const struct source_row *found = &((const struct source *)view->state)->rows.items[row];

    return found->callee ? found->callee : found->text;
}

static void clear_source(struct view *view)
{
    struct source *source = view->state;

    array_free(&source->rows);
    array_free(&source->hottest);
    free(source->notice);
    free(source->function);
}

const struct view_ops source_view = {
    .name = "Source",
    .hints = "Tab:next hottest,Enter:calls,e:edit,Bksp:back,/:search,f:focus,←→:scroll",
    .state_size = sizeof(struct source),
    .bind = bind_source,
    .draw = draw_source,
    .act = act_source,
    .select = select_source,
    .row_text = source_text,
    .clear = clear_source,
};
