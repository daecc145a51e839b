#include "ui/side_pane.h"

#include "ui/widgets/change_columns.h"
#include "ui/widgets/label.h"

struct excerpt_line {
    int64_t number;
    uint32_t node; /* NONE for context */
};

typedef ARRAY(struct excerpt_line) excerpt;

static bool has_line(const excerpt *lines, int64_t number)
{
    array_each (line, lines)
        if (line->number == number)
            return true;
    return false;
}

static int compare_lines(const void *left, const void *right, void *context)
{
    return ORDER(((const struct excerpt_line *)left)->number, ((const struct excerpt_line *)right)->number);
}

/* The hottest lines, then ever more of what surrounds them within the function. */
static excerpt choose_lines(const struct code *code, const struct routine *routine,
                            const struct source_file *file, size_t room)
{
    const struct node *nodes = code->lines->nodes.items;
    index_list hottest = code_hottest(code, routine);
    int64_t first = routine->start_line ? routine->start_line : (int64_t)nodes[routine->nodes[0]].line - 3;
    int64_t last = (int64_t)nodes[routine->nodes[routine->count - 1]].line + 1;
    excerpt lines = {0};

    hottest.count = MIN(hottest.count, room);
    array_each (node, &hottest)
        array_push(&lines, (struct excerpt_line){nodes[*node].line, *node});
    for (int64_t reach = 1; file && reach < (int64_t)room && lines.count < room; reach++) {
        for (size_t i = 0; i < hottest.count * 2 && lines.count < room; i++) {
            int64_t number = nodes[hottest.items[i / 2]].line + (i % 2 ? reach : -reach);

            if (number >= first && number <= last && source_line(file, number) && !has_line(&lines, number))
                array_push(&lines, (struct excerpt_line){number, NONE});
        }
    }
    array_sort(&lines, compare_lines, NULL);
    array_free(&hottest);
    return lines;
}

static void draw_lines(struct scene *scene, const struct routine *routine, const struct source_file *file,
                       struct area area)
{
    const struct result *result = scene->code.lines;
    excerpt lines = choose_lines(&scene->code, routine, file, (size_t)area.height);
    int64_t most = 0;

    for (size_t i = 0; i < routine->count; i++)
        most = MAX(most, pair_size(result->costs[routine->nodes[i]].cum));
    for (size_t i = 0; i < lines.count; i++) {
        const struct excerpt_line *line = &lines.items[i];
        bool after_gap = file && i > 0 && line[-1].number + 1 < line->number;
        struct pen pen = area_pen(area, (int)i);
        char *text = text_expand_tabs(
            file && source_line(file, line->number) ? source_line(file, line->number) : "", 2);

        if (scene_compares(scene)) {
            change_draw_delta(&pen, scene,
                              line->node == NONE ? (struct change){0}
                                                 : comparison_of_node(result, line->node, SORT_CUM));
        } else {
            columns_line_cost(&pen, scene, line->node == NONE ? 0 : result_cum(result, line->node));
            columns_heat_mark(&pen, line->node == NONE ? 0 : pair_size(result->costs[line->node].cum), most);
        }
        pen_format(&pen, ROLE_DIM, "%4lld%s", (long long)line->number, after_gap ? "·" : " ");
        pen_clipped(&pen, line->node == NONE ? ROLE_DIM : ROLE_TEXT, text);
        free(text);
    }
    array_free(&lines);
}

static void draw_routine(struct scene *scene, const struct view_selection *selection, struct area area)
{
    const struct routine *routine =
        code_routine(&scene->code, selection->function ? selection->function : "", selection->label);
    struct pen title = area_pen(area_take_top(&area, 1), 0);

    if (!routine || !*routine->file) {
        pen_text(&title, ROLE_DIM, " The profile has no source lines for this");
        return;
    }

    const struct source_file *file =
        code_file(&scene->code, routine->file, scene_source_path(scene, SIDE_NEW));
    char *misfit = file ? code_misfit(&scene->code, routine, file) : NULL;

    columns_value_title(&title, scene, scene_compares(scene) ? "change" : "cum", false);
    pen_trailer(&title, ROLE_WARM, misfit ? " may not fit " : file ? "" : " not found ");

    char *path = label_fit_path(routine->file, pen_room(&title) - 2);

    pen_format(&title, ROLE_ACCENT, "  %s", path);
    draw_lines(scene, routine, file, area);
    free(path);
    free(misfit);
}

bool side_pane_draw(struct scene *scene, const struct view_selection *selection, struct area area)
{
    struct error ignored;
    bool ok = !selection->label ||
              code_prepare(&scene->code, &scene->session->cache, &scene->settings.query, &ignored);

    for (int row = 0; row < area.height; row++) {
        struct pen pen = area_pen(area, row);

        pen_text(&pen, ROLE_DIM, " │");
    }
    area = area_take_right(&area, area.width - 2);
    if (!ok)
        view_draw_notice(area, "Stopped, so the side pane is off. In the view, p turns it on.");
    else if (selection->label)
        draw_routine(scene, selection, area);
    return ok;
}
