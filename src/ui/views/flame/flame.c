/* Flame: the call tree as blocks, with the root on top. */
#include <math.h>

#include "analysis/route.h"
#include "ui/views/branches.h"
#include "ui/views/flame/paint.h"
#include "ui/widgets/columns.h"
#include "ui/widgets/hints.h"
#include "ui/widgets/parts.h"

/* Until the first drawing tells the real width. */
#define USUAL_WIDTH 80
#define LONG_TRUNK 8

struct flame {
    struct calltree calls;
    struct flame_layout layout; /* of both sides together; the cursor moves on this one */
    struct spot zoom, cursor;
    ARRAY(struct spot) earlier_zooms;
    struct flame_layout twins[SIDE_COUNT]; /* what is drawn of each side */
    double weights[SIDE_COUNT];            /* per run, and scaled */
    tree_address address;                  /* scratch */
    uint32_t top;                          /* the first level on screen */
    struct area area, right;               /* the second is for the new side's twin */
    bool shows_twins;
};

static void lay_out(struct flame *flame, int width)
{
    flame_layout_start(&flame->layout, &flame->calls, flame->zoom, flame->weights, width, width);

    /* The twins share a scale, so the cheaper side is the narrower one. */
    struct pair value = spot_amount(&flame->calls, flame->zoom).value;
    double own[SIDE_COUNT][SIDE_COUNT] = {{flame->weights[0], 0}, {0, flame->weights[1]}};
    double most = fmax(flame_weigh(own[0], value), flame_weigh(own[1], value));

    for (int side = 0; side < SIDE_COUNT; side++)
        flame_layout_start(&flame->twins[side], &flame->calls, flame->zoom, own[side], width,
                           most > 0 ? width * flame_weigh(own[side], value) / most : 0);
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

/* A screen full of frames that every sample has would say nothing. */
static void skip_long_trunk(struct flame *flame)
{
    uint32_t end = calltree_end_of_trunk(&flame->calls), depth = calltree_at(&flame->calls, end)->depth;

    if (depth > LONG_TRUNK && calltree_at(&flame->calls, end)->has_children) {
        go_to(flame, (struct spot){.branch = end});
        flame->top = depth;
    }
}

static bool bind_flame(struct view *view, struct scene *scene, struct error *err)
{
    struct flame *flame = view->state;
    tree_address zoom = {0};

    if (flame->calls.branches.count) {
        calltree_address(&flame->calls, flame->zoom.branch, &zoom);
        calltree_address(&flame->calls, flame->cursor.branch, &flame->address);
    }
    struct change unit = scene_compares(scene) ? comparison_change(scene->result->comparison,
                                                                   (struct pair){{1, 1}}, VERDICT_UNTESTED)
                                               : (struct change){.base = 1, .new = 1};

    flame->weights[SIDE_BASE] = unit.base;
    flame->weights[SIDE_NEW] = unit.new;
    flame->earlier_zooms.count = 0;

    bool ok = branches_bind(&flame->calls, scene, err);

    if (ok) {
        uint32_t target = scene->selection_is_chosen
                              ? branches_find_selection(&flame->calls, scene, &flame->address)
                              : NONE;
        uint32_t routed = route_follow(&flame->calls, scene->opening ? scene->opening->within : NULL);

        set_zoom(flame,
                 (struct spot){.branch = routed == NONE ? calltree_resolve(&flame->calls, &zoom) : routed});
        go_to(flame, target == NONE ? flame->zoom : (struct spot){.branch = target});
        if (target == NONE && flame->zoom.branch == TREE_ROOT)
            skip_long_trunk(flame);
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

static void draw_legend(struct pen pen, const struct scene *scene, int right)
{
    if (scene->differential) {
        pen_text(&pen, ROLE_DIM, " Width is base and new together.  ");
        pen_text(&pen, ROLE_BLOCK_UP_MUCH, " ▲ up ");
        pen_text(&pen, ROLE_BLOCK_DOWN_MUCH, " ▼ down ");
        pen_text(&pen, ROLE_BLOCK_SAME, " noise ");
        pen_format(&pen, ROLE_DIM, "  %sd: two graphs", hint_before_key(scene));
        return;
    }

    char hint[64];

    snprintf(hint, sizeof hint, "%sd: colour by change ", hint_before_key(scene));
    pen_trailer(&pen, ROLE_DIM, hint);
    pen_text(&pen, ROLE_HEADING, " base");
    pen.x = MAX(pen.x, right);
    pen_text(&pen, ROLE_HEADING, " new");
}

static void draw_flame(struct view *view, struct scene *scene, struct area area)
{
    struct flame *flame = view->state;
    struct pen legend = area_pen(area_take_top(&area, scene_compares(scene) && area.height > 3), 0);

    flame->shows_twins = scene_compares(scene) && !scene->differential && area.width > 2;
    flame->right = area_take_right(&area, flame->shows_twins ? (area.width - 1) / 2 : 0);
    flame->area = area;
    flame->area.width = flame->shows_twins ? flame->right.width : area.width;
    if (flame->area.width != flame->layout.width && flame->area.width > 0) {
        lay_out(flame, flame->area.width);
        go_to(flame, flame->cursor);
    }
    draw_legend(legend, scene, flame->right.x);
    scroll_to_cursor(flame, (uint32_t)area.height);
    flame_paint(flame->shows_twins ? &flame->twins[SIDE_BASE] : &flame->layout, scene, flame->cursor,
                flame->top, flame->area);
    if (flame->shows_twins)
        flame_paint(&flame->twins[SIDE_NEW], scene, flame->cursor, flame->top, flame->right);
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

    if (!target.is_group && parts_enter(scene, calltree_at(&flame->calls, target.branch)->node))
        return;
    if (!target.is_group && spot_equal(target, flame->zoom)) {
        scene->wanted_view = target.branch == TREE_ROOT ? VIEW_NONE : VIEW_CALLS;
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

static void select_flame(const struct view *view, const struct scene *scene, struct view_selection *selection)
{
    const struct flame *flame = view->state;
    struct spot cursor = flame->cursor;

    if (cursor.is_group)
        snprintf(selection->detail, sizeof selection->detail,
                 "%u frames too narrow to draw: %s; %sEnter zooms in",
                 calltree_at(&flame->calls, cursor.branch)->child_count - cursor.skipped,
                 columns_summary(scene, spot_amount(&flame->calls, cursor)).text, hint_before_key(scene));
    else
        branches_select(&flame->calls, scene, cursor.branch, selection);
    selection->zoom = flame->zoom.branch;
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
    bool on_right = flame->shows_twins && x >= flame->right.x;
    struct flame_layout *layout =
        !flame->shows_twins ? &flame->layout : &flame->twins[on_right ? SIDE_NEW : SIDE_BASE];

    if (y < flame->area.y || y >= flame->area.y + flame->area.height)
        return false;

    struct block_range level = flame_layout_level(layout, flame->top + (uint32_t)(y - flame->area.y));

    x -= on_right ? flame->right.x : flame->area.x;
    for (const struct flame_block *block = layout->blocks.items + level.first;
         block < layout->blocks.items + level.end; block++) {
        if (x >= block->x && x < block->x + block->width) {
            go_to(flame, block->spot);
            return spot_equal(before, flame->cursor);
        }
    }
    return false;
}

static void clear_flame(struct view *view)
{
    struct flame *flame = view->state;

    calltree_free(&flame->calls);
    flame_layout_free(&flame->layout);
    flame_layout_free(&flame->twins[SIDE_NEW]);
    flame_layout_free(&flame->twins[SIDE_BASE]);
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
