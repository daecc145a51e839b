/* Compare: Top for two sides. Functions that only hand a change on are folded under the one that matters. */
#include <math.h>

#include "analysis/wrappers.h"
#include "ui/views/view.h"
#include "ui/widgets/change_columns.h"
#include "ui/widgets/label.h"

struct fold {
    uint32_t next;   /* the node after this one in its chain, or NONE */
    uint32_t folded; /* in a head: how many others it stands for */
    bool is_open;
};

struct compare {
    index_list ranked;
    uint32_t *heads;    /* for each node */
    struct fold *folds; /* likewise */
    index_list nodes;   /* the rows */
    size_t limit;       /* of the heads on show, or 0 */
    size_t shown;       /* a last row offers the rest */
    double largest;
};

static uint32_t node_at_cursor(const struct view *view)
{
    const struct compare *compare = view->state;

    return view->list.cursor < compare->shown ? compare->nodes.items[view->list.cursor] : NONE;
}

/* The cursor goes to the node if that is on show, and else to the row. */
static void list_rows(struct view *view, uint32_t wanted, size_t cursor)
{
    struct compare *compare = view->state;
    size_t heads = 0;

    compare->nodes.count = compare->shown = 0;
    array_each (head, &compare->ranked) {
        if (compare->heads[*head] != *head)
            continue;
        for (uint32_t node = *head; node != NONE;
             node = compare->folds[*head].is_open ? compare->folds[node].next : NONE)
            array_push(&compare->nodes, node);
        if (!compare->limit || ++heads <= compare->limit)
            compare->shown = compare->nodes.count;
    }
    for (size_t row = 0; row < compare->shown; row++)
        cursor = compare->nodes.items[row] == wanted ? row : cursor;
    list_reset(&view->list, compare->shown + (compare->shown < compare->nodes.count), cursor);
}

static index_list find_causes(const struct scene *scene)
{
    index_list nodes = {0};

    array_each (cause, &scene->causes.list) {
        const char *name = result_label(scene->causes.result, cause->node);
        uint32_t node = scene_find_node(scene, name, name);

        if (node != NONE)
            array_push(&nodes, node);
    }
    return nodes;
}

static void clear_compare(struct view *view)
{
    struct compare *compare = view->state;

    array_free(&compare->ranked);
    array_free(&compare->nodes);
    free(compare->heads);
    free(compare->folds);
    *compare = (struct compare){0};
}

static void link_chains(struct compare *compare, const struct scene *scene)
{
    compare->folds = xcalloc(scene->result->nodes.count, sizeof *compare->folds);
    array_each (node, &compare->ranked)
        compare->folds[*node].next = NONE;
    for (size_t rank = compare->ranked.count; rank-- > 0;) {
        uint32_t node = compare->ranked.items[rank];
        struct fold *head = &compare->folds[compare->heads[node]];

        compare->largest =
            fmax(compare->largest,
                 fabs(comparison_of_node(scene->result, node, (enum sort_key)scene->settings.measure).delta));
        if (compare->heads[node] != node) {
            compare->folds[node].next = head->next;
            head->next = node;
            head->folded++;
        }
    }
}

static bool bind_compare(struct view *view, struct scene *scene, struct error *err)
{
    struct compare *compare = view->state;
    enum sort_key measure = (enum sort_key)scene->settings.measure;
    uint32_t selected = scene->selection_is_chosen ? scene_selected_node(scene) : NONE;
    index_list causes = find_causes(scene);

    clear_compare(view);
    compare->limit = (size_t)MAX(settings_trimming(&scene->settings, 0).node_count, 0);
    compare->ranked = comparison_rank(scene->result, measure, (enum compare_order)scene->settings.order,
                                      scene->settings.min_change);

    /* A flat cost is handed on to nobody. */
    bool ok = wrappers_fold(scene->result, measure == SORT_CUM ? &compare->ranked : &(index_list){0}, &causes,
                            &scene->session->progress, &compare->heads, err);

    link_chains(compare, scene);
    if (selected != NONE && compare->heads[selected] != selected)
        compare->folds[compare->heads[selected]].is_open = true;
    if (selected == NONE && causes.count && measure == SORT_CUM && scene->settings.order == ORDER_CHANGE)
        selected = causes.items[0];
    list_rows(view, selected, 0);
    array_free(&causes);
    return ok;
}

static void draw_name(struct pen *pen, struct view *view, struct scene *scene, size_t row)
{
    const struct compare *compare = view->state;
    uint32_t node = compare->nodes.items[row];
    struct fold fold = compare->folds[node];
    char count[16] = "";

    if (compare->heads[node] != node)
        pen_text(pen, ROLE_DIM, fold.next == NONE ? " └ " : " ├ ");
    else
        pen_text(pen, ROLE_DIM, !fold.folded ? " " : fold.is_open ? "▾" : "▸");
    if (fold.folded && !fold.is_open && pen_room(pen) >= 20)
        snprintf(count, sizeof count, " +%u", fold.folded);
    pen->skip = view->list.shift;
    pen->end -= (int)strlen(count);
    label_draw(pen, scene, result_label(scene->result, node), row == view->list.cursor);
    pen->end += (int)strlen(count);
    pen_text(pen, ROLE_DIM, count);
}

static void draw_compare(struct view *view, struct scene *scene, struct area area)
{
    const struct compare *compare = view->state;
    struct pen titles = area_pen(area_take_top(&area, area.height > 1), 0);
    int bar_width = columns_bar_width(area.width) * 2 / 3;

    titles.x++;
    change_titles(&titles, scene, scene->settings.order, bar_width);
    pen_format(&titles, ROLE_DIM, "  %s (%s)%s", view_subject(scene),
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
        draw_name(&pen, view, scene, row);
    }
}

/* Where there is nothing to fold, left and right scroll. */
static bool fold_chain(struct view *view, uint32_t node, bool opens)
{
    struct compare *compare = view->state;
    struct fold *head = &compare->folds[compare->heads[node]];

    if (!head->folded || head->is_open == opens || (!opens && view->list.shift))
        return false;
    head->is_open = opens;
    list_rows(view, compare->heads[node], 0);
    return true;
}

static bool act_compare(struct view *view, struct scene *scene, enum action action)
{
    struct compare *compare = view->state;
    uint32_t node = node_at_cursor(view);

    if (action == ACTION_LEFT || action == ACTION_RIGHT)
        return node != NONE && fold_chain(view, node, action == ACTION_RIGHT);
    if (action == ACTION_UNFOLD_ALL) {
        array_each (each, &compare->ranked)
            compare->folds[*each].is_open = true;
        list_rows(view, node, view->list.cursor);
    } else if (action == ACTION_ENTER && node != NONE) {
        scene->wanted_view = VIEW_CALLS;
    } else if (action == ACTION_ENTER) {
        compare->limit = 0;
        list_rows(view, NONE, view->list.cursor);
    }
    return action == ACTION_UNFOLD_ALL || action == ACTION_ENTER;
}

static void select_compare(const struct view *view, const struct scene *scene,
                           struct view_selection *selection)
{
    const struct compare *compare = view->state;
    uint32_t node = node_at_cursor(view);

    if (node == NONE)
        return;

    struct fold fold = compare->folds[node];
    const char *verdict = change_explain(
        comparison_of_node(scene->result, node, (enum sort_key)scene->settings.measure).verdict);

    view_select_node(scene, node, selection);
    if (fold.folded && !fold.is_open)
        snprintf(selection->detail, sizeof selection->detail, "%s · %u more alike%s", verdict, fold.folded,
                 scene->view_has_focus ? ": →" : "");
    else
        snprintf(selection->detail, sizeof selection->detail, "%s", verdict);
}

static const char *compare_text(const struct view *view, const struct scene *scene, size_t row)
{
    const struct compare *compare = view->state;

    return row < compare->shown ? result_label(scene->result, compare->nodes.items[row]) : NULL;
}

/* A chain opens if the search matches in it. The first letters match nearly all, so that waits for a step. */
static bool find_compare(struct view *view, struct scene *scene, int step)
{
    struct compare *compare = view->state;
    uint32_t current = node_at_cursor(view);

    compare->limit = 0;
    list_rows(view, current, view->list.cursor);
    if (!step && view_find_row(view, scene, step))
        return true;
    array_each (node, &compare->ranked)
        if (compare->heads[*node] != *node &&
            search_matches(&scene->search, result_label(scene->result, *node)))
            compare->folds[compare->heads[*node]].is_open = true;
    list_rows(view, current, view->list.cursor);
    return view_find_row(view, scene, step);
}

const struct view_ops compare_view = {
    .name = "Compare",
    .hints = "W:why,Enter:calls,→←:unfold,s:sort,=:scale,X:swap,S:flat/cum,f:focus,m:mine,/:search,u:undo",
    .state_size = sizeof(struct compare),
    .has_side_pane = true,
    .sides = SIDES_TWO,
    .banner = BANNER_WITH_BENCHMARKS,
    .bind = bind_compare,
    .draw = draw_compare,
    .act = act_compare,
    .select = select_compare,
    .row_text = compare_text,
    .find = find_compare,
    .clear = clear_compare,
};
