#include "ui/side_pane.h"

#include "base/path.h"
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
    for (int64_t reach = 1; reach < (int64_t)room && lines.count < room; reach++) {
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

/* Returns the rows that it used. */
static int draw_lines(struct scene *scene, const struct routine *routine, const struct source_file *file,
                      struct area area)
{
    const struct result *result = scene->code.lines;
    excerpt lines = choose_lines(&scene->code, routine, file, (size_t)area.height);
    int64_t most = 0;

    for (size_t i = 0; i < routine->count; i++)
        most = MAX(most, pair_size(result->costs[routine->nodes[i]].cum));
    for (size_t i = 0; i < lines.count; i++) {
        const struct excerpt_line *line = &lines.items[i];
        bool after_gap = i > 0 && line[-1].number + 1 < line->number;
        struct pen pen = area_pen(area, (int)i);
        char *text =
            text_expand_tabs(source_line(file, line->number) ? source_line(file, line->number) : "", 2);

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

    int used = (int)lines.count;

    array_free(&lines);
    return used;
}

static void draw_routine(struct scene *scene, const struct routine *routine, const struct source_file *file,
                         struct area *area)
{
    struct pen title = area_pen(area_take_top(area, 1), 0);
    char *misfit = code_misfit(&scene->code, routine, file);

    columns_value_title(&title, scene, scene_compares(scene) ? "change" : "cum", false);
    pen_trailer(&title, ROLE_WARM, misfit ? " may not fit " : "");

    char *path = label_fit_path(routine->file, pen_room(&title) - 2);

    pen_format(&title, ROLE_ACCENT, "  %s", path);
    area_take_top(area, draw_lines(scene, routine, file, *area) + 1);
    free(path);
    free(misfit);
}

static bool has_place(const struct result *lines, const struct neighbour *neighbour)
{
    return neighbour->node != NONE && lines->nodes.items[neighbour->node].line > 0;
}

/* NULL also if the file seems to be of another version: a lone line has no room for a warning. */
static const char *calling_line(struct scene *scene, const char *caller, const char *path, int32_t line)
{
    const struct routine *routine = code_routine(&scene->code, caller, caller);
    const struct source_file *file = code_file(&scene->code, path, scene_source_path(scene, SIDE_NEW));
    char *misfit =
        file && routine && text_equal(routine->file, path) ? code_misfit(&scene->code, routine, file) : NULL;
    const char *text = file && !misfit ? source_line(file, line) : NULL;

    free(misfit);
    return text;
}

static void draw_place(struct pen pen, struct scene *scene, const struct neighbour *neighbour)
{
    const struct result *lines = scene->code.lines;
    const struct node *node = &lines->nodes.items[neighbour->node];
    const char *path = result_name(lines, node->file);
    const char *text = calling_line(scene, result_name(lines, neighbour->name), path, node->line);
    char *place = *path ? xformat("%s:%d", path_base(path), node->line) : xformat("line %d", node->line);

    pen_clipped(&pen, ROLE_DIM, place);
    if (text) {
        char *expanded = text_expand_tabs(text + strspn(text, " \t"), 1);

        pen_text(&pen, ROLE_DIM, "  ");
        pen_clipped(&pen, ROLE_DIM, expanded);
        free(expanded);
    }
    free(place);
}

static void draw_neighbour(struct scene *scene, const struct neighbour *neighbour, struct amount whole,
                           struct area *area)
{
    const struct result *lines = scene->code.lines;
    struct pen pen = area_pen(area_take_top(area, 1), 0);

    if (scene_compares(scene))
        change_draw_delta(&pen, scene,
                          comparison_change(lines->comparison, neighbour->amount.value, VERDICT_UNTESTED));
    else
        columns_share(&pen, scene, result_net(lines, neighbour->amount.value), result_net(lines, whole.value),
                      false);
    pen_text(&pen, ROLE_TEXT, " ");

    int indent = pen.x;
    char *name = label_fit_short(
        neighbour->name == EMPTY_STRING ? "<unknown>" : result_name(lines, neighbour->name), pen_room(&pen));

    pen_text(&pen, ROLE_TEXT, name);
    free(name);
    if (has_place(lines, neighbour)) {
        pen = area_pen(area_take_top(area, 1), 0);
        pen.x = indent;
        draw_place(pen, scene, neighbour);
    }
}

/* Every move of the cursor sends the pane again, so each list is short and plain. Returns the rows that are
 * left. */
static int draw_neighbours(struct scene *scene, const struct neighbours *neighbours, bool only_own_callers,
                           struct area area)
{
    static const struct {
        const char *title;
        size_t most;
    } lists[NEIGHBOUR_KINDS] = {[OWN_CALLER] = {"Reached from my code", 6},
                                [FOREIGN_CALLER] = {"Called, with none of my code above, by", 3},
                                [DIRECT_CALLEE] = {"Calls", 5},
                                [INNERMOST] = {"Not my code. Enter shows all; it goes to", 12}};
    size_t shown[NEIGHBOUR_KINDS] = {0};
    int top = area.y;

    array_each (neighbour, &neighbours->list) {
        bool is_first = !shown[neighbour->kind], needs_gap = is_first && area.y > top;

        if (shown[neighbour->kind] == lists[neighbour->kind].most ||
            (only_own_callers && neighbour->kind != OWN_CALLER))
            continue;
        if (area.height < needs_gap + is_first + 1 + has_place(scene->code.lines, neighbour))
            break;
        area_take_top(&area, needs_gap);
        if (is_first) {
            struct pen title = area_pen(area_take_top(&area, 1), 0);

            pen_text(&title, ROLE_TEXT, " ");
            pen_clipped(&title, ROLE_ACCENT, lists[neighbour->kind].title);
        }
        shown[neighbour->kind]++;
        draw_neighbour(scene, neighbour, neighbours->whole, &area);
    }
    if (!neighbours->list.count && !only_own_callers)
        view_draw_notice(area, "Nothing calls this, and it calls nothing.");
    return area.height;
}

/* NULL unless the routine is the user's, and its file is found. */
static const struct source_file *own_source(struct scene *scene, const struct routine *routine)
{
    return routine && code_is_own(&scene->code, routine)
               ? code_file(&scene->code, routine->file, scene_source_path(scene, SIDE_NEW))
               : NULL;
}

/* In the lower half, so that it stays as it is while the cursor goes over functions of one caller. */
static void draw_main_caller(struct scene *scene, const struct neighbours *neighbours, struct area area)
{
    if (!neighbours->list.count || neighbours->list.items[0].kind != OWN_CALLER)
        return;

    const char *name = result_name(scene->code.lines, neighbours->list.items[0].name);
    const struct routine *routine = code_routine(&scene->code, name, name);
    const struct source_file *file = own_source(scene, routine);
    struct area lower = area_take_bottom(&area, area.height / 2);

    if (file)
        draw_routine(scene, routine, file, &lower);
}

static bool draw_subject(struct scene *scene, const char *function, const char *label, struct area area)
{
    const struct routine *routine = code_routine(&scene->code, function, label);
    const struct source_file *file = own_source(scene, routine);
    const char *name = routine && *routine->function ? routine->function : label;
    int height = area.height;

    if (file) {
        draw_routine(scene, routine, file, &area);
    } else if (routine && !text_equal(name, function)) { /* it stands for a whole file or package */
        struct pen title = area_pen(area_take_top(&area, 2), 0);

        pen_text(&title, ROLE_DIM, " The heaviest: ");
        label_draw(&title, scene, name, false);
    }
    if (!file && routine && *routine->file && code_is_own(&scene->code, routine)) {
        struct pen remark = area_pen(area_take_bottom(&area, 1), 0);

        pen_format(&remark, ROLE_DIM, " %s not found; Source says more", path_base(routine->file));
    }
    if (file && area.height < height / 2)
        return true;

    const struct neighbours *neighbours = code_neighbours(&scene->code, name, &scene->session->progress);

    if (neighbours && draw_neighbours(scene, neighbours, file != NULL, area) > area.height / 2 && !file)
        draw_main_caller(scene, neighbours, area);
    return neighbours != NULL;
}

bool side_pane_draw(struct scene *scene, const struct view_selection *selection, struct area area)
{
    /* A row such as "12 more" leaves the pane as it was. */
    const char *label = selection->label ? selection->label : scene->selected_label;
    const char *function = selection->label ? selection->function : scene->selected_function;
    struct error ignored;

    for (int row = 0; row < area.height; row++) {
        struct pen pen = area_pen(area, row);

        pen_text(&pen, ROLE_DIM, " │");
    }
    area = area_take_right(&area, area.width - 2);
    if (!*label || (code_prepare(&scene->code, &scene->session->cache, &scene->settings.query, &ignored) &&
                    draw_subject(scene, function ? function : "", label, area)))
        return true;
    view_draw_notice(area, "Stopped, so the side pane is off. In the view, p turns it on.");
    return false;
}
