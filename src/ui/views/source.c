/* Source: a function's file, with the cost of each line. */
#include "ui/views/source_rows.h"
#include "ui/views/view.h"
#include "ui/widgets/change_columns.h"
#include "ui/widgets/label.h"

#define TAB_STOP 4

struct source {
    const struct routine *routine;
    const struct source_file *file, *base_file;
    source_rows rows;
    index_list hottest;
    char *notice;
    char *function; /* of the last binding, so that the cursor can stay */
};

static size_t row_of_line(const struct source *source, int32_t line)
{
    size_t row = 0;

    while (row + 1 < source->rows.count && source->rows.items[row].line < line)
        row++;
    return row;
}

static char *describe_trouble(const struct source *source, struct scene *scene)
{
    if (!*source->routine->file)
        return xstrdup("The profile names no file for this function.");
    if (source->file && !source->base_file && scene_compares(scene) && *scene->settings.base_source_path)
        return xstrdup("The base's file was not found in base_source_path, so only the new text is shown.");
    if (source->file)
        return code_misfit(&scene->code, source->routine, source->file);
    return code_explain_missing(&scene->code, source->routine->file, scene_source_path(scene, SIDE_NEW));
}

static int32_t opening_line(const struct source *source, const struct scene *scene, int32_t previous)
{
    uint32_t selected = scene_selected_node(scene);

    if (selected != NONE && scene->result->nodes.items[selected].line &&
        (scene->selection_is_chosen || text_equal(scene->selected_function, source->routine->function)) &&
        text_equal(result_label(scene->result, selected), scene->selected_label))
        return scene->result->nodes.items[selected].line;
    if (source->function && text_equal(source->function, source->routine->function) &&
        !scene->selection_is_fresh)
        return previous;
    return scene->code.lines->nodes.items[source->hottest.items[0]].line;
}

static const struct source_file *open_base_file(const struct source *source, struct scene *scene)
{
    const struct result *lines = scene->code.lines;
    const char *path = source->routine->file;

    if (!scene_compares(scene) || !*scene->settings.base_source_path)
        return NULL;
    for (size_t i = 0; i < source->routine->count; i++)
        if (lines->nodes.items[source->routine->nodes[i]].base_file != EMPTY_STRING)
            path = result_name(lines, lines->nodes.items[source->routine->nodes[i]].base_file);
    return code_file(&scene->code, path, scene_source_path(scene, SIDE_BASE));
}

static const struct routine *choose_routine(const struct scene *scene)
{
    const struct code *code = &scene->code;
    const struct routine *routine = code_routine(code, scene->selected_function, scene->selected_label);
    /* What merely came first in another view is mostly a library's. In a comparison it is the largest change.
     */
    bool stands =
        scene->selection_is_chosen || (scene_compares(scene) && routine && code_is_own(code, routine));
    const struct routine *own = stands && scene_selected_node(scene) != NONE ? NULL : code_hottest_own(code);
    uint32_t heaviest = scene_heaviest_node(scene);

    if (own && !(stands && routine))
        return own;
    if (routine || heaviest == NONE || scene_selected_node(scene) != NONE)
        return routine;
    return code_routine(code, result_function(scene->result, heaviest),
                        result_label(scene->result, heaviest));
}

static bool bind_source(struct view *view, struct scene *scene, struct error *err)
{
    struct source *source = view->state;
    int32_t previous = source->rows.count ? source->rows.items[view->list.cursor].line : 0;

    source->rows.count = 0;
    array_free(&source->hottest);
    free(source->notice);
    source->notice = NULL;
    list_reset(&view->list, 0, 0);
    if (!code_prepare(&scene->code, &scene->session->cache, &scene->settings.query, err))
        return false;
    source->routine = choose_routine(scene);
    if (!source->routine) {
        source->notice = xstrdup("The profile has no source lines for the selection. Choose a function in "
                                 "Top, or type \"list NAME\".");
        return true;
    }
    source->file = code_file(&scene->code, source->routine->file, scene_source_path(scene, SIDE_NEW));
    source->base_file = source->file ? open_base_file(source, scene) : NULL;
    source->hottest = code_hottest(&scene->code, source->routine);
    source->notice = describe_trouble(source, scene);
    if (source->base_file)
        source_rows_align(&source->rows, scene->code.lines, source->routine, source->base_file, source->file);
    else
        source_rows_list(&source->rows, scene->code.lines, source->routine, source->file);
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

static void draw_costs(struct pen *pen, const struct source *source, const struct scene *scene,
                       const struct source_row *row, struct change change)
{
    const struct result *lines = scene->code.lines;

    if (!scene_compares(scene)) {
        columns_line_cost(pen, scene, amount_shown(lines, row->flat));
        columns_line_cost(pen, scene, amount_shown(lines, row->cum));
        columns_heat_mark(pen, row->callee ? 0 : pair_size(row->cum.value),
                          pair_size(lines->costs[source->hottest.items[0]].cum));
        return;
    }
    if (!source->base_file)
        change_draw_side(pen, scene, change.base);
    change_draw_side(pen, scene, change.new);
    change_draw_delta(pen, scene, change);
}

static void draw_text(struct pen *pen, const struct view *view, const struct scene *scene, const char *line,
                      enum role role)
{
    char *text = text_expand_tabs(line ? line : "",
                                  ((const struct source *)view->state)->base_file ? TAB_STOP / 2 : TAB_STOP);

    pen->skip = view->list.shift;
    pen_clipped(pen, search_matches(&scene->search, line) ? ROLE_MATCH : role, text);
    pen->skip = 0;
    free(text);
}

/* Where the new side begins, in a row that has both texts. */
static int middle_of(const struct pen *pen, const struct scene *scene)
{
    return pen->x + (pen_room(pen) - columns_width(scene) - 2) / 2;
}

static void draw_row(struct view *view, struct scene *scene, size_t index)
{
    const struct source *source = view->state;
    const struct source_row *row = &source->rows.items[index];
    const struct result *lines = scene->code.lines;
    bool selected = index == view->list.cursor;
    bool differs =
        source->base_file && !(row->text && row->base_text && text_equal(row->text, row->base_text));
    enum role role = row->node != NONE                     ? ROLE_STRONG
                     : is_inside(source, lines, row->line) ? ROLE_TEXT
                                                           : ROLE_DIM;
    struct change change = {0};
    struct pen pen = list_pen(&view->list, index);

    if (scene_compares(scene))
        change = comparison_change(lines->comparison, row->cum.value,
                                   row->is_judged ? comparison_of_node(lines, row->node, SORT_CUM).verdict
                                                  : VERDICT_UNTESTED);
    if (source->base_file) {
        struct pen left = pen;

        pen.x = left.end = middle_of(&pen, scene);
        change_draw_side(&left, scene, change.base);
        if (row->base_text)
            pen_format(&left, differs ? ROLE_DOWN : ROLE_DIM, "%5d%s ", row->base_line, differs ? "-" : " ");
        draw_text(&left, view, scene, row->base_text, differs ? ROLE_DOWN : role);
        pen_text(&pen, ROLE_DIM, "│");
    }
    draw_costs(&pen, source, scene, row, change);
    if (row->callee) {
        pen_text(&pen, ROLE_ACCENT, "      └→ ");
        label_draw(&pen, scene, row->callee, selected);
        return;
    }
    pen_format(&pen, selected ? label_role(scene, "", true) : ROLE_DIM, row->only_in_base ? "     " : "%5d",
               row->line);
    pen_text(&pen, ROLE_UP, differs && row->text ? "+ " : "  ");
    draw_text(&pen, view, scene, row->text, differs ? ROLE_UP : role);
}

static void draw_titles(struct pen pen, const struct source *source, struct scene *scene)
{
    bool compares = scene_compares(scene);

    pen.x++;

    int middle = middle_of(&pen, scene);

    columns_value_title(&pen, scene, compares ? "base" : "flat", false);
    if (source->base_file) {
        pen.x = MAX(middle, pen.x);
        pen_text(&pen, ROLE_DIM, "│");
    }
    columns_value_title(&pen, scene, compares ? "new" : "cum", false);
    if (compares)
        columns_value_title(&pen, scene, "change", false);
    pen_text(&pen, ROLE_DIM, "   line  ");
    view_draw_match_count(&pen, scene);
    label_draw_as(&pen, scene, source->routine->function, ROLE_HEADING);
}

static void draw_source(struct view *view, struct scene *scene, struct area area)
{
    const struct source *source = view->state;

    if (source->notice && area.height > 5) {
        struct area box = area;

        box.height = area.height > 12 ? 5 : 3;
        area_take_top(&area,
                      area_paragraph(area_take_right(&box, box.width - 1), 0, ROLE_WARM, source->notice));
    }
    if (!source->routine)
        return;

    draw_titles(area_pen(area_take_top(&area, area.height > 1), 0), source, scene);
    for (size_t end = list_layout(&view->list, area), row = view->list.top; row < end; row++)
        draw_row(view, scene, row);
}

static void enter(struct view *view, struct scene *scene)
{
    struct source *source = view->state;
    const char *callee = source->rows.items[view->list.cursor].callee;

    if (callee && scene->settings.query.mine && routines_find(&scene->code.table, callee) == NONE) {
        scene_say(scene, ROLE_WARM, "That is not your code, so mine leaves it out; m brings it back");
    } else if (callee) {
        scene->wanted_view = VIEW_SOURCE;
        scene_select(scene, source->function, source->function); /* where Backspace returns to */
    } else if (!source_rows_toggle_callees(&source->rows, scene, view->list.cursor)) {
        scene_say(scene, ROLE_DIM, "No calls were sampled on this line");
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

static void select_source(const struct view *view, const struct scene *scene,
                          struct view_selection *selection)
{
    const struct source *source = view->state;
    const struct source_row *row = source->rows.count ? &source->rows.items[view->list.cursor] : NULL;

    if (!row)
        return;

    const char *callee = row->callee;

    selection->within = source->routine->function;
    selection->label = selection->function = callee ? callee : source->routine->function;
    selection->file = callee ? row->callee_file : source->routine->file;
    selection->line = callee ? row->callee_line : row->line;
    if (!callee && source->file) /* where it was found, which may be another copy than the one profiled */
        snprintf(selection->detail, sizeof selection->detail, "%s:%d", canvas_tail(source->file->path, 120),
                 row->line);
    selection->detail_is_path = true;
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
    .hints = "Tab:next hottest,Enter:calls,e:edit,A:instructions,Bksp:back,/:search,f:focus,←→:scroll",
    .state_size = sizeof(struct source),
    .shows_one_function = true,
    .bind = bind_source,
    .draw = draw_source,
    .act = act_source,
    .select = select_source,
    .row_text = source_text,
    .clear = clear_source,
};
