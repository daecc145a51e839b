#include "ui/widgets/compare_banner.h"

#include "report/benchmarks.h"
#include "ui/widgets/change_columns.h"
#include "ui/widgets/hints.h"
#include "ui/widgets/label.h"

/* Returns the pen, at the end of the text. */
static struct pen draw_sides(struct pen pen, const struct scene *scene)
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
    return pen;
}

static void draw_total(struct pen *pen, const struct result *result)
{
    char *total = changes_describe_total(result);
    struct change change = result->comparison->total;
    const struct scaling *scaling = &result->comparison->scaling;
    /* The rows then add up to something else. A total per second says so itself. */
    bool only_rows_scaled = scaling->scale != SCALE_RAW && !scaling->per_second;

    pen_format(pen, ROLE_DIM, " %s ", profile_type_name(result->profile, result->type));
    pen_format(pen, verdict_is_change(change.verdict) ? change_role(change) : ROLE_TEXT, "%stotal %s",
               only_rows_scaled ? "raw " : "", total);
    free(total);
}

/* What follows the total, in the order in which they get room. */
enum { REMARK_CAUSES, REMARK_LENGTHS, REMARK_CAVEAT, REMARK_SCALE, REMARKS };

struct remark {
    char *full, *brief; /* "" for nothing to say */
    enum role role;
};

static void gather_remarks(struct remark remarks[REMARKS], const struct scene *scene)
{
    const struct scaling *scaling = &scene->result->comparison->scaling;
    const char *caveat = changes_caveat(scene->result);
    size_t count = scene->causes.list.count;
    bool is_raw = scaling->scale == SCALE_RAW;
    char *causes = scene->causes.result ? changes_describe_causes(&scene->causes) : xstrdup("stopped"),
         *scale = changes_describe_scale(scene->result);

    remarks[REMARK_CAUSES] = (struct remark){
        causes, count ? xformat("%zu cause%s", count, text_plural(count)) : xstrdup(causes), ROLE_TEXT};
    remarks[REMARK_LENGTHS] =
        (struct remark){changes_describe_lengths(scene->result),
                        xstrdup(scaling->lengths.differ ? "unequal lengths" : ""), ROLE_WARM};
    remarks[REMARK_CAVEAT] =
        (struct remark){xstrdup(caveat ? caveat : ""),
                        xstrdup(!caveat                                 ? ""
                                : scaling->runs.counting == COUNTS_NONE ? "no sample counts"
                                                                        : "too few runs"),
                        ROLE_WARM};
    remarks[REMARK_SCALE] =
        (struct remark){xformat("%s %s", is_raw ? "scale" : "rows scaled:", scale),
                        is_raw ? xstrdup("") : xformat("rows x%.3g", scaling->factor), ROLE_DIM};
    free(scale);
}

static int measure_remark(const char *text)
{
    return *text ? canvas_measure(" · ") + canvas_measure(text) : 0;
}

/* All are brief before any is in full. Only the scale may be left to Why: a caveat takes a line if it must.
 */
static void draw_remarks(struct area *area, struct pen pen, const struct scene *scene,
                         const struct remark remarks[REMARKS])
{
    const char *texts[REMARKS];
    int room = pen_room(&pen), hint = measure_remark(hint_why(scene));
    bool has_hint = false;

    for (int i = 0; i < REMARKS; i++) {
        if (i == REMARK_SCALE && hint <= room) {
            has_hint = true;
            room -= hint;
        }
        texts[i] = i == REMARK_CAUSES || measure_remark(remarks[i].brief) <= room ? remarks[i].brief : "";
        room -= measure_remark(texts[i]);
    }
    for (int i = 0; i < REMARKS; i++) {
        int more = measure_remark(remarks[i].full) - measure_remark(texts[i]);

        if (more <= room) {
            texts[i] = remarks[i].full;
            room -= more;
        }
        pen_text(&pen, ROLE_DIM, *texts[i] ? " · " : "");
        pen_clipped(&pen, remarks[i].role, texts[i]);
        if (!*texts[i] && *remarks[i].brief && i != REMARK_SCALE) {
            struct pen below = area_pen(area_take_top(area, area->height >= 10), 0);

            pen_text(&below, ROLE_TEXT, " ");
            pen_clipped(&below, remarks[i].role, remarks[i].full);
        }
    }
    if (has_hint) {
        pen_text(&pen, ROLE_DIM, " · ");
        pen_text(&pen, ROLE_ACCENT, hint_why(scene));
    }
}

static void draw_remarks_in_full(struct area *area, struct pen pen, const struct remark remarks[REMARKS],
                                 int rows)
{
    for (int i = 0; i < REMARKS; i++) {
        if (!*remarks[i].full)
            continue;
        if (i == REMARK_CAUSES || measure_remark(remarks[i].full) <= pen_room(&pen)) {
            pen_text(&pen, ROLE_DIM, " · ");
        } else {
            pen = area_pen(area_take_top(area, rows >= 12 + i), 0);
            pen_text(&pen, ROLE_TEXT, " ");
        }
        pen_clipped(&pen, remarks[i].role, remarks[i].full);
    }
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
    struct pen sides = draw_sides(area_pen(area_take_top(area, rows >= 9), 0), scene);

    if (detail == BANNER_SIDES)
        return;

    struct pen pen = area_pen(area_take_top(area, rows >= 12), 0);
    struct remark remarks[REMARKS], *caveat = &remarks[REMARK_CAVEAT];

    gather_remarks(remarks, scene);
    draw_total(&pen, scene->result);
    if (detail == BANNER_IN_FULL) {
        draw_remarks_in_full(area, pen, remarks, rows);
    } else {
        const char *text = measure_remark(caveat->full) <= pen_room(&sides) ? caveat->full : caveat->brief;

        /* Few runs make a short first line. */
        if (*text && measure_remark(text) <= pen_room(&sides)) {
            pen_text(&sides, ROLE_DIM, " · ");
            pen_text(&sides, caveat->role, text);
            *caveat->full = *caveat->brief = '\0';
        }
        draw_remarks(area, pen, scene, remarks);
    }
    if (detail != BANNER_OUTCOME && rows >= 16)
        draw_benchmarks(area, scene, (size_t)rows / 6);
    for (int i = 0; i < REMARKS; i++) {
        free(remarks[i].full);
        free(remarks[i].brief);
    }
}
