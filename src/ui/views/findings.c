/* Findings: what deserves attention. Each is a block of lines, and Enter runs its command. */
#include "report/findings.h"

#include "ui/terminal/editor.h"
#include "ui/views/view.h"
#include "ui/widgets/label.h"

#define INDENT 11
/* Longer lines are hard to read. */
#define WIDEST 110

struct findings {
    index_list row_of_line; /* of the screen, as it was last drawn */
    char *chosen;           /* the headline under the cursor, which several of one function would not tell */
};

static const struct finding *finding_at(const struct scene *scene, size_t row)
{
    return row < scene->found.list.count ? &scene->found.list.items[row] : NULL;
}

static bool bind_findings(struct view *view, struct scene *scene, struct error *err)
{
    const struct findings *findings = view->state;
    size_t cursor = 0;

    if (!found_need(&scene->found, scene->session, err))
        return false;
    for (size_t row = 0; findings->chosen && row < scene->found.list.count; row++) {
        char *headline = findings_headline(finding_at(scene, row));

        cursor = text_equal(headline, findings->chosen) ? row : cursor;
        free(headline);
    }
    list_reset(&view->list, scene->found.list.count, cursor);
    return true;
}

/* Returns its lines. The summary goes below a name that leaves it no room. */
static int draw_headline(struct area text, struct scene *scene, const struct finding *finding, bool selected)
{
    struct pen pen = area_pen(text, 0);
    char *place = findings_place(finding), *short_name = label_fit_short(finding->name, text.width / 2);
    int beside = canvas_measure(finding->summary) + 1;
    bool fits = canvas_measure(short_name) + beside <= text.width;
    int room = text.width - (fits ? beside : 0);
    int lines = *finding->name ? 1 : 0;

    if (*place && canvas_measure(short_name) + canvas_measure(place) + 2 <= room) {
        room -= canvas_measure(place) + 2;
        pen_trailer(&pen, ROLE_DIM, place);
    }

    char *name = label_fit_short(finding->name, room);
    enum role role = label_role(scene, finding->name, selected);

    pen_text(&pen, role == ROLE_TEXT ? ROLE_STRONG : role, name);
    if (*name && fits)
        pen_format(&pen, ROLE_TEXT, " %s", finding->summary);
    else
        lines += area_paragraph(
            text, lines, *name ? ROLE_TEXT : label_role(scene, finding->summary, selected), finding->summary);
    free(name);
    free(short_name);
    free(place);
    return lines;
}

/* Returns its lines, with the gap after them. */
static int draw_block(struct area area, struct scene *scene, size_t row, bool selected)
{
    const struct finding *finding = finding_at(scene, row);
    struct pen pen = area_pen(area, 0);
    bool is_shown = text_equal(finding->type, profile_type_name(scene->result->profile, scene->result->type));
    char *detail = findings_detail(finding, is_shown);

    area.width = MAX(MIN(area.width - 1, WIDEST), 1);

    struct area text = area_take_right(&area, MAX(area.width - INDENT, 1));

    pen_format(&pen, selected ? ROLE_ACCENT : ROLE_DIM, "%s%2zu", selected ? "›" : " ", row + 1);
    pen_right(&pen,
              finding->kind < FINDING_WASTE   ? ROLE_HOT
              : finding->kind == FINDING_DATA ? ROLE_DIM
                                              : ROLE_WARM,
              findings_share(finding).text, INDENT - 4);

    int lines = draw_headline(text, scene, finding, selected);

    lines += area_paragraph(text, lines, ROLE_TEXT, detail);
    pen = area_pen(text, lines);
    pen_text(&pen, ROLE_DIM, PROMPT);
    pen_clipped(&pen, ROLE_DIM, finding->command);
    free(detail);
    return lines + 2;
}

static void scroll_to_cursor(struct list *list, struct scene *scene, struct area area)
{
    struct canvas scratch = {.ascii = area.canvas->ascii};
    size_t first = list->cursor;

    canvas_resize(&scratch, area.width, area.height);

    struct area nowhere = canvas_area(&scratch);

    for (int used = draw_block(nowhere, scene, first, false) - 1; first > 0; first--)
        if ((used += draw_block(nowhere, scene, first - 1, false)) > area.height)
            break;
    list->top = CLAMP(list->top, first, list->cursor);
    list->area = area;
    canvas_free(&scratch);
}

static void draw_findings(struct view *view, struct scene *scene, struct area area)
{
    struct findings *findings = view->state;

    findings->row_of_line.count = 0;
    if (!view->list.count) {
        char *text =
            xformat("No findings.\n%s", findings_explain_none(scene->session->profile, &scene->found.query));

        view_draw_notice(area, text);
        free(text);
        return;
    }
    area_take_top(&area, area.height > 12);
    scroll_to_cursor(&view->list, scene, area);
    for (size_t row = view->list.top; row < view->list.count && area.height > 0; row++)
        for (int lines = area_take_top(&area, draw_block(area, scene, row, row == view->list.cursor)).height;
             lines--;)
            array_push(&findings->row_of_line, (uint32_t)row);
}

static void remember_cursor(struct view *view, const struct scene *scene)
{
    struct findings *findings = view->state;

    free(findings->chosen);
    findings->chosen = findings_headline(finding_at(scene, view->list.cursor));
}

static bool act_findings(struct view *view, struct scene *scene, enum action action)
{
    if (!view->list.count)
        return false;

    bool moved = list_act(&view->list, action);

    remember_cursor(view, scene);
    if (action != ACTION_ENTER)
        return moved;
    scene->wanted_view = view->id; /* so that Backspace returns here */
    scene->wanted_command = xstrdup(finding_at(scene, view->list.cursor)->command);
    scene->found.is_leaving = true;
    return true;
}

static bool click_findings(struct view *view, int x, int y)
{
    const struct findings *findings = view->state;
    size_t line = (size_t)(y - view->list.area.y), before = view->list.cursor;

    if (line >= findings->row_of_line.count)
        return false;
    view->list.cursor = findings->row_of_line.items[line];
    return view->list.cursor == before;
}

static void select_finding(const struct view *view, const struct scene *scene,
                           struct view_selection *selection)
{
    const struct finding *finding = finding_at(scene, view->list.cursor);

    selection->finding = finding;
    if (!finding || !*finding->name)
        return;
    selection->node = scene->result ? scene_find_node(scene, finding->name, finding->name) : NONE;
    selection->label = selection->function = finding->name;
    selection->file = finding->file;
    selection->line = finding->line;
}

static const char *finding_text(const struct view *view, const struct scene *scene, size_t row)
{
    const struct finding *finding = finding_at(scene, row);

    return *finding->name ? finding->name : finding->summary;
}

static void clear_findings(struct view *view)
{
    struct findings *findings = view->state;

    array_free(&findings->row_of_line);
    free(findings->chosen);
}

const struct view_ops findings_view = {
    .name = "Findings",
    .hints = "Enter:show it,Y:copy a report,e:edit",
    .state_size = sizeof(struct findings),
    .key = '0',
    .bind = bind_findings,
    .draw = draw_findings,
    .act = act_findings,
    .select = select_finding,
    .row_text = finding_text,
    .click = click_findings,
    .clear = clear_findings,
};
