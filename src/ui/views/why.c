/* Why: the causes of a change, each with its line and its path. */
#include "report/why.h"

#include "ui/views/view.h"
#include "ui/widgets/change_columns.h"
#include "ui/widgets/label.h"

enum why_part { PART_NAME, PART_PARTNER, PART_COLLECTOR, PART_ROSE, PART_FELL, PART_LINE, PART_PATH };

struct why_row {
    const struct cause *cause;
    enum why_part part;
};

struct why {
    ARRAY(struct why_row) rows;
};

static bool has_part(const struct causes *causes, const struct cause *cause, enum why_part part)
{
    switch (part) {
    case PART_PARTNER:
        return causes->has_partner;
    case PART_COLLECTOR:
        return cause->collector != 0;
    case PART_ROSE:
        return cause->beneath.count && cause->beneath.items[0].delta > 0;
    case PART_FELL:
        return cause->beneath.count && array_last(&cause->beneath).delta < 0;
    case PART_LINE:
        return cause->line != NONE;
    default:
        return true;
    }
}

static bool bind_why(struct view *view, struct scene *scene, struct error *err)
{
    struct why *why = view->state;
    size_t cursor = 0;

    if (!scene_need_causes(scene, err))
        return false;
    why->rows.count = 0;
    array_each (cause, &scene->causes.list) {
        if (text_equal(result_label(scene->causes.result, cause->node), scene->selected_function))
            cursor = why->rows.count;
        for (enum why_part part = PART_NAME; part <= PART_PATH; part++)
            if (has_part(&scene->causes, cause, part))
                array_push(&why->rows, (struct why_row){cause, part});
    }
    list_reset(&view->list, why->rows.count, cursor);
    return true;
}

/* The callers nearest the cause are the ones to keep. */
static void draw_path(struct pen *pen, const struct causes *causes, const struct cause *cause, enum role role)
{
    char *text = xstrdup("");

    for (size_t i = cause->path.count - 1; i-- > 0;) {
        char *name =
            label_fit_short(result_label(causes->result, cause->path.items[i]), MIN(pen_room(pen) - 4, 36));
        char *longer = xformat("%s%s%s", name, *text ? " › " : "", text);
        bool fits = canvas_measure(longer) + (i ? 4 : 0) <= pen_room(pen);

        free(name);
        free(fits ? text : longer);
        if (!fits) {
            pen_text(pen, role, "… › ");
            break;
        }
        text = longer;
    }
    pen_text(pen, role, cause->path.count > 1 ? text : "(it is a root)");
    free(text);
}

static void draw_line(struct pen *pen, struct scene *scene, const struct cause *cause, enum role role)
{
    const struct result *lines = scene->causes.lines;
    const struct node *node = &lines->nodes.items[cause->line];
    const struct source_file *file =
        lines->costs[cause->line].cum.of[SIDE_NEW]
            ? code_file(&scene->code, result_name(lines, node->file), scene_source_path(scene, SIDE_NEW))
            : NULL;
    char *described = why_describe_line(&scene->causes, cause, &scene->format);
    char *fitted = label_fit_path(described, file ? MIN(pen_room(pen), 32) : pen_room(pen));

    pen_text(pen, role, fitted);
    if (file && source_line(file, node->line)) {
        pen_text(pen, ROLE_TEXT, "  ");
        pen_clipped(pen, ROLE_TEXT,
                    source_line(file, node->line) + strspn(source_line(file, node->line), " \t"));
    }
    free(fitted);
    free(described);
}

/* The largest first, and as many as fit. */
static void draw_beneath(struct pen *pen, const struct scene *scene, const struct cause *cause, bool rose,
                         enum role role)
{
    for (size_t i = 0; i < cause->beneath.count && (!i || pen_room(pen) >= 28); i++) {
        struct callee_change callee = cause->beneath.items[rose ? i : cause->beneath.count - 1 - i];
        struct short_text delta = numbers_delta(&scene->format, callee.delta);

        if ((callee.delta > 0) != rose)
            break;
        pen_text(pen, ROLE_DIM, i ? ", " : "");

        char *name = label_fit_short(why_name_callee(&scene->causes, cause, callee.node),
                                     MIN(pen_room(pen) - (int)strlen(delta.text) - 1, 36));

        pen_format(pen, role, "%s %s", name, delta.text);
        free(name);
    }
}

static void draw_detail(struct pen *pen, struct scene *scene, struct why_row row, bool selected)
{
    static const char *const titles[] = {"", "├ with", "├ with", "├ rose", "├ fell", "├ line", "└ from"};
    enum role role = selected ? label_role(scene, "", true) : ROLE_DIM;

    pen_format(pen, ROLE_DIM, "     %s  ", titles[row.part]);
    if (row.part == PART_PATH) {
        draw_path(pen, &scene->causes, row.cause, role);
    } else if (row.part == PART_LINE) {
        draw_line(pen, scene, row.cause, role);
    } else if (row.part == PART_ROSE || row.part == PART_FELL) {
        draw_beneath(pen, scene, row.cause, row.part == PART_ROSE, selected ? role : ROLE_TEXT);
    } else {
        char *text = row.part == PART_PARTNER ? why_describe_partner(&scene->causes, row.cause)
                                              : why_describe_collector(row.cause, &scene->format);

        pen_clipped(pen, selected ? role : ROLE_TEXT, text);
        free(text);
    }
}

/* Below the causes, since a rename is none. */
static void draw_renames(struct area *area, const struct causes *causes)
{
    struct area rows = area_take_bottom(area, (int)MIN(causes->renames.count, (size_t)area->height / 4));

    for (int i = 0; i < rows.height; i++) {
        struct pen pen = area_pen(rows, i);

        pen_text(&pen, ROLE_DIM, " renamed  ");

        char *from = label_fit_short(result_label(causes->result, causes->renames.items[i].from),
                                     (pen_room(&pen) - 4) / 2);
        char *to = label_fit_short(result_label(causes->result, causes->renames.items[i].to),
                                   (pen_room(&pen) - 4) / 2);

        pen_text(&pen, ROLE_TEXT, from);
        pen_text(&pen, ROLE_DIM, " to ");
        pen_text(&pen, ROLE_TEXT, to);
        free(from);
        free(to);
    }
}

static void draw_why(struct view *view, struct scene *scene, struct area area)
{
    const struct why *why = view->state;
    int bar_width = columns_bar_width(area.width) * 2 / 3;

    draw_renames(&area, &scene->causes);
    if (!why->rows.count) {
        view_draw_notice(
            area, "No function changed by more than noise can explain.\nPress 1 for all functions. More runs "
                  "a side find smaller changes, and scale=raw shows a change that hit everything alike.");
        return;
    }

    struct pen titles = area_pen(area_take_top(&area, area.height > 1), 0);

    titles.x++;
    change_titles(&titles, scene, ORDER_CHANGE, bar_width);
    pen_text(&titles, ROLE_DIM, " cause");
    for (size_t end = list_layout(&view->list, area), index = view->list.top; index < end; index++) {
        struct why_row row = why->rows.items[index];
        struct pen pen = list_pen(&view->list, index);
        const char *name = result_label(scene->causes.result, row.cause->node);

        if (row.part != PART_NAME) {
            draw_detail(&pen, scene, row, index == view->list.cursor);
            continue;
        }
        change_draw(&pen, scene, row.cause->change, scene->causes.list.items[0].change.delta, bar_width);
        pen_text(&pen, ROLE_TEXT, " ");
        label_draw_as(&pen, scene, name,
                      index == view->list.cursor ? label_role(scene, name, true) : ROLE_STRONG);
    }
}

static void select_why(const struct view *view, const struct scene *scene, struct view_selection *selection)
{
    const struct why *why = view->state;

    if (!why->rows.count)
        return;

    const struct cause *cause = why->rows.items[view->list.cursor].cause;

    selection->label = result_label(scene->causes.result, cause->node);
    selection->function = result_function(scene->causes.result, cause->node);
    if (cause->line != NONE) {
        selection->file =
            result_name(scene->causes.lines, scene->causes.lines->nodes.items[cause->line].file);
        selection->line = scene->causes.lines->nodes.items[cause->line].line;
    }
}

static bool act_why(struct view *view, struct scene *scene, enum action action)
{
    const struct why *why = view->state;

    if (action != ACTION_ENTER || !why->rows.count)
        return false;

    struct why_row row = why->rows.items[view->list.cursor];

    scene->wanted_view = row.part == PART_PATH || row.cause->line == NONE ? VIEW_TREE : VIEW_SOURCE;
    return true;
}

static const char *why_text(const struct view *view, const struct scene *scene, size_t index)
{
    struct why_row row = ((const struct why *)view->state)->rows.items[index];

    return row.part == PART_NAME ? result_label(scene->causes.result, row.cause->node) : NULL;
}

static void clear_why(struct view *view)
{
    array_free(&((struct why *)view->state)->rows);
}

const struct view_ops why_view = {
    .name = "Why",
    .hints = "Enter:go there,f:focus,i:ignore,=:scale,X:swap,t:type,e:edit",
    .state_size = sizeof(struct why),
    .has_side_pane = true,
    .key = 'W',
    .sides = SIDES_TWO,
    .banner = BANNER_IN_FULL,
    .bind = bind_why,
    .draw = draw_why,
    .act = act_why,
    .select = select_why,
    .row_text = why_text,
    .clear = clear_why,
};
