/* Top: the heaviest nodes, as in the printed report. */
#include "ui/views/view.h"
#include "ui/widgets/columns.h"
#include "ui/widgets/label.h"
#include "ui/widgets/parts.h"

struct top {
    index_list nodes;    /* those on show */
    ARRAY(int64_t) sums; /* of flat, down to each */
    int64_t largest;     /* in the sorted column */
    size_t more;         /* what a last row offers */
    bool more_are_small;
    int opened; /* how often that row was opened: first the count goes, then the fraction */
};

static int64_t sorted_value(const struct scene *scene, uint32_t node)
{
    return scene->settings.trimming.sort == SORT_CUM ? result_cum(scene->result, node)
                                                     : result_flat(scene->result, node);
}

static void rank(struct top *top, const struct scene *scene)
{
    struct trimming trimming = settings_trimming(&scene->settings, 0);
    int64_t sum = 0;

    trimming.node_count = top->opened >= 1 ? 0 : trimming.node_count;
    trimming.node_fraction = top->opened >= 2 ? 0 : trimming.node_fraction;

    struct ranking ranking = ranking_make(scene->result, &trimming);

    top->nodes.count = top->sums.count = 0;
    top->largest = 0;
    array_each (node, &ranking.nodes) {
        sum += result_flat(scene->result, *node);
        array_push(&top->nodes, *node);
        array_push(&top->sums, sum);
        top->largest = MAX(top->largest, llabs(sorted_value(scene, *node)));
    }
    top->more_are_small = ranking.eligible == ranking.nodes.count;
    top->more = top->more_are_small ? ranking.dropped : ranking.eligible - ranking.nodes.count;
    ranking_free(&ranking);
}

static size_t row_of(const struct top *top, uint32_t node)
{
    size_t row = 0;

    while (row < top->nodes.count && top->nodes.items[row] != node)
        row++;
    return row;
}

static void open_more(struct top *top, const struct scene *scene)
{
    top->opened = top->more_are_small ? 2 : 1;
    rank(top, scene);
}

static void put_cursor(struct view *view, size_t row)
{
    const struct top *top = view->state;

    list_reset(&view->list, top->nodes.count + (top->more > 0), row);
}

static bool bind_top(struct view *view, struct scene *scene, struct error *err)
{
    struct top *top = view->state;
    uint32_t node = scene->selection_is_chosen ? scene_selected_node(scene) : NONE;
    bool counted = scene->settings.trimming.node_count > 0;

    top->opened = 0;
    rank(top, scene);
    /* A selection from another view may be too small to be listed, but "top 10" means ten rows. */
    while (node != NONE && row_of(top, node) == top->nodes.count && top->more && !counted)
        open_more(top, scene);
    put_cursor(view, row_of(top, node) % MAX(top->nodes.count, 1));
    return true;
}

static void draw_titles(struct pen pen, const struct scene *scene, int width)
{
    bool by_cum = scene->settings.trimming.sort == SORT_CUM;

    pen.x++;
    columns_value_title(&pen, scene, "flat", !by_cum);
    if (width >= 50)
        columns_percent_title(&pen, "flat%");
    if (width >= 70)
        columns_percent_title(&pen, "sum%");
    columns_value_title(&pen, scene, "cum", by_cum);
    if (width >= 60)
        columns_percent_title(&pen, "cum%");
    columns_bar(&pen, 0, 0, 0, columns_bar_width(width));
    pen_format(&pen, ROLE_DIM, " %s", view_subject(scene));
}

static void draw_row(struct view *view, struct scene *scene, size_t row, int width)
{
    const struct top *top = view->state;
    const struct result *result = scene->result;
    uint32_t node = top->nodes.items[row];
    int64_t flat = result_flat(result, node), cum = result_cum(result, node);
    struct pen pen = list_pen(&view->list, row);

    columns_value(&pen, scene, flat);
    if (width >= 50)
        columns_share(&pen, scene, flat, result->total, true);
    if (width >= 70)
        columns_share(&pen, scene, top->sums.items[row], result->total, false);
    columns_value(&pen, scene, cum);
    if (width >= 60)
        columns_share(&pen, scene, cum, result->total, false);
    columns_bar(&pen, flat, sorted_value(scene, node), top->largest, columns_bar_width(width));
    pen_text(&pen, ROLE_TEXT, " ");
    pen.skip = view->list.shift;
    label_draw(&pen, scene, result_label(result, node), row == view->list.cursor);
}

static void draw_more(const struct view *view, const struct scene *scene, size_t row)
{
    const struct top *top = view->state;
    struct pen pen = list_pen(&view->list, row);
    char *remark = xformat(", each under %g%%", scene->settings.trimming.node_fraction * 100);

    view_draw_more(&pen, scene, top->more, top->more_are_small ? remark : "", row == view->list.cursor);
    free(remark);
}

static void draw_top(struct view *view, struct scene *scene, struct area area)
{
    const struct top *top = view->state;

    draw_titles(area_pen(area_take_top(&area, area.height > 1), 0), scene, area.width);
    for (size_t end = list_layout(&view->list, area), row = view->list.top; row < end; row++) {
        if (row < top->nodes.count)
            draw_row(view, scene, row, area.width);
        else
            draw_more(view, scene, row);
    }
}

static bool act_top(struct view *view, struct scene *scene, enum action action)
{
    struct top *top = view->state;

    if (action != ACTION_ENTER || !view->list.count)
        return false;
    if (view->list.cursor < top->nodes.count) {
        if (!parts_enter(scene, top->nodes.items[view->list.cursor]))
            scene->wanted_view = VIEW_CALLS;
    } else {
        open_more(top, scene);
        put_cursor(view, view->list.cursor);
    }
    return true;
}

static void select_top(const struct view *view, const struct scene *scene, struct view_selection *selection)
{
    const struct top *top = view->state;

    if (view->list.cursor < top->nodes.count)
        view_select_node(scene, top->nodes.items[view->list.cursor], selection);
}

static const char *top_text(const struct view *view, const struct scene *scene, size_t row)
{
    const struct top *top = view->state;

    return row < top->nodes.count ? result_label(scene->result, top->nodes.items[row]) : NULL;
}

static bool find_top(struct view *view, struct scene *scene, int step)
{
    struct top *top = view->state;
    size_t listed = 0;

    array_each (node, &top->nodes)
        listed += scene->search.nodes[*node];
    if (top->more && (step ? listed < scene->search.node_count : !listed && scene->search.node_count)) {
        uint32_t current = view->list.cursor < top->nodes.count ? top->nodes.items[view->list.cursor] : NONE;

        top->opened = 2;
        rank(top, scene);
        put_cursor(view, row_of(top, current));
    }
    return view_find_row(view, scene, step);
}

static void clear_top(struct view *view)
{
    struct top *top = view->state;

    array_free(&top->nodes);
    array_free(&top->sums);
}

const struct view_ops top_view = {
    .name = "Top",
    .hints = "Enter:calls,f:focus,i:ignore,x:hide,s:sort,/:search,m:mine,u:undo,t:type,a:rows",
    .state_size = sizeof(struct top),
    .has_side_pane = true,
    .sides = SIDES_ONE,
    .bind = bind_top,
    .draw = draw_top,
    .act = act_top,
    .select = select_top,
    .row_text = top_text,
    .find = find_top,
    .clear = clear_top,
};
