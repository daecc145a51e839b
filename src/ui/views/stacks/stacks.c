/* Stacks: the distinct stacks, heaviest first, each folded to its first own frame. */
#include "ui/views/stacks/stacks.h"

#include "analysis/locks.h"
#include "profile/goroutines.h"

/* "Unfold all" stops after this many stacks. */
#define MOST_UNFOLDED 1000

/*
 * A folded stack goes by its first own frame; without one, by the first outside Go's runtime. The leaf of an
 * event only names its kind, so there the search starts above it.
 */
uint32_t stacks_frame_of(const struct stacks *stacks, struct stack_row row)
{
    const struct result *result = stacks->paths->result;
    uint32_t fallback = NONE;

    for (uint32_t i = stacks->of_events; row.frame == NONE && i < paths_depth(stacks->paths, row.path); i++) {
        uint32_t node = stacks_node_at(stacks, row.path, i);

        if (result->nodes.items[node].is_own)
            return i;
        if (fallback == NONE && !strstr(result_function(result, node), "runtime"))
            fallback = i;
    }
    return fallback != NONE ? fallback : row.frame == NONE ? 0 : row.frame;
}

static uint64_t key_of(const struct stacks *stacks, uint32_t path)
{
    uint32_t depth = paths_depth(stacks->paths, path);
    uint64_t key = depth;

    for (uint32_t i = 0; i < depth; i++)
        key = key * 31 + stacks->label_keys[stacks_node_at(stacks, path, i)];
    return key;
}

static void set_open(struct stacks *stacks, uint32_t path, bool open)
{
    stacks->open[path] = open;
    folds_set(&stacks->folds, key_of(stacks, path), open);
}

static void list_rows(struct view *view, struct stack_row target)
{
    struct stacks *stacks = view->state;
    size_t cursor = 0;

    stacks->rows.count = 0;
    array_each (path, &stacks->order) {
        if (*path == target.path)
            cursor = stacks->rows.count + (uint32_t)(target.frame + 1);
        array_push(&stacks->rows, (struct stack_row){*path, NONE});
        for (uint32_t i = 0; stacks->open[*path] && i < paths_depth(stacks->paths, *path); i++)
            array_push(&stacks->rows, (struct stack_row){*path, i});
    }
    list_reset(&view->list, stacks->rows.count, cursor);
}

/* From a place in the order on, goes to the first stack with a marked node, and unfolds it if that is inside.
 */
static bool go_to_marked(struct view *view, const bool *marked, size_t start, bool backwards)
{
    struct stacks *stacks = view->state;
    size_t count = stacks->order.count;

    for (size_t tried = 0; tried < count; tried++) {
        struct stack_row row = {stacks->order.items[(start + (backwards ? count - tried : tried)) % count],
                                NONE};
        uint32_t depth = paths_depth(stacks->paths, row.path), found = 0;

        while (found < depth && !marked[stacks_node_at(stacks, row.path, found)])
            found++;
        if (found == depth)
            continue;
        if (!marked[stacks_node_of(stacks, row)]) {
            set_open(stacks, row.path, true);
            row.frame = found;
        }
        list_rows(view, row);
        return true;
    }
    return false;
}

static int compare_paths(const void *left, const void *right, void *context)
{
    const struct stacks *stacks = context;
    const struct path *all = stacks->paths->items.items;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = ORDER(stacks->deadlocked[a].row == NONE, stacks->deadlocked[b].row == NONE);

    order = order ? order : ORDER(pair_size(all[b].amount.value), pair_size(all[a].amount.value));
    return order ? order : ORDER(a, b);
}

static uint32_t find_frame(const struct stacks *stacks, uint32_t path, const char *function)
{
    for (uint32_t i = 0; i < paths_depth(stacks->paths, path); i++)
        if (text_equal(result_function(stacks->paths->result, stacks_node_at(stacks, path, i)), function))
            return i;
    return NONE;
}

static bool mark_deadlocks(struct stacks *stacks, const struct progress *progress, struct error *err)
{
    const struct paths *paths = stacks->paths;
    const struct result *result = paths->result;
    struct locks locks = {0};

    if (stacks->of_goroutines && !locks_gather(&locks, result, progress, err))
        return false;

    /* For each set of labels, since ids make those differ. */
    const char **holding =
        (const char **)xcalloc(intern_count(&result->profile->label_sets), sizeof *holding);

    array_each (cycle, &locks.cycles)
        array_each (member, &cycle->members)
            holding[result->profile->samples.items[member->goroutine.sample].labels] =
                member->held_in.function;
    stacks->deadlocked = xreallocarray(stacks->deadlocked, paths->items.count, sizeof *stacks->deadlocked);
    for (uint32_t path = 0; path < paths->items.count; path++) {
        uint32_t row = locks.cycles.count ? paths->items.items[path].first_row : NONE;

        while (row != NONE && !holding[result->rows.items[row].labels])
            row = paths->next_row[row];
        stacks->deadlocked[path] = (struct deadlocked){
            row, row == NONE ? NONE : find_frame(stacks, path, holding[result->rows.items[row].labels])};
    }
    free((void *)holding);
    locks_free(&locks);
    return true;
}

static void name_paths(struct stacks *stacks)
{
    struct interner names = {0};

    stacks->names = xreallocarray(stacks->names, stacks->paths->items.count, sizeof *stacks->names);
    for (uint32_t path = 0; path < stacks->paths->items.count; path++)
        stacks->names[path] = intern_pair(&names, stacks_node_of(stacks, (struct stack_row){path, NONE}),
                                          stacks->of_goroutines ? NONE : stacks_node_at(stacks, path, 0));
    intern_free(&names);
    intern_free(&stacks->seen);
    stacks->seen = (struct interner){0};
    stacks->facts.count = 0;
}

static bool bind_stacks(struct view *view, struct scene *scene, struct error *err)
{
    struct stacks *stacks = view->state;
    const struct result *result = scene->result;
    uint32_t selected = scene->selection_is_chosen ? scene_selected_node(scene) : NONE;

    if (!scene_need_paths(scene, err))
        return false;
    stacks->paths = &scene->paths;
    stacks->of_events = profile_has_events(result->profile);
    stacks->of_goroutines = profile_counts_goroutines(result->profile) &&
                            !result_has_base(result->profile, &result->query) && !result->query.mean;
    stacks->order.count = 0;
    stacks->largest = 0;
    stacks->open = xreallocarray(stacks->open, scene->paths.items.count, sizeof *stacks->open);
    stacks->label_keys = xreallocarray(stacks->label_keys, result->nodes.count, sizeof *stacks->label_keys);
    for (uint32_t node = 0; node < result->nodes.count; node++)
        stacks->label_keys[node] = paths_extend_key(0, result_label(result, node));
    for (uint32_t path = 0; path < scene->paths.items.count; path++) {
        array_push(&stacks->order, path);
        stacks->largest =
            MAX(stacks->largest, llabs(amount_shown(result, scene->paths.items.items[path].amount)));
        stacks->open[path] = stacks->folds.open.count && folds_is_open(&stacks->folds, key_of(stacks, path));
    }
    if (!mark_deadlocks(stacks, scene->session->cache.progress, err))
        return false;
    name_paths(stacks);
    array_sort(&stacks->order, compare_paths, stacks);
    list_rows(view, (struct stack_row){NONE, NONE});
    if (selected != NONE) {
        bool *marked = xcalloc(result->nodes.count, sizeof *marked);

        marked[selected] = true;
        go_to_marked(view, marked, 0, false);
        free(marked);
    }
    return true;
}

static bool act_stacks(struct view *view, struct scene *scene, enum action action)
{
    struct stacks *stacks = view->state;

    if (!stacks->rows.count)
        return false;

    struct stack_row row = stacks->rows.items[view->list.cursor];

    if (action == ACTION_ENTER && row.frame != NONE) {
        scene->wanted_view = VIEW_SOURCE;
        return true;
    }
    if (action == ACTION_UNFOLD_ALL)
        for (size_t i = 0; i < MIN(stacks->order.count, MOST_UNFOLDED); i++)
            set_open(stacks, stacks->order.items[i], true);
    else if (action == ACTION_ENTER || action == ACTION_LEFT || action == ACTION_RIGHT)
        set_open(stacks, row.path, action == ACTION_ENTER ? !stacks->open[row.path] : action == ACTION_RIGHT);
    else
        return false;
    list_rows(view, (struct stack_row){row.path, stacks->open[row.path] ? row.frame : NONE});
    return true;
}

static void select_stack(const struct view *view, const struct scene *scene, struct view_selection *selection)
{
    struct stacks *stacks = view->state;

    if (!stacks->rows.count)
        return;

    struct stack_row row = stacks->rows.items[view->list.cursor];
    struct stack_place place = stacks_place_of(stacks, row);

    view_select_node(scene, stacks_node_of(stacks, row), selection);
    if (place.line) {
        selection->file = place.file;
        selection->line = place.line;
    }
}

static bool find_stack(struct view *view, struct scene *scene, int step)
{
    const struct stacks *stacks = view->state;
    size_t place = 0;

    if (!stacks->rows.count)
        return false;
    while (stacks->order.items[place] != stacks->rows.items[view->list.cursor].path)
        place++;
    return go_to_marked(view, scene->search.nodes,
                        place + (step < 0 ? stacks->order.count - 1 : (size_t)step), step < 0);
}

static void clear_stacks(struct view *view)
{
    struct stacks *stacks = view->state;

    array_free(&stacks->order);
    array_free(&stacks->rows);
    free(stacks->open);
    free(stacks->names);
    free(stacks->deadlocked);
    intern_free(&stacks->seen);
    array_free(&stacks->facts);
    free(stacks->label_keys);
    folds_free(&stacks->folds);
}

const struct view_ops stacks_view = {
    .name = "Stacks",
    .hints = "Enter:unfold,f:focus,i:ignore,/:search,*:unfold all,m:mine,c:recursion,u:undo",
    .state_size = sizeof(struct stacks),
    .bind = bind_stacks,
    .draw = stacks_draw,
    .act = act_stacks,
    .select = select_stack,
    .find = find_stack,
    .clear = clear_stacks,
};
