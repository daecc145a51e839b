#include "ui/widgets/columns.h"

#include <math.h>

#include "ui/widgets/change_columns.h"

#define PERCENT_WIDTH 7

struct short_text columns_text(const struct scene *scene, int64_t value)
{
    return numbers_value(&scene->format, value);
}

int columns_width(const struct scene *scene)
{
    const struct result *result = scene->result;
    bool compares = scene_compares(scene);
    int64_t largest = result->query.mean ? INT32_MAX
                      : compares         ? scene->format.total
                                         : MAX(llabs(result->total), pair_size(result->whole));
    /* The smallest has a "<" before it. */
    int widest = MAX(canvas_measure(columns_text(scene, largest).text),
                     canvas_measure(numbers_value(&scene->format, 1e-9L).text));

    if (text_equal(scene->format.to, "auto"))
        widest = (int)strlen("1000.0kB");
    return CLAMP(1 + compares + widest, 7 + compares, 16);
}

void columns_cell(struct pen *pen, const struct scene *scene, enum role role, const char *number)
{
    pen_text(pen, ROLE_TEXT, " ");
    pen_right(pen, role, number, columns_width(scene) - 1);
}

void columns_value(struct pen *pen, const struct scene *scene, int64_t value)
{
    columns_cell(pen, scene, value ? ROLE_TEXT : ROLE_DIM, columns_text(scene, value).text);
}

enum role columns_heat(int64_t value, int64_t whole)
{
    double share = whole ? fabs((double)value / (double)whole) : 0;

    return share >= 0.1 ? ROLE_HOT : share >= 0.02 ? ROLE_WARM : value ? ROLE_TEXT : ROLE_DIM;
}

void columns_share(struct pen *pen, const struct scene *scene, int64_t value, int64_t whole, bool heat)
{
    pen_right(pen,
              !value ? ROLE_DIM
              : heat ? columns_heat(value, whole)
                     : ROLE_TEXT,
              numbers_share(&scene->format, value, whole).text, PERCENT_WIDTH);
}

int columns_bar_width(int row_width)
{
    return row_width >= 130 ? 14 : row_width >= 95 ? 10 : row_width >= 76 ? 6 : 0;
}

void columns_bar(struct pen *pen, int64_t part, int64_t value, int64_t largest, int width)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    double scale = largest ? width / fabs((double)largest) : 0;
    int solid = (int)lround(fmin(fabs((double)part) * scale, width) * 8);
    int cells = (int)lround(fmin(fabs((double)value) * scale, width));
    int used = (solid + 7) / 8;

    if (!width)
        return;
    pen_text(pen, ROLE_TEXT, " ");
    pen_repeat(pen, ROLE_WARM, "█", solid / 8);
    pen_text(pen, ROLE_WARM, eighths[solid % 8]);
    pen_repeat(pen, ROLE_DIM, "▒", cells - used);
    pen_repeat(pen, ROLE_TEXT, " ", width - MAX(cells, used));
}

void columns_value_title(struct pen *pen, const struct scene *scene, const char *title, bool sorted)
{
    char text[32];

    snprintf(text, sizeof text, "%s%s", title, sorted ? "▾" : "");
    pen_right(pen, sorted ? ROLE_HEADING : ROLE_DIM, text, columns_width(scene));
}

void columns_percent_title(struct pen *pen, const char *title)
{
    pen_right(pen, ROLE_DIM, title, PERCENT_WIDTH);
}

/* Narrower rows keep only the first number. */
#define WIDE_ROW 48

void columns_amount(struct pen *pen, const struct scene *scene, struct figures figures)
{
    int64_t value = amount_shown(scene->result, figures.amount);
    bool wide = pen_room(pen) >= WIDE_ROW;

    if (scene_compares(scene)) {
        change_draw(pen, scene,
                    comparison_change(scene->result->comparison, figures.amount.value, figures.verdict), 0,
                    0);
        return;
    }
    columns_value(pen, scene, value);
    if (wide)
        columns_share(pen, scene, value, figures.whole, true);
    if (wide && figures.flat)
        columns_value(pen, scene, amount_shown(scene->result, *figures.flat));
    columns_bar(pen, figures.bar_is_solid ? value : 0, value,
                figures.largest ? figures.largest : figures.whole, figures.bar_width);
}

void columns_amount_titles(struct pen *pen, const struct scene *scene, const char *title, bool with_flat,
                           int bar_width)
{
    bool wide = pen_room(pen) >= WIDE_ROW;

    if (scene_compares(scene)) {
        change_titles(pen, scene, -1, 0);
        return;
    }
    columns_value_title(pen, scene, title, false);
    if (wide)
        columns_percent_title(pen, with_flat ? "cum%" : "share");
    if (wide && with_flat)
        columns_value_title(pen, scene, "flat", false);
    columns_bar(pen, 0, 0, 0, bar_width);
}

struct short_text columns_brief(const struct scene *scene, struct amount amount)
{
    if (scene_compares(scene))
        return numbers_delta(
            &scene->format,
            comparison_change(scene->result->comparison, amount.value, VERDICT_UNTESTED).delta);
    return columns_text(scene, amount_shown(scene->result, amount));
}

struct short_text columns_summary(const struct scene *scene, struct amount amount)
{
    int64_t value = amount_shown(scene->result, amount);
    struct short_text text, share = scene_compares(scene)
                                        ? changes_relative(comparison_change(scene->result->comparison,
                                                                             amount.value, VERDICT_UNTESTED))
                                        : numbers_share(&scene->format, value, scene->format.total);

    snprintf(text.text, sizeof text.text, "%.40s (%.20s)", columns_brief(scene, amount).text, share.text);
    return text;
}

void columns_line_cost(struct pen *pen, const struct scene *scene, int64_t value)
{
    if (value)
        columns_value(pen, scene, value);
    else
        pen_repeat(pen, ROLE_TEXT, " ", columns_width(scene));
}

void columns_heat_mark(struct pen *pen, int64_t value, int64_t most)
{
    static const char *const marks[] = {"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    double share = most ? (double)value / (double)most : 0;

    pen_text(pen, ROLE_TEXT, " ");
    pen_text(pen, share >= 0.5 ? ROLE_HOT : ROLE_WARM, value ? marks[CLAMP((int)(share * 8), 0, 7)] : " ");
}
