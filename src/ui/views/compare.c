/* Compare: Top for two sides. */
#include <math.h>

#include "ui/views/view.h"
#include "ui/widgets/change_columns.h"
#include "ui/widgets/label.h"

struct compare {
    index_list nodes;
    size_t shown; /* a last row offers the rest */
    double largest;
};

static void show_rows(struct view *view, size_t shown, size_t cursor)
{
    struct compare *compare = view->state;

    compare->shown = shown;
    list_reset(&view->list, shown + (shown < compare->nodes.count), cursor);
}

static bool bind_compare(struct view *view, struct scene *scene, struct error *err)
{
    struct compare *compare = view->state;
    enum sort_key measure = (enum sort_key)scene->settings.measure;
    uint32_t selected = scene->selection_is_chosen ? scene_selected_node(scene) : NONE;
    int limit = settings_trimming(&scene->settings, 0).node_count;
    size_t cursor = 0;

    array_free(&compare->nodes);
    compare->nodes = comparison_rank(scene->result, measure, (enum compare_order)scene->settings.order,
                                     scene->settings.min_change);
    compare->largest = 0;

    size_t shown = limit > 0 ? MIN((size_t)limit, compare->nodes.count) : compare->nodes.count;

    for (size_t row = 0; row < compare->nodes.count; row++) {
        compare->largest =
            fmax(compare->largest,
                 fabs(comparison_of_node(scene->result, compare->nodes.items[row], measure).delta));
        cursor = row < shown && compare->nodes.items[row] == selected ? row : cursor;
    }
    show_rows(view, shown, cursor);
    return true;
}

static void draw_compare(struct view *view, struct scene *scene, struct area area)
{
    const struct compare *compare = view->state;
    struct pen titles = area_pen(area_take_top(&area, area.height > 1), 0);
    int bar_width = columns_bar_width(area.width) * 2 / 3;

    titles.x++;
    change_titles(&titles, scene, scene->settings.order, bar_width);
    pen_format(&titles, ROLE_DIM, " %s (%s)%s", view_subject(scene),
               scene->settings.measure == SORT_CUM ? "cum" : "flat",
               scene->settings.order == ORDER_NEW_AND_GONE   ? ", new and gone first"
               : scene->settings.order == ORDER_IMPROVEMENTS ? ", improvements first"
                                                             : "");
    for (size_t end = list_layout(&view->list, area), row = view->list.top; row < end; row++) {
        struct pen pen = list_pen(&view->list, row);

        if (row == compare->shown) {
            view_draw_more(&pen, scene, compare->nodes.count - compare->shown, "", row == view->list.cursor);
            break;
        }
        change_draw(&pen, scene,
                    comparison_of_node(scene->result, compare->nodes.items[row],
                                       (enum sort_key)scene->settings.measure),
                    compare->largest, bar_width);
        pen_text(&pen, ROLE_TEXT, " ");
        pen.skip = view->list.shift;
        label_draw(&pen, scene, result_label(scene->result, compare->nodes.items[row]),
                   row == view->list.cursor);
    }
}

static bool act_compare(struct view *view, struct scene *scene, enum action action)
{
    struct compare *compare = view->state;

    if (action != ACTION_ENTER || !view->list.count)
        return false;
    if (view->list.cursor < compare->shown)
        scene->wanted_view = VIEW_CALLS;
    else
        show_rows(view, compare->nodes.count, view->list.cursor);
    return true;
}

static void select_compare(const struct view *view, const struct scene *scene,
                           struct view_selection *selection)
{
    const struct compare *compare = view->state;

    if (view->list.cursor >= compare->shown)
        return;

    uint32_t node = compare->nodes.items[view->list.cursor];

    view_select_node(scene, node, selection);
    snprintf(selection->detail, sizeof selection->detail, "%s",
             change_explain(
                 comparison_of_node(scene->result, node, (enum sort_key)scene->settings.measure).verdict));
}

static const char *compare_text(const struct view *view, const struct scene *scene, size_t row)
{
    const struct compare *compare = view->state;

    return row < compare->shown ? result_label(scene->result, compare->nodes.items[row]) : NULL;
}

static bool find_compare(struct view *view, struct scene *scene, int step)
{
    show_rows(view, ((const struct compare *)view->state)->nodes.count, view->list.cursor);
    return view_find_row(view, scene, step);
}

static void clear_compare(struct view *view)
{
    array_free(&((struct compare *)view->state)->nodes);
}

const struct view_ops compare_view = {
    .name = "Compare",
    .hints = "W:why,Enter:calls,s:sort,=:scale,X:swap,S:flat/cum,f:focus,m:mine,/:search,u:undo",
    .state_size = sizeof(struct compare),
    .has_side_pane = true,
    .sides = SIDES_TWO,
    .banner = BANNER_IN_FULL,
    .bind = bind_compare,
    .draw = draw_compare,
    .act = act_compare,
    .select = select_compare,
    .row_text = compare_text,
    .find = find_compare,
    .clear = clear_compare,
};
