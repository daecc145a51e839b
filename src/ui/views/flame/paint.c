#include "ui/views/flame/paint.h"

#include <math.h>

#include "symbol/names.h"
#include "ui/terminal/theme.h"
#include "ui/widgets/change_columns.h"
#include "ui/widgets/label.h"

/* Columns; fewer say nothing of a type. */
#define LEAST_RECEIVER 3

static enum role package_role(const struct result *result, uint32_t node)
{
    uint64_t hash = node_package_hash(result, node);

    return (enum role)(result->nodes.items[node].is_own
                           ? ROLE_BLOCK_OWN + hash % (ROLE_BLOCK_LIBRARY - ROLE_BLOCK_OWN)
                           : ROLE_BLOCK_LIBRARY + hash % (ROLE_COUNT - ROLE_BLOCK_LIBRARY));
}

/* Strong colours are for what is beyond noise, and pale ones for a large change that could not be tested. */
static enum role change_block_role(struct change change)
{
    if (verdict_is_change(change.verdict))
        return change.verdict == VERDICT_UP ? ROLE_BLOCK_UP_MUCH : ROLE_BLOCK_DOWN_MUCH;
    if (change.verdict == VERDICT_NOISE ||
        fabs(change.delta) < 0.3 * fmax(fabs(change.base), fabs(change.new)))
        return ROLE_BLOCK_SAME;
    return change.delta > 0 ? ROLE_BLOCK_UP : ROLE_BLOCK_DOWN;
}

static struct change change_of(const struct flame_layout *layout, const struct scene *scene, struct spot spot)
{
    if (!scene_compares(scene))
        return (struct change){0};
    return comparison_change(scene->result->comparison, spot_amount(layout->tree, spot).value,
                             spot.is_group ? VERDICT_UNTESTED : calltree_judge(layout->tree, spot.branch));
}

static struct short_text block_value(const struct flame_layout *layout, const struct scene *scene,
                                     struct spot spot)
{
    struct amount amount = spot_amount(layout->tree, spot);

    if (!scene_compares(scene) || scene->differential)
        return columns_brief(scene, amount);
    return numbers_value(&scene->format, flame_weigh(layout->weights, amount.value));
}

static enum role block_role(const struct flame_layout *layout, const struct scene *scene, struct spot spot)
{
    const struct branch *branch = calltree_at(layout->tree, spot.branch);

    if (!spot.is_group && branch->node != NONE && scene->search.nodes && scene->search.nodes[branch->node])
        return ROLE_MATCH;
    if (spot.is_group || branch->node == NONE || branch->depth < spot_level(layout->tree, layout->zoom))
        return ROLE_BLOCK_DIM;
    if (scene_compares(scene) && scene->differential)
        return change_block_role(change_of(layout, scene, spot));
    return package_role(scene->result, branch->node);
}

/* In a narrow block the start of a word says more than the end of anything. */
static char *cut_end(const char *text, int width, const char *ellipsis)
{
    if (canvas_measure(text) <= width || width < 4)
        ellipsis = "";
    return xformat("%.*s%s", (int)canvas_head(text, width - canvas_measure(ellipsis)), text, ellipsis);
}

static bool passes_on(const char *caller, const struct method *callee)
{
    struct method parts = name_split_method(caller);
    bool passes = *callee->receiver && text_equal(parts.name, callee->name) &&
                  !text_equal(parts.receiver, callee->receiver);

    method_free(&parts);
    return passes;
}

/* First the package goes, then the end of the receiver's type, then that type; but of wrappers that share a
 * method, only the types differ. Returns whether it is whole. */
static bool fit_method(const char *name, const char *above, int width, const char *ellipsis, char **label)
{
    struct method parts = name_split_method(name);
    int room = width - canvas_measure(parts.joint) - canvas_measure(parts.name);
    bool is_whole = room >= canvas_measure(parts.receiver);

    if (is_whole)
        *label = xformat("%s%s%s", parts.receiver, parts.joint, parts.name);
    else if (*parts.receiver && room >= LEAST_RECEIVER)
        *label = xformat("%.*s%s%s", (int)canvas_head(parts.receiver, room), parts.receiver,
                         *ellipsis ? ellipsis : parts.joint, parts.name);
    else
        *label = cut_end(passes_on(above, &parts) ? parts.receiver : parts.name, width, ellipsis);
    method_free(&parts);
    return is_whole;
}

/* Returns whether the label says enough to share its block with a number. */
static bool fit_label(const char *name, const char *above, int width, const char *ellipsis, char **label)
{
    char *shortest = name_shorten(name, SHORTEN_SCOPES);
    bool fits = canvas_measure(shortest) <= width;

    free(shortest);
    if (width >= 3 && !fits && !name_is_route(name))
        return fit_method(name, above, width, ellipsis, label);
    *label = width < 3 ? xstrdup("") : label_fit_short(name, width); /* a letter or two say nothing */
    return fits;
}

/* Whether colour alone shows where a block begins. */
static bool stands_apart(const struct scene *scene, const struct pen *pen, enum role role)
{
    const struct canvas *canvas = pen->canvas;
    enum theme theme = (enum theme)scene->settings.theme;
    enum role left =
        pen->x > 0 && pen_room(pen) ? canvas->cells[pen->y * canvas->width + pen->x - 1].role : ROLE_TEXT;
    short background = theme_style(theme, canvas->colours, role).background;

    return background >= 0 && background != theme_style(theme, canvas->colours, left).background;
}

static void paint_block(const struct flame_layout *layout, struct scene *scene,
                        const struct flame_block *block, bool selected, struct pen pen)
{
    const struct branch *branch = calltree_at(layout->tree, block->spot.branch);
    enum role own_role = block_role(layout, scene, block->spot), role = selected ? ROLE_SELECTED : own_role;
    const char *name = branch->node == NONE ? (layout->tree->inverted ? "all, bottom-up" : "all")
                                            : result_label(scene->result, branch->node);
    uint32_t parent = branch->node == NONE ? NONE : calltree_at(layout->tree, branch->parent)->node;
    const char *above = parent == NONE ? "" : result_label(scene->result, parent);
    enum verdict verdict = change_of(layout, scene, block->spot).verdict;
    struct short_text value = block_value(layout, scene, block->spot);
    /* The ASCII stand-ins for an edge and an ellipsis are as heavy as letters, so colour replaces them. */
    bool is_bare =
        pen.canvas->ascii &&
        theme_style((enum theme)scene->settings.theme, pen.canvas->colours, own_role).background >= 0;
    const char *ellipsis = is_bare ? "" : "…";
    bool has_value = true;
    char *label;

    if (block->spot.is_group)
        label = block->width > 10 ? xformat("%u more", branch->child_count - block->spot.skipped)
                                  : xstrdup(ellipsis);
    else if (scene->full_names)
        label = xstrdup(name);
    else
        has_value = fit_label(name, above, block->width - 1 - verdict_is_change(verdict), ellipsis, &label);
    pen.x += block->x;
    pen.end = MIN(pen.end, pen.x + block->width);
    if (block->width > 1 || !block->spot.is_group)
        pen_text(&pen, role, selected ? "›" : is_bare && stands_apart(scene, &pen, role) ? " " : "▏");
    pen_text(&pen, role, verdict_is_change(verdict) ? change_mark(verdict) : "");
    pen_text(&pen, role, label);
    if (has_value && pen_room(&pen) >= canvas_measure(value.text) + 3) {
        pen_trailer(&pen, role, " ");
        pen_trailer(&pen, role, value.text);
    }
    pen_repeat(&pen, role, " ", pen_room(&pen));
    free(label);
}

void flame_paint(struct flame_layout *layout, struct scene *scene, struct spot cursor, uint32_t top,
                 struct area area)
{
    for (int row = 0; row < area.height; row++) {
        struct block_range range = flame_layout_level(layout, top + (uint32_t)row);

        for (const struct flame_block *block = layout->blocks.items + range.first;
             block < layout->blocks.items + range.end; block++)
            if (block->width > 0)
                paint_block(layout, scene, block, spot_equal(block->spot, cursor), area_pen(area, row));
    }
}
