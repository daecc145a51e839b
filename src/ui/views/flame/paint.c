#include "ui/views/flame/paint.h"

#include <math.h>

#include "symbol/names.h"
#include "ui/widgets/change_columns.h"
#include "ui/widgets/label.h"

static enum role package_role(const struct result *result, uint32_t node)
{
    return (enum role)(ROLE_BLOCK_PACKAGE +
                       node_package_hash(result, node) % (ROLE_COUNT - ROLE_BLOCK_PACKAGE));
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

/* In a narrow block the start of the method's name says more than the end of anything. */
static char *block_label(const char *name, int width)
{
    if (width < 3) /* a letter or two say nothing */
        return xstrdup("");

    char *text = name_shorten(name, SHORTEN_SCOPES);

    if (canvas_measure(text) <= width || name_is_route(name)) {
        free(text);
        return label_fit(name, width);
    }

    const char *start = text, *end = text + strcspn(text, "[<{ ");

    for (const char *at = text; at + 1 < end; at++)
        if ((*at == '.' || *at == ':') && at[1] != '(' && !text_starts_with(at + 1, "func") &&
            !strchr("0123456789:", at[1]))
            start = at + 1;

    bool fits = canvas_measure(start) <= width;
    char *label = xformat("%.*s%s", (int)canvas_head(start, fits || width < 4 ? width : width - 1), start,
                          fits || width < 4 ? "" : "…");

    free(text);
    return label;
}

static void paint_block(const struct flame_layout *layout, struct scene *scene,
                        const struct flame_block *block, bool selected, struct pen pen)
{
    const struct branch *branch = calltree_at(layout->tree, block->spot.branch);
    enum role role = selected ? ROLE_SELECTED : block_role(layout, scene, block->spot);
    const char *name = branch->node == NONE ? (layout->tree->inverted ? "all, bottom-up" : "all")
                                            : result_label(scene->result, branch->node);
    enum verdict verdict = change_of(layout, scene, block->spot).verdict;
    char *label = block->spot.is_group ? xformat(block->width > 10 ? "%u more" : "…",
                                                 branch->child_count - block->spot.skipped)
                  : scene->full_names ? xstrdup(name)
                                      : block_label(name, block->width - 1 - verdict_is_change(verdict));
    struct short_text value = block_value(layout, scene, block->spot);

    pen.x += block->x;
    pen.end = MIN(pen.end, pen.x + block->width);
    /* The edge keeps neighbours apart where there is no colour. */
    if (block->width > 1 || !block->spot.is_group)
        pen_text(&pen, role, selected ? "›" : "▏");
    pen_text(&pen, role, verdict_is_change(verdict) ? change_mark(verdict) : "");
    pen_text(&pen, role, label);
    if (pen_room(&pen) >= canvas_measure(value.text) + 3) {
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
