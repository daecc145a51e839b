/* Tree: the call tree as rows that fold, top-down or bottom-up. */
#include "analysis/calltree_rows.h"
#include "ui/views/branches.h"
#include "ui/widgets/columns.h"
#include "ui/widgets/label.h"
#include "ui/widgets/parts.h"

/* Unfolding all stops at about this many rows. */
#define MAX_UNFOLDED 100000
/* Columns that indentation leaves for a name. */
#define NAME_ROOM 32

/* The rows to fill until the view has been drawn. */
#define USUAL_HEIGHT 18

struct layout {
    struct unfolding unfolding;
    bool is_by_hand; /* else it is made anew for each result */
};

struct tree {
    struct calltree calls;
    tree_rows rows;
    struct layout layouts[2]; /* top-down and bottom-up */
    tree_address cursor;
    size_t height; /* that was last filled; 0 before the first drawing */
    bool is_fresh; /* not drawn since it was bound */
};

static struct layout *layout_of(struct tree *tree)
{
    return &tree->layouts[tree->calls.inverted];
}

static struct unfolding *folds_of(struct tree *tree)
{
    return &layout_of(tree)->unfolding;
}

static bool is_open(struct tree *tree, uint32_t index)
{
    return unfolding_shown(folds_of(tree), &tree->calls, index) > 0;
}

static size_t row_of(const struct tree *tree, uint32_t index)
{
    size_t row = 0;

    while (row < tree->rows.count && (tree->rows.items[row].branch != index || tree->rows.items[row].is_rest))
        row++;
    return row;
}

/* Unfolds the way to a branch, lists the rows anew, and puts the cursor there. */
static void go_to(struct view *view, uint32_t target)
{
    struct tree *tree = view->state;

    unfolding_reveal(folds_of(tree), &tree->calls, target);
    unfolding_list(folds_of(tree), &tree->calls, &tree->rows);
    list_reset(&view->list, tree->rows.count, target == TREE_ROOT ? 0 : row_of(tree, target));
}

static struct tree_row current_row(const struct view *view)
{
    const struct tree *tree = view->state;

    return tree->rows.count ? tree->rows.items[view->list.cursor] : (struct tree_row){TREE_ROOT};
}

static uint32_t current(const struct view *view)
{
    return current_row(view).branch;
}

static bool any_root_is_open(struct tree *tree)
{
    const struct branch root = *calltree_expand(&tree->calls, TREE_ROOT);

    for (uint32_t child = root.first_child; child < root.first_child + root.child_count; child++)
        if (is_open(tree, child))
            return true;
    return false;
}

/* Without a target, the cursor goes as far down the trunk as is on show. */
static void lay_out(struct view *view, uint32_t target)
{
    struct tree *tree = view->state;

    if (!layout_of(tree)->is_by_hand)
        view->list.top =
            unfolding_fill(folds_of(tree), &tree->calls, tree->height ? tree->height : USUAL_HEIGHT);
    if (target == NONE) {
        unfolding_list(folds_of(tree), &tree->calls, &tree->rows);
        target = calltree_end_of_trunk(&tree->calls);
        while (target != TREE_ROOT && row_of(tree, target) == tree->rows.count)
            target = calltree_at(&tree->calls, target)->parent;
    }
    go_to(view, target);
}

static bool bind_tree(struct view *view, struct scene *scene, struct error *err)
{
    struct tree *tree = view->state;

    if (tree->rows.count)
        calltree_address(&tree->calls, current(view), &tree->cursor);
    tree->rows.count = 0;
    tree->is_fresh = true;
    if (!branches_bind(&tree->calls, scene, err))
        return false;
    layout_of(tree)->is_by_hand = layout_of(tree)->is_by_hand && any_root_is_open(tree);
    lay_out(view,
            scene->selection_is_chosen ? branches_find_selection(&tree->calls, scene, &tree->cursor) : NONE);
    return true;
}

/* A message or a list of completions takes rows for a moment, and must not shuffle the tree. */
static void fit_height(struct view *view, const struct scene *scene, size_t height)
{
    struct tree *tree = view->state;

    if (height <= tree->height && !tree->is_fresh)
        return;

    bool differs = height != (tree->height ? tree->height : USUAL_HEIGHT);

    tree->height = height;
    tree->is_fresh = false;
    if (differs)
        lay_out(view, scene->selection_is_chosen ? current(view) : NONE);
}

/* Which depths get indentation, and how much each. */
struct indentation {
    uint32_t first, last;
    int step;
};

static struct indentation fit_indentation(const struct view *view, size_t end, int room)
{
    const struct tree *tree = view->state;
    uint32_t columns = (uint32_t)MAX(room - NAME_ROOM, room / 4) + 1;
    uint32_t shallowest = UINT32_MAX, deepest = 1, cursor = calltree_at(&tree->calls, current(view))->depth;

    for (size_t row = view->list.top; row < end; row++) {
        shallowest = MIN(shallowest, calltree_at(&tree->calls, tree->rows.items[row].branch)->depth);
        deepest = MAX(deepest, calltree_at(&tree->calls, tree->rows.items[row].branch)->depth);
    }

    int step = deepest - MIN(shallowest, deepest) <= columns / 2 ? 2 : 1;
    uint32_t levels = columns / (uint32_t)step, first = deepest > levels ? deepest - levels : 1;

    first = MAX(MIN(first, cursor), 1);
    return (struct indentation){first, first + levels, step};
}

static void draw_guides(struct pen *pen, struct tree *tree, struct tree_row row,
                        struct indentation indentation)
{
    uint32_t index = row.branch;
    const struct branch *branch = calltree_at(&tree->calls, index);
    uint32_t depth = CLAMP(branch->depth, indentation.first, indentation.last);
    int start = pen->x,
        width = depth > indentation.first ? (int)(depth - indentation.first - 1) * indentation.step + 1 : 0;

    /* From the right, since a branch knows only its parent. */
    for (uint32_t above = index, level = depth; depth == branch->depth && level > indentation.first;
         level--) {
        bool last = (above == index && row.is_rest) || calltree_is_last_child(&tree->calls, above);

        pen->x = start + (int)(level - indentation.first - 1) * indentation.step;
        pen_text(pen, ROLE_DIM, above == index ? (last ? "└" : "├") : last ? " " : "│");
        above = calltree_at(&tree->calls, above)->parent;
    }
    pen->x = start + width;
    if (depth != branch->depth || (depth == indentation.first && depth > 1))
        pen_format(pen, ROLE_DIM, "%u", branch->depth);
    if (row.is_rest)
        pen_text(pen, ROLE_ACCENT, "▸ ");
    else
        pen_text(pen, branch->has_children ? ROLE_ACCENT : ROLE_DIM,
                 !branch->has_children  ? (width ? "─ " : "  ")
                 : is_open(tree, index) ? "▾ "
                                        : "▸ ");
}

static void draw_row(struct view *view, struct scene *scene, size_t at, size_t end,
                     struct indentation *indentation)
{
    struct tree *tree = view->state;
    struct tree_row row = tree->rows.items[at];
    struct amount flat = tree_row_amount(&tree->calls, row, false);
    struct pen pen = list_pen(&view->list, at);
    bool selected = at == view->list.cursor;

    columns_amount(&pen, scene,
                   (struct figures){
                       tree_row_amount(&tree->calls, row, true), &flat, .whole = scene->result->total,
                       .verdict = row.is_rest ? VERDICT_UNTESTED : calltree_judge(&tree->calls, row.branch)});
    pen_text(&pen, ROLE_TEXT, "  ");
    if (at == view->list.top)
        *indentation = fit_indentation(view, end, pen_room(&pen));
    draw_guides(&pen, tree, row, *indentation);
    if (row.is_rest)
        pen_format(&pen, selected ? label_role(scene, "", true) : ROLE_DIM, "%u more",
                   tree_row_branch_count(&tree->calls, row));
    else
        label_draw(&pen, scene, result_label(scene->result, calltree_at(&tree->calls, row.branch)->node),
                   selected);
}

static void draw_tree(struct view *view, struct scene *scene, struct area area)
{
    struct tree *tree = view->state;
    struct pen titles = area_pen(area_take_top(&area, area.height > 1), 0);

    titles.x++;
    columns_amount_titles(&titles, scene, "cum", true, 0);
    pen_text(&titles, ROLE_DIM,
             tree->calls.inverted ? "  bottom-up: each function, then its callers"
                                  : "  top-down: each function, then its callees");

    fit_height(view, scene, (size_t)MAX(area.height, 1));

    size_t end = list_layout(&view->list, area);
    struct indentation indentation = {0};

    for (size_t row = view->list.top; row < end; row++)
        draw_row(view, scene, row, end, &indentation);
}

static void unfold_all(struct tree *tree, struct scene *scene, uint32_t from)
{
    index_list queue = {0};
    size_t next = 0;

    for (array_push(&queue, from); next < queue.count && queue.count < MAX_UNFOLDED; next++) {
        const struct branch *branch = calltree_expand(&tree->calls, queue.items[next]);

        unfolding_set(folds_of(tree), &tree->calls, queue.items[next], UINT32_MAX);
        for (uint32_t child = branch->first_child + branch->child_count; child-- > branch->first_child;)
            array_push(&queue, child);
    }
    if (next < queue.count)
        scene_say(scene, ROLE_WARM, "Unfolded the first %zu rows; \"outline >FILE\" writes the whole tree",
                  queue.count);
    array_free(&queue);
}

/* Each of these returns the branch for the cursor, or NONE to leave the action to the app. */
static uint32_t act_on_rest(struct tree *tree, uint32_t first, enum action action)
{
    uint32_t parent = calltree_at(&tree->calls, first)->parent;

    if (action == ACTION_LEFT)
        return parent;
    if (action != ACTION_ENTER && action != ACTION_RIGHT && action != ACTION_UNFOLD_ALL)
        return NONE;
    unfolding_set(folds_of(tree), &tree->calls, parent, UINT32_MAX);
    return first;
}

static uint32_t act_on_branch(struct tree *tree, struct scene *scene, uint32_t index, enum action action)
{
    bool open = is_open(tree, index);
    const struct branch branch = *calltree_at(&tree->calls, index);

    if (action == ACTION_ENTER && !branch.has_children) {
        if (!parts_enter(scene, branch.node))
            scene->wanted_view = VIEW_SOURCE;
    } else if (action == ACTION_ENTER || action == ACTION_LEFT || action == ACTION_RIGHT) {
        if (action == (open ? ACTION_RIGHT : ACTION_LEFT))
            return open ? branch.first_child : branch.parent == TREE_ROOT ? index : branch.parent;
        if (open)
            unfolding_set(folds_of(tree), &tree->calls, index, 0);
        else
            unfolding_open(folds_of(tree), &tree->calls, index);
    } else if (action == ACTION_UNFOLD_ALL) {
        unfold_all(tree, scene, index);
    } else if (action == ACTION_HOT_PATH) {
        return calltree_hottest(
            &tree->calls, branch.has_children ? calltree_expand(&tree->calls, index)->first_child : index);
    } else {
        return NONE;
    }
    return index;
}

static bool act_tree(struct view *view, struct scene *scene, enum action action)
{
    struct tree *tree = view->state;
    struct tree_row row = current_row(view);
    uint32_t target = row.branch == TREE_ROOT ? NONE
                      : row.is_rest           ? act_on_rest(tree, row.branch, action)
                                              : act_on_branch(tree, scene, row.branch, action);

    if (target == NONE)
        return false;
    layout_of(tree)->is_by_hand |= !scene->wanted_view && !scene->wanted_command;
    go_to(view, target);
    return true;
}

static void select_tree(const struct view *view, const struct scene *scene, struct view_selection *selection)
{
    const struct tree *tree = view->state;
    struct tree_row row = current_row(view);

    if (row.is_rest)
        snprintf(selection->detail, sizeof selection->detail, "%u smaller branches: %s; Enter shows them",
                 tree_row_branch_count(&tree->calls, row),
                 columns_summary(scene, tree_row_amount(&tree->calls, row, true)).text);
    else
        branches_select(&tree->calls, scene, row.branch, selection);
}

static bool find_tree(struct view *view, struct scene *scene, int step)
{
    uint32_t match = branches_find_match(&((struct tree *)view->state)->calls, scene, current(view), step);

    if (match != NONE)
        go_to(view, match);
    return match != NONE;
}

static void clear_tree(struct view *view)
{
    struct tree *tree = view->state;

    calltree_free(&tree->calls);
    array_free(&tree->rows);
    array_free(&tree->cursor);
    unfolding_free(&tree->layouts[0].unfolding);
    unfolding_free(&tree->layouts[1].unfolding);
}

const struct view_ops tree_view = {
    .name = "Tree",
    .hints = "←→:fold,H:hot path,I:invert,f:focus,*:unfold all,c:recursion,/:search,m:mine,u:undo",
    .state_size = sizeof(struct tree),
    .has_side_pane = true,
    .bind = bind_tree,
    .draw = draw_tree,
    .act = act_tree,
    .select = select_tree,
    .find = find_tree,
    .clear = clear_tree,
};
