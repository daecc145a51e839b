#include "ui/widgets/compare_banner.h"

#include "report/benchmarks.h"
#include "ui/widgets/change_columns.h"
#include "ui/widgets/label.h"

static void draw_sides(struct pen pen, const struct scene *scene)
{
    int half = pen_room(&pen) / 2;

    for (int step = 0; step < SIDE_COUNT; step++) {
        enum side side = step ? SIDE_NEW : SIDE_BASE;
        char *files = changes_describe_files(scene->result, side),
             *size = changes_describe_size(scene->result, &scene->format, side);

        pen_text(&pen, ROLE_DIM, step ? " │ new " : " base ");

        char *fitted =
            label_fit_path(files, MAX((step ? pen_room(&pen) : half - 5) - canvas_measure(size) - 1, 8));

        pen_text(&pen, ROLE_STRONG, fitted);
        pen_format(&pen, ROLE_TEXT, " %s", size);
        free(fitted);
        free(files);
        free(size);
    }
}

static void draw_outcome(struct pen *pen, const struct scene *scene)
{
    const struct result *result = scene->result;
    char *total = changes_describe_total(result);
    char *causes = scene->causes.result ? changes_describe_causes(&scene->causes) : xstrdup("stopped");
    struct change change = result->comparison->total;
    const struct scaling *scaling = &result->comparison->scaling;
    /* The rows then add up to something else. A total per second says so itself. */
    bool only_rows_scaled = scaling->scale != SCALE_RAW && !scaling->per_second;

    pen_format(pen, ROLE_DIM, " %s ", profile_type_name(result->profile, result->type));
    pen_format(pen, verdict_is_change(change.verdict) ? change_role(change) : ROLE_TEXT, "%stotal %s",
               only_rows_scaled ? "raw " : "", total);
    pen_text(pen, ROLE_DIM, " · ");
    pen_clipped(pen, ROLE_TEXT, causes);
    if (scene->causes.list.count && pen_room(pen) >= 3)
        pen_text(pen, ROLE_ACCENT, pen_room(pen) >= 13 ? ": W shows why" : ": W");
    free(total);
    free(causes);
}

static void draw_benchmarks(struct area *area, const struct scene *scene, size_t room)
{
    string_list lines = benchmarks_describe(scene->result);

    for (size_t i = 0; i < MIN(lines.count, room); i++) {
        struct pen pen = area_pen(area_take_top(area, 1), 0);

        pen_text(&pen, ROLE_TEXT, " ");
        if (i > 0 && i + 1 == room && lines.count > room)
            pen_format(&pen, ROLE_DIM, "and %zu more benchmarks; \"why >FILE\" lists all", lines.count - i);
        else
            pen_clipped(&pen, ROLE_TEXT, lines.items[i]);
    }
    string_list_free(&lines);
}

void compare_banner_draw(struct area *area, const struct scene *scene, enum banner_detail detail)
{
    int rows = area->height;

    draw_sides(area_pen(area_take_top(area, rows >= 9), 0), scene);
    if (detail == BANNER_SIDES)
        return;

    bool in_full = detail == BANNER_IN_FULL;
    char *scale = changes_describe_scale(scene->result), *lengths = changes_describe_lengths(scene->result);
    const char *title = scene->result->comparison->scaling.scale == SCALE_RAW ? "scale" : "rows scaled:";
    const char *caveat = changes_caveat(scene->result);
    struct pen pen = area_pen(area_take_top(area, rows >= 12), 0);

    draw_outcome(&pen, scene);
    if (canvas_measure(title) + canvas_measure(scale) + 4 <= pen_room(&pen)) {
        pen_format(&pen, ROLE_DIM, " · %s %s", title, scale);
    } else if (in_full) {
        pen = area_pen(area_take_top(area, rows >= 16), 0);
        pen_format(&pen, ROLE_DIM, " %s %s", title, scale);
    }
    if (*lengths) {
        pen = area_pen(area_take_top(area, rows >= 12), 0);
        pen_format(&pen, ROLE_WARM, " %s", lengths);
    }
    if (caveat && in_full) {
        pen = area_pen(area_take_top(area, rows >= 14), 0);
        pen_format(&pen, ROLE_WARM, " %s", caveat);
    }
    if (in_full && rows >= 16)
        draw_benchmarks(area, scene, (size_t)rows / 6);
    free(lengths);
    free(scale);
}
