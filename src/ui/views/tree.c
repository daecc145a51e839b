/* Tree: the call tree as rows that fold, top-down or bottom-up. */
#include "ui/views/branches.h"
#include "ui/widgets/columns.h"
#include "ui/widgets/folds.h"
#include "ui/widgets/label.h"

/* Unfolding all stops at about this many rows. */
#define MAX_UNFOLDED 100000
/* Columns that indentation leaves for a name. */
#define NAME_ROOM 32

struct tree {
    struct calltree calls;
    index_list rows;
    struct folds folds[2]; /* top-down and bottom-up */
    tree_address cursor;
};

static struct folds *folds_of(struct tree *tree)
{
    return &tree->folds[tree->calls.inverted];
}

static bool is_open(struct tree *tree, uint32_t index)
{
    const struct branch *branch = calltree_at(&tree->calls, index);

    return index == TREE_ROOT || (branch->has_children && folds_is_open(folds_of(tree), branch->key));
}

static void set_open(struct tree *tree, uint32_t index, bool open)
{
    folds_set(folds_of(tree), calltree_at(&tree->calls, index)->key, open);
}

static void push_children(struct tree *tree, uint32_t index, index_list *pending)
{
    const struct branch *branch = calltree_expand(&tree->calls, index);

    for (uint32_t child = branch->first_child + branch->child_count; child-- > branch->first_child;)
        array_push(pending, child);
}

/* Unfolds the way to a branch, lists the rows anew, and puts the cursor there. */
static void go_to(struct view *view, uint32_t target)
{
    struct tree *tree = view->state;
    index_list pending = {0};
    size_t cursor = 0;

    for (uint32_t above = target; above != TREE_ROOT;) {
        above = calltree_at(&tree->calls, above)->parent;
        set_open(tree, above, true);
    }
    tree->rows.count = 0;
    for (push_children(tree, TREE_ROOT, &pending); pending.count;) {
        uint32_t index = pending.items[--pending.count];

        cursor = index == target ? tree->rows.count : cursor;
        array_push(&tree->rows, index);
        if (is_open(tree, index))
            push_children(tree, index, &pending);
    }
    list_reset(&view->list, tree->rows.count, cursor);
    array_free(&pending);
}

static uint32_t current(const struct view *view)
{
    const struct tree *tree = view->state;

    return tree->rows.count ? tree->rows.items[view->list.cursor] : TREE_ROOT;
}

static bool any_root_is_open(struct tree *tree)
{
    const struct branch *root = calltree_expand(&tree->calls, TREE_ROOT);

    for (uint32_t child = root->first_child; child < root->first_child + root->child_count; child++)
        if (is_open(tree, child))
            return true;
    return false;
}

static bool bind_tree(struct view *view, struct scene *scene, struct error *err)
{
    struct tree *tree = view->state;

    if (tree->rows.count)
        calltree_address(&tree->calls, current(view), &tree->cursor);
    tree->rows.count = 0;
    if (!branches_bind(&tree->calls, scene, err))
        return false;

    uint32_t target =
        scene->selection_is_chosen ? branches_find_selection(&tree->calls, scene, &tree->cursor) : NONE;
    uint32_t hottest = calltree_hottest(&tree->calls, TREE_ROOT);

    if (!any_root_is_open(tree)) {
        set_open(tree, hottest, true);
        go_to(view, hottest);
    }
    go_to(view, target == NONE ? calltree_end_of_trunk(&tree->calls) : target);
    return true;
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
        shallowest = MIN(shallowest, calltree_at(&tree->calls, tree->rows.items[row])->depth);
        deepest = MAX(deepest, calltree_at(&tree->calls, tree->rows.items[row])->depth);
    }

    int step = deepest - MIN(shallowest, deepest) <= columns / 2 ? 2 : 1;
    uint32_t levels = columns / (uint32_t)step, first = deepest > levels ? deepest - levels : 1;

    first = MAX(MIN(first, cursor), 1);
    return (struct indentation){first, first + levels, step};
}

static void draw_guides(struct pen *pen, struct tree *tree, uint32_t index, struct indentation indentation)
{
    const struct branch *branch = calltree_at(&tree->calls, index);
    uint32_t depth = CLAMP(branch->depth, indentation.first, indentation.last);
    int start = pen->x,
        width = depth > indentation.first ? (int)(depth - indentation.first - 1) * indentation.step + 1 : 0;

    /* From the right, since a branch knows only its parent. */
    for (uint32_t above = index, level = depth; depth == branch->depth && level > indentation.first;
         level--) {
        bool last = calltree_is_last_child(&tree->calls, above);

        pen->x = start + (int)(level - indentation.first - 1) * indentation.step;
        pen_text(pen, ROLE_DIM, above == index ? (last ? "└" : "├") : last ? " " : "│");
        above = calltree_at(&tree->calls, above)->parent;
    }
    pen->x = start + width;
    if (depth != branch->depth || (depth == indentation.first && depth > 1))
        pen_format(pen, ROLE_DIM, "%u", branch->depth);
    pen_text(pen, branch->has_children ? ROLE_ACCENT : ROLE_DIM,
             !branch->has_children  ? (width ? "─ " : "  ")
             : is_open(tree, index) ? "▾ "
                                    : "▸ ");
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

    size_t end = list_layout(&view->list, area);
    struct indentation indentation = {0};

    for (size_t row = view->list.top; row < end; row++) {
        uint32_t index = tree->rows.items[row];
        const struct branch *branch = calltree_at(&tree->calls, index);
        struct pen pen = list_pen(&view->list, row);

        columns_amount(&pen, scene,
                       (struct figures){branch->cum, &branch->flat, .whole = scene->result->total,
                                        .verdict = calltree_judge(&tree->calls, index)});
        pen_text(&pen, ROLE_TEXT, "  ");
        if (row == view->list.top)
            indentation = fit_indentation(view, end, pen_room(&pen));
        draw_guides(&pen, tree, index, indentation);
        label_draw(&pen, scene, result_label(scene->result, branch->node), row == view->list.cursor);
    }
}

static void unfold_all(struct tree *tree, struct scene *scene, uint32_t from)
{
    index_list queue = {0};
    size_t next = 0;

    for (array_push(&queue, from); next < queue.count && queue.count < MAX_UNFOLDED; next++) {
        set_open(tree, queue.items[next], true);
        push_children(tree, queue.items[next], &queue);
    }
    if (next < queue.count)
        scene_say(scene, ROLE_WARM, "Unfolded the first %zu rows; \"outline >FILE\" writes the whole tree",
                  queue.count);
    array_free(&queue);
}

static bool act_tree(struct view *view, struct scene *scene, enum action action)
{
    struct tree *tree = view->state;
    uint32_t index = current(view);
    const struct branch branch = *calltree_at(&tree->calls, index);
    bool open = is_open(tree, index);

    if (index == TREE_ROOT)
        return false;
    if (action == ACTION_ENTER && !branch.has_children)
        scene->wanted_view = VIEW_SOURCE;
    else if (action == ACTION_ENTER || (action == ACTION_RIGHT && !open) || (action == ACTION_LEFT && open))
        set_open(tree, index, !open);
    else if (action == ACTION_RIGHT)
        index = branch.first_child;
    else if (action == ACTION_LEFT)
        index = branch.parent == TREE_ROOT ? index : branch.parent;
    else if (action == ACTION_UNFOLD_ALL)
        unfold_all(tree, scene, index);
    else if (action == ACTION_HOT_PATH)
        index = calltree_hottest(
            &tree->calls, branch.has_children ? calltree_expand(&tree->calls, index)->first_child : index);
    else
        return false;
    go_to(view, index);
    return true;
}

static void select_tree(const struct view *view, const struct scene *scene, struct view_selection *selection)
{
    branches_select(&((const struct tree *)view->state)->calls, scene, current(view), selection);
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
    folds_free(&tree->folds[0]);
    folds_free(&tree->folds[1]);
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
