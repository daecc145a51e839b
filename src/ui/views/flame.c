/* Flame: the call tree as blocks, with the root on top. */
#include "ui/columns.h"
#include "ui/views/branches.h"
#include "ui/views/flame_paint.h"

/* Until the first drawing tells the real width. */
#define USUAL_WIDTH 80

struct flame {
    struct calltree calls;
    struct flame_layout layout; /* of both sides together; the cursor moves on this one */
    struct spot zoom, cursor;
    ARRAY(struct spot) earlier_zooms;
    tree_address address; /* scratch */
    uint32_t top;         /* the first level on screen */
    struct area area;
};

static void lay_out(struct flame *flame, int width)
{
    flame_layout_start(&flame->layout, &flame->calls, flame->zoom, (double[]){1, 1}, width, width);
}

static void set_zoom(struct flame *flame, struct spot zoom)
{
    flame->zoom = zoom;
    lay_out(flame, flame->layout.width ? flame->layout.width : USUAL_WIDTH);
}

/* Moves the cursor, and changes the zoom if it would not be seen. */
static void go_to(struct flame *flame, struct spot spot)
{
    flame->cursor = spot;
    if (flame_layout_find(&flame->layout, spot) != NONE)
        return;
    set_zoom(flame, (struct spot){TREE_ROOT, 0, false});
    if (flame_layout_find(&flame->layout, spot) != NONE)
        return;

    /* The furthest caller that still leaves it a tenth of the width. */
    uint32_t zoom = spot.branch;
    double most = 10 * (double)pair_size(calltree_at(&flame->calls, zoom)->cum.value);

    while (zoom != TREE_ROOT &&
           (double)pair_size(
               calltree_at(&flame->calls, calltree_at(&flame->calls, zoom)->parent)->cum.value) <= most)
        zoom = calltree_at(&flame->calls, zoom)->parent;
    set_zoom(flame, (struct spot){.branch = zoom});
    if (flame_layout_find(&flame->layout, spot) == NONE)
        set_zoom(flame, flame->cursor = (struct spot){.branch = spot.branch});
}

static bool bind_flame(struct view *view, struct scene *scene, struct error *err)
{
    struct flame *flame = view->state;
    tree_address zoom = {0};

    if (flame->calls.branches.count) {
        calltree_address(&flame->calls, flame->zoom.branch, &zoom);
        calltree_address(&flame->calls, flame->cursor.branch, &flame->address);
    }
    flame->earlier_zooms.count = 0;

    bool ok = branches_bind(&flame->calls, scene, err);

    if (ok) {
        uint32_t target = scene->selection_is_chosen
                              ? branches_find_selection(&flame->calls, scene, &flame->address)
                              : NONE;

        set_zoom(flame, (struct spot){.branch = calltree_resolve(&flame->calls, &zoom)});
        go_to(flame, target == NONE ? flame->zoom : (struct spot){.branch = target});
    }
    array_free(&zoom);
    return ok;
}

static void scroll_to_cursor(struct flame *flame, uint32_t height)
{
    uint32_t level = spot_level(&flame->calls, flame->cursor);
    uint32_t margin = MIN(height / 4, 3);
    struct block_range below = flame_layout_level(&flame->layout, level + margin);

    flame->top = MIN(flame->top, level - MIN(level, margin));
    level += below.first < below.end ? margin : 0;
    if (height && level >= flame->top + height)
        flame->top = level - height + 1;
}

static void draw_flame(struct view *view, struct scene *scene, struct area area)
{
    struct flame *flame = view->state;

    if (area.width != flame->layout.width && area.width > 0) {
        lay_out(flame, area.width);
        go_to(flame, flame->cursor);
    }
    flame->area = area;
    scroll_to_cursor(flame, (uint32_t)area.height);
    flame_paint(&flame->layout, scene, flame->cursor, flame->top, area);
}

static uint32_t first_child_block(struct flame *flame, uint32_t parent)
{
    struct block_range below = flame_layout_level(
        &flame->layout, spot_level(&flame->calls, flame->layout.blocks.items[parent].spot) + 1);

    for (uint32_t block = below.first; block < below.end; block++)
        if (flame->layout.blocks.items[block].parent == parent)
            return block;
    return NONE;
}

/* Down is towards the widest callee. */
static void move_vertically(struct flame *flame, int levels)
{
    uint32_t block = flame_layout_find(&flame->layout, flame->cursor);

    for (; block != NONE && levels; levels += levels < 0 ? 1 : -1) {
        block = levels < 0 ? flame->layout.blocks.items[block].parent : first_child_block(flame, block);
        if (block != NONE)
            flame->cursor = flame->layout.blocks.items[block].spot;
    }
}

static void move_sideways(struct flame *flame, bool right)
{
    struct block_range level = flame_layout_level(&flame->layout, spot_level(&flame->calls, flame->cursor));
    uint32_t block = flame_layout_find(&flame->layout, flame->cursor);

    if (block != NONE && (right ? block + 1 < level.end : block > level.first))
        flame->cursor = flame->layout.blocks.items[right ? block + 1 : block - 1].spot;
}

static void zoom_in(struct flame *flame, struct scene *scene)
{
    struct spot target = flame->cursor;

    if (!target.is_group && spot_equal(target, flame->zoom)) {
        scene->wanted_view = target.branch == TREE_ROOT ? NULL : "Calls";
        return;
    }
    array_push(&flame->earlier_zooms, flame->zoom);
    if (target.is_group)
        target.skipped = flame->layout.blocks.items[flame_layout_find(&flame->layout, target)].spot.skipped;
    set_zoom(flame, target);
    if (target.is_group) {
        flame->cursor.is_group = false;
        move_vertically(flame, 1);
    }
    /* The room goes to what is below. */
    flame->top = spot_level(&flame->calls, target) - MIN(spot_level(&flame->calls, target), 3);
}

static bool zoom_out(struct flame *flame)
{
    if (flame->zoom.branch == TREE_ROOT && !flame->zoom.is_group)
        return false;
    set_zoom(flame, flame->earlier_zooms.count ? flame->earlier_zooms.items[--flame->earlier_zooms.count]
                                               : (struct spot){0});
    while (flame_layout_find(&flame->layout, flame->cursor) == NONE)
        flame->cursor = (struct spot){
            .branch = flame->cursor.is_group ? flame->cursor.branch
                                             : calltree_at(&flame->calls, flame->cursor.branch)->parent};
    flame->top = 0;
    return true;
}

static int levels_to_move(const struct flame *flame, enum action action)
{
    switch (action) {
    case ACTION_UP:
    case ACTION_SCROLL_UP:
        return -1;
    case ACTION_DOWN:
    case ACTION_SCROLL_DOWN:
        return 1;
    case ACTION_PAGE_UP:
        return -MAX(flame->area.height - 1, 1);
    case ACTION_PAGE_DOWN:
        return MAX(flame->area.height - 1, 1);
    case ACTION_FIRST:
        return -INT32_MAX;
    case ACTION_LAST:
        return INT32_MAX;
    default:
        return 0;
    }
}

static bool act_flame(struct view *view, struct scene *scene, enum action action)
{
    struct flame *flame = view->state;

    if (levels_to_move(flame, action))
        move_vertically(flame, levels_to_move(flame, action));
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        move_sideways(flame, action == ACTION_RIGHT);
    else if (action == ACTION_HOT_PATH)
        go_to(flame, (struct spot){.branch = calltree_hottest(&flame->calls, flame->cursor.branch)});
    else if (action == ACTION_ENTER)
        zoom_in(flame, scene);
    else
        return action == ACTION_BACK && zoom_out(flame);
    return true;
}

static void select_flame(const struct view *view, const struct scene *scene, struct selection *selection)
{
    const struct flame *flame = view->state;
    struct spot cursor = flame->cursor;

    if (cursor.is_group)
        snprintf(selection->detail, sizeof selection->detail,
                 "%u frames too narrow to draw: %s; Enter zooms in",
                 calltree_at(&flame->calls, cursor.branch)->child_count - cursor.skipped,
                 columns_summary(scene, spot_amount(&flame->calls, cursor)).text);
    else
        branches_select(&flame->calls, scene, cursor.branch, selection);
}

static bool find_flame(struct view *view, struct scene *scene, int step)
{
    struct flame *flame = view->state;
    uint32_t match = branches_find_match(&flame->calls, scene, flame->cursor.branch, step);

    /* While the text is being typed, the picture holds still. */
    if (match != NONE && (step || flame_layout_find(&flame->layout, (struct spot){.branch = match}) != NONE))
        go_to(flame, (struct spot){.branch = match});
    return match != NONE;
}

static bool click_flame(struct view *view, int x, int y)
{
    struct flame *flame = view->state;
    struct spot before = flame->cursor;

    if (y < flame->area.y || y >= flame->area.y + flame->area.height)
        return false;

    struct block_range level = flame_layout_level(&flame->layout, flame->top + (uint32_t)(y - flame->area.y));

    for (const struct block *block = flame->layout.blocks.items + level.first;
         block < flame->layout.blocks.items + level.end; block++) {
        if (x - flame->area.x >= block->x && x - flame->area.x < block->x + block->width) {
            flame->cursor = block->spot;
            return spot_equal(before, block->spot);
        }
    }
    return false;
}

static void clear_flame(struct view *view)
{
    struct flame *flame = view->state;

    calltree_free(&flame->calls);
    flame_layout_free(&flame->layout);
    array_free(&flame->earlier_zooms);
    array_free(&flame->address);
}

const struct view_ops flame_view = {
    .name = "Flame",
    .hints = "←↑↓→:move,Enter:zoom,Bksp:out,/:search,H:hot path,I:invert,f:focus,c:recursion,m:mine",
    .state_size = sizeof(struct flame),
    .bind = bind_flame,
    .draw = draw_flame,
    .act = act_flame,
    .select = select_flame,
    .find = find_flame,
    .click = click_flame,
    .clear = clear_flame,
};
