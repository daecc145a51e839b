/* Calls: one function, with its callers above and its callees below. */
#include "analysis/edges.h"
#include "ui/views/view.h"
#include "ui/widgets/columns.h"
#include "ui/widgets/label.h"
#include "ui/widgets/parts.h"

enum call_kind { CALLER, CENTRE, OWN_COST, CALLEE };

struct call_row {
    enum call_kind kind;
    uint32_t node;
    struct amount amount;
    bool inlined;
    enum verdict verdict;
};

struct calls_state {
    ARRAY(struct call_row) rows;
    uint32_t centre;
    char *centre_label; /* a filter key pressed on a neighbour leaves the centre where it is */
};

static int compare_calls(const void *left, const void *right, void *context)
{
    const struct call_row *a = left, *b = right;
    int order = ORDER(a->kind, b->kind);

    order = order ? order : ORDER(pair_size(b->amount.value), pair_size(a->amount.value));
    order = order ? order : strcmp(result_label(context, a->node), result_label(context, b->node));
    return a->kind == CALLER && b->kind == CALLER ? -order : order; /* the heaviest lie next to the centre */
}

static enum verdict verdict_of(const struct result *result, uint32_t node, enum sort_key measure)
{
    return result->comparison ? comparison_of_node(result, node, measure).verdict : VERDICT_UNTESTED;
}

static bool gather_rows(struct calls_state *calls, struct scene *scene, struct error *err)
{
    const struct result *result = scene->result;
    bool *wanted = xcalloc(result->nodes.count, sizeof *wanted);
    edge_list edges;

    wanted[calls->centre] = true;

    bool ok = edges_gather(result, (struct edge_request){NULL, wanted, wanted}, &scene->session->progress,
                           &edges, err);

    array_push(&calls->rows,
               (struct call_row){CENTRE, calls->centre, node_amount(result, calls->centre, true), false,
                                 verdict_of(result, calls->centre, SORT_CUM)});
    if (!pair_is_zero(result->costs[calls->centre].flat))
        array_push(&calls->rows,
                   (struct call_row){OWN_COST, calls->centre, node_amount(result, calls->centre, false),
                                     false, verdict_of(result, calls->centre, SORT_FLAT)});
    array_each (edge, &edges) {
        bool calls_centre = edge->callee == calls->centre;

        array_push(&calls->rows, (struct call_row){calls_centre ? CALLER : CALLEE,
                                                   calls_centre ? edge->caller : edge->callee,
                                                   {edge->value, edge->count},
                                                   edge->inlined,
                                                   edge->verdict});
    }
    array_sort(&calls->rows, compare_calls, result);
    array_free(&edges);
    free(wanted);
    return ok;
}

static size_t row_of(const struct calls_state *calls, uint32_t node)
{
    size_t found = calls->rows.count;

    for (size_t row = 0; row < calls->rows.count; row++)
        if (calls->rows.items[row].node == node &&
            (found == calls->rows.count || calls->rows.items[row].kind == CENTRE))
            found = row;
    return found;
}

static bool centre_on(struct calls_state *calls, struct scene *scene, uint32_t node, struct error *err)
{
    calls->rows.count = 0;
    calls->centre = node;
    return node == NONE || gather_rows(calls, scene, err);
}

static bool bind_calls(struct view *view, struct scene *scene, struct error *err)
{
    struct calls_state *calls = view->state;
    uint32_t selected = scene_selected_node(scene);
    uint32_t kept = calls->centre_label && !scene->selection_is_fresh
                        ? scene_find_node(scene, calls->centre_label, "")
                        : NONE;

    if (!centre_on(calls, scene,
                   kept != NONE       ? kept
                   : selected != NONE ? selected
                                      : scene_heaviest_node(scene),
                   err))
        return false;
    if (selected != NONE && row_of(calls, selected) == calls->rows.count &&
        !centre_on(calls, scene, selected, err))
        return false;
    free(calls->centre_label);
    calls->centre_label = calls->centre == NONE ? NULL : xstrdup(result_label(scene->result, calls->centre));
    list_reset(&view->list, calls->rows.count, row_of(calls, selected == NONE ? calls->centre : selected));
    return true;
}

static void draw_call(struct view *view, struct scene *scene, size_t row, int width)
{
    const struct calls_state *calls = view->state;
    const struct call_row *call = &calls->rows.items[row];
    bool first = row == 0, last = row + 1 == calls->rows.count, selected = row == view->list.cursor;
    int64_t whole = call->kind == CENTRE ? scene->result->total : result_cum(scene->result, calls->centre);
    struct pen pen = list_pen(&view->list, row);

    columns_amount(&pen, scene,
                   (struct figures){call->amount, NULL, whole, .bar_width = columns_bar_width(width),
                                    .bar_is_solid = call->kind == OWN_COST, .verdict = call->verdict,
                                    .largest = result_cum(scene->result, calls->centre)});
    if (call->kind == CENTRE) {
        pen_text(&pen, ROLE_HEADING, " ● ");
    } else {
        pen_text(&pen, ROLE_DIM, call->kind == CALLER ? (first ? " ┌─ " : " ├─ ") : last ? " └─" : " ├─");
        pen_text(&pen, ROLE_DIM, call->kind == CALLEE ? "→ " : call->kind == OWN_COST ? "─ " : "");
    }
    if (call->inlined && pen_room(&pen) > 40)
        pen_trailer(&pen, ROLE_DIM, " inlined ");
    pen.skip = view->list.shift;
    if (call->kind == OWN_COST)
        pen_text(&pen, selected ? label_role(scene, "", true) : ROLE_DIM, "(its own code)");
    else if (call->kind == CENTRE && !selected)
        label_draw_as(&pen, scene, result_label(scene->result, call->node), ROLE_HEADING);
    else
        label_draw(&pen, scene, result_label(scene->result, call->node), selected);
}

static void draw_calls(struct view *view, struct scene *scene, struct area area)
{
    struct pen titles = area_pen(area_take_top(&area, area.height > 1), 0);

    titles.x++;
    columns_amount_titles(&titles, scene, "cum", false, columns_bar_width(area.width));
    view_draw_match_count(&titles, scene);
    pen_clipped(&titles, ROLE_DIM,
                scene_compares(scene) || pen_room(&titles) < 46
                    ? " callers above, callees below"
                    : " callers above, callees below, as shares of ●");
    for (size_t end = list_layout(&view->list, area), row = view->list.top; row < end; row++)
        draw_call(view, scene, row, area.width);
}

static bool act_calls(struct view *view, struct scene *scene, enum action action)
{
    struct calls_state *calls = view->state;

    if (action != ACTION_ENTER || !calls->rows.count)
        return false;
    if (parts_enter(scene, calls->rows.items[view->list.cursor].node))
        return true;
    scene->wanted_view =
        calls->rows.items[view->list.cursor].node == calls->centre ? VIEW_SOURCE : VIEW_CALLS;
    /* Backspace returns to what is selected now. */
    scene_select(scene, calls->centre_label, result_function(scene->result, calls->centre));
    return true;
}

static void select_call(const struct view *view, const struct scene *scene, struct view_selection *selection)
{
    const struct calls_state *calls = view->state;

    selection->within = calls->centre_label;
    if (calls->rows.count)
        view_select_node(scene, calls->rows.items[view->list.cursor].node, selection);
}

static const char *call_text(const struct view *view, const struct scene *scene, size_t row)
{
    const struct call_row *call = &((const struct calls_state *)view->state)->rows.items[row];

    return call->kind == OWN_COST ? NULL : result_label(scene->result, call->node);
}

static void clear_calls(struct view *view)
{
    struct calls_state *calls = view->state;

    array_free(&calls->rows);
    free(calls->centre_label);
}

const struct view_ops calls_view = {
    .name = "Calls",
    .hints = "Enter:go there,Bksp:back,f:focus,i:ignore,x:hide,/:search,m:mine,u:undo",
    .state_size = sizeof(struct calls_state),
    .has_side_pane = true,
    .shows_one_function = true,
    .bind = bind_calls,
    .draw = draw_calls,
    .act = act_calls,
    .select = select_call,
    .row_text = call_text,
    .clear = clear_calls,
};
