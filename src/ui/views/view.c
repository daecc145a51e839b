#include "ui/views/view.h"

#include "query/range.h"

void view_select_node(const struct scene *scene, uint32_t node, struct view_selection *selection)
{
    const struct result *result = scene->result;
    const struct node *details = &result->nodes.items[node];

    selection->node = node;
    selection->label = result_label(result, node);
    selection->function = result_function(result, node);
    selection->file = result_name(result, details->file);
    selection->line = details->line ? details->line : details->start_line;
}

bool view_find_row(struct view *view, const struct scene *scene, int step)
{
    size_t count = view->list.count;

    for (size_t tried = 0; view->ops->row_text && tried < count; tried++) {
        size_t distance = tried + (step != 0);
        size_t row = (view->list.cursor + (step < 0 ? count - distance : distance)) % count;

        if (search_matches(&scene->search, view->ops->row_text(view, scene, row))) {
            list_reset(&view->list, count, row);
            view->list.top = view->list.cursorless ? row : view->list.top;
            return true;
        }
    }
    return false;
}

void view_next_label(struct scene *scene)
{
    string_list keys = stats_list_keys(scene->session->profile);
    const char *by = scene->settings.by;
    size_t next = 0;

    while (*by && next < keys.count && stats_order_keys(keys.items[next], by) <= 0)
        next++;
    scene->wanted_command = xformat("by=%s", next < keys.count ? keys.items[next] : "");
    string_list_free(&keys);
}

void view_show_meanwhile(struct scene *scene, const struct timed_event *event)
{
    struct interval range;
    struct error err;

    if (!stats_find_range(&scene->stats, event, &range, &err)) {
        scene_say(scene, ROLE_WARM, "%s", err.message);
        return;
    }
    scene->wanted_command = xformat("during %s", range_spell(range).text);
    scene->wanted_view = timeline_running_type(scene->session->profile) ? VIEW_TOP : VIEW_STATS;
}

void view_draw_match_count(struct pen *pen, const struct scene *scene)
{
    char text[64];

    snprintf(text, sizeof text, " [ match %zu of %zu ] ", scene->match + 1, scene->matches.count);
    if (scene->matches.count > 1)
        pen_trailer(pen, ROLE_ACCENT, text);
}

void view_draw_more(struct pen *pen, const struct scene *scene, size_t count, const char *remark,
                    bool selected)
{

    pen_text(pen, ROLE_TEXT, "  ");
    pen_format(pen, selected && scene->view_has_focus ? ROLE_SELECTED : ROLE_ACCENT, "%zu more", count);
    pen_format(pen, ROLE_DIM, "%s (Enter shows them)", remark);
}

void view_draw_notice(struct area area, const char *text)
{
    area_take_right(&area, 2);
    area_paragraph(area_take_right(&area, area.width - 2), area.height > 4, ROLE_TEXT, text);
}

const char *view_subject(const struct scene *scene)
{
    static const char *const subjects[] = {"function", "function", "file", "line", "address", "package"};

    return subjects[scene->settings.query.granularity];
}
