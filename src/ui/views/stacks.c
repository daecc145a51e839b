/* Stacks: the distinct stacks, heaviest first, each folded to its first own frame. */
#include <inttypes.h>

#include "profile/goroutines.h"
#include "ui/views/view.h"
#include "ui/widgets/columns.h"
#include "ui/widgets/folds.h"
#include "ui/widgets/label.h"

/* "Unfold all" stops after this many stacks. */
#define MOST_UNFOLDED 1000

struct stack_row {
    uint32_t path;
    uint32_t frame; /* counting from the leaf; NONE in the row that stands for the stack */
};

struct stacks {
    const struct paths *paths;
    index_list order;
    ARRAY(struct stack_row) rows;
    bool *open;           /* for each path */
    uint64_t *label_keys; /* for each node */
    struct folds folds;
    bool of_events;
    bool of_goroutines; /* and with no base, so that a row can be a sentence */
};

static uint32_t node_at(const struct stacks *stacks, uint32_t path, uint32_t from_leaf)
{
    return paths_nodes(stacks->paths, path)[paths_depth(stacks->paths, path) - 1 - from_leaf];
}

/*
 * A folded stack goes by its first own frame; without one, by the first outside Go's runtime. The leaf of an
 * event only names its kind, so there the search starts above it.
 */
static uint32_t node_of(const struct stacks *stacks, struct stack_row row)
{
    const struct result *result = stacks->paths->result;
    uint32_t fallback = NONE;

    for (uint32_t i = stacks->of_events; row.frame == NONE && i < paths_depth(stacks->paths, row.path); i++) {
        uint32_t node = node_at(stacks, row.path, i);

        if (result->nodes.items[node].is_own)
            return node;
        if (fallback == NONE && !strstr(result_function(result, node), "runtime"))
            fallback = node;
    }
    return fallback != NONE ? fallback : node_at(stacks, row.path, row.frame == NONE ? 0 : row.frame);
}

static uint64_t key_of(const struct stacks *stacks, uint32_t path)
{
    uint32_t depth = paths_depth(stacks->paths, path);
    uint64_t key = depth;

    for (uint32_t i = 0; i < depth; i++)
        key = key * 31 + stacks->label_keys[node_at(stacks, path, i)];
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

        while (found < depth && !marked[node_at(stacks, row.path, found)])
            found++;
        if (found == depth)
            continue;
        if (!marked[node_of(stacks, row)]) {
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
    const struct path *all = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = ORDER(pair_size(all[b].amount.value), pair_size(all[a].amount.value));

    return order ? order : ORDER(a, b);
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
    stacks->open = xreallocarray(stacks->open, scene->paths.items.count, sizeof *stacks->open);
    stacks->label_keys = xreallocarray(stacks->label_keys, result->nodes.count, sizeof *stacks->label_keys);
    for (uint32_t node = 0; node < result->nodes.count; node++)
        stacks->label_keys[node] = paths_extend_key(0, result_label(result, node));
    for (uint32_t path = 0; path < scene->paths.items.count; path++) {
        array_push(&stacks->order, path);
        stacks->open[path] = stacks->folds.open.count && folds_is_open(&stacks->folds, key_of(stacks, path));
    }
    array_sort(&stacks->order, compare_paths, scene->paths.items.items);
    list_rows(view, (struct stack_row){NONE, NONE});
    if (selected != NONE) {
        bool *marked = xcalloc(result->nodes.count, sizeof *marked);

        marked[selected] = true;
        go_to_marked(view, marked, 0, false);
        free(marked);
    }
    return true;
}

/* What the goroutines of one stack are doing, as far as their labels say. */
struct waiting {
    uint32_t state; /* NONE if unknown */
    bool other_states;
    int64_t minutes;
};

static struct waiting waiting_of(const struct paths *paths, uint32_t path)
{
    const struct result *result = paths->result;
    uint32_t state = intern_find_string(&result->profile->strings, STATE_LABEL);
    uint32_t waited = intern_find_string(&result->profile->strings, WAITED_LABEL);
    struct waiting waiting = {.state = NONE};

    for (uint32_t row = paths->items.items[path].first_row; row != NONE; row = paths->next_row[row]) {
        struct label_set set = profile_labels(result->profile, result->rows.items[row].labels);

        array_each (label, &set) {
            if (label->key == waited)
                waiting.minutes = MAX(waiting.minutes, label->number);
            else if (label->key == state && waiting.state == NONE)
                waiting.state = label->text;
            else if (label->key == state)
                waiting.other_states |= label->text != waiting.state;
        }
    }
    return waiting;
}

static void draw_goroutines(struct view *view, struct scene *scene, size_t index)
{
    const struct stacks *stacks = view->state;
    const struct path *all = stacks->paths->items.items;
    struct stack_row row = stacks->rows.items[index];
    struct waiting waiting = waiting_of(stacks->paths, row.path);
    int64_t count = amount_shown(scene->result, all[row.path].amount);
    int digits =
        snprintf(NULL, 0, "%" PRId64, amount_shown(scene->result, all[stacks->order.items[0]].amount));
    struct pen pen = list_pen(&view->list, index);

    pen_text(&pen, ROLE_ACCENT, stacks->open[row.path] ? "▾ " : "▸ ");
    pen_format(&pen, ROLE_TEXT, "%*" PRId64 " goroutine%s", digits, count, count == 1 ? " " : "s");
    if (waiting.state != NONE) {
        pen_text(&pen, ROLE_DIM, " · ");
        pen_format(&pen, ROLE_TEXT, "%s%s", profile_string(scene->result->profile, waiting.state),
                   waiting.other_states ? " and others" : "");
    }
    if (waiting.minutes) {
        pen_text(&pen, ROLE_DIM, " · ");
        pen_format(&pen, ROLE_TEXT, "%s%" PRId64 " min", count == 1 ? "" : "up to ", waiting.minutes);
    }
    pen_text(&pen, ROLE_DIM, " · ");
    label_draw(&pen, scene, result_label(scene->result, node_of(stacks, row)), index == view->list.cursor);
}

static void draw_summary(struct view *view, struct scene *scene, size_t index, int width)
{
    const struct stacks *stacks = view->state;
    struct stack_row row = stacks->rows.items[index];
    uint32_t own = node_of(stacks, row), leaf = node_at(stacks, row.path, 0);
    const char *name = result_label(scene->result, own);
    struct pen pen = list_pen(&view->list, index);

    columns_amount(&pen, scene,
                   (struct figures){stacks->paths->items.items[row.path].amount, NULL, scene->result->total,
                                    .bar_width = columns_bar_width(width), .bar_is_solid = true,
                                    .verdict = paths_judge(stacks->paths, row.path)});
    pen_text(&pen, ROLE_ACCENT, stacks->open[row.path] ? " ▾ " : " ▸ ");

    int end = pen.end;

    if (own != leaf && !scene->full_names)
        pen.end = MIN(end, pen.x + MAX(pen_room(&pen) / 2, 20));
    label_draw(&pen, scene, name, index == view->list.cursor);
    pen.end = end;
    if (own != leaf) {
        pen_text(&pen, ROLE_DIM, " → ");
        label_draw_as(&pen, scene, result_label(scene->result, leaf), ROLE_DIM);
    }
}

static void draw_frame(struct view *view, struct scene *scene, size_t index, int indent)
{
    const struct stacks *stacks = view->state;
    struct stack_row row = stacks->rows.items[index];
    uint32_t node = node_of(stacks, row);
    const char *name = result_label(scene->result, node);
    struct pen pen = list_pen(&view->list, index);

    pen.x = indent;
    pen_text(&pen, ROLE_DIM, row.frame + 1 == paths_depth(stacks->paths, row.path) ? " └ " : " │ ");
    if (index == view->list.cursor || scene->result->nodes.items[node].is_own ||
        search_matches(&scene->search, name))
        label_draw(&pen, scene, name, index == view->list.cursor);
    else
        label_draw_as(&pen, scene, name, ROLE_DIM);
}

static void draw_stacks(struct view *view, struct scene *scene, struct area area)
{
    const struct stacks *stacks = view->state;
    struct pen titles = area_pen(area_take_top(&area, 1), 0);

    titles.x++;
    if (stacks->of_goroutines)
        titles.x++;
    else
        columns_amount_titles(&titles, scene, "value", false, columns_bar_width(area.width));

    int indent = titles.x;

    pen_format(&titles, ROLE_DIM, " %zu stack%s: %s", stacks->order.count, text_plural(stacks->order.count),
               stacks->of_goroutines ? "goroutines by own frame" : "own frame → leaf");
    for (size_t end = list_layout(&view->list, area), row = view->list.top; row < end; row++) {
        if (stacks->rows.items[row].frame != NONE)
            draw_frame(view, scene, row, indent);
        else if (stacks->of_goroutines)
            draw_goroutines(view, scene, row);
        else
            draw_summary(view, scene, row, area.width);
    }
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

static const struct row *heaviest_row(const struct paths *paths, uint32_t path)
{
    const struct row *rows = paths->result->rows.items, *best = &rows[paths->items.items[path].first_row];

    for (uint32_t row = paths->items.items[path].first_row; row != NONE; row = paths->next_row[row])
        if (pair_size(rows[row].value) >= pair_size(best->value))
            best = &rows[row];
    return best;
}

/* Where the stack's heaviest sample is in that frame, or 0. The node of a whole function does not know. */
static int32_t sampled_line(const struct stacks *stacks, struct stack_row row)
{
    const struct result *result = stacks->paths->result;
    const struct row *sample = heaviest_row(stacks->paths, row.path);
    uint32_t node = node_of(stacks, row), deeper_calls = 0;

    for (uint32_t i = 0; row.frame != NONE && i < row.frame; i++)
        deeper_calls += node_at(stacks, row.path, i) == node;
    for (uint32_t at = 0; at < sample->depth && !result_reads_as_base(result, sample); at++) {
        if (sample->locations[at] >= intern_count(&result->profile->locations)) /* a tag frame */
            continue;

        const struct location *location = profile_location(result->profile, sample->locations[at]);

        for (uint32_t i = 0; i < location->line_count; i++) {
            uint32_t name = profile_function(result->profile, location->lines[i].function)->name;

            if (name == result->nodes.items[node].function && deeper_calls-- == 0)
                return location->lines[i].number;
        }
    }
    return 0;
}

static void select_stack(const struct view *view, const struct scene *scene, struct view_selection *selection)
{
    const struct stacks *stacks = view->state;

    if (!stacks->rows.count)
        return;

    struct stack_row row = stacks->rows.items[view->list.cursor];

    view_select_node(scene, node_of(stacks, row), selection);
    if (!selection->line) /* as in a goroutine dump, which has no start lines */
        selection->line = sampled_line(stacks, row);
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
    free(stacks->label_keys);
    folds_free(&stacks->folds);
}

const struct view_ops stacks_view = {
    .name = "Stacks",
    .hints = "Enter:unfold,f:focus,i:ignore,/:search,*:unfold all,m:mine,c:recursion,u:undo",
    .state_size = sizeof(struct stacks),
    .bind = bind_stacks,
    .draw = draw_stacks,
    .act = act_stacks,
    .select = select_stack,
    .find = find_stack,
    .clear = clear_stacks,
};
