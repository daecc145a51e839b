/* The rows of Stacks: a stack by the frames that tell it from others, and a frame with its file and line. */
#include <inttypes.h>

#include "profile/goroutines.h"
#include "ui/views/stacks/stacks.h"
#include "ui/widgets/columns.h"
#include "ui/widgets/label.h"

/* A stack is told from this many heavier namesakes, and as many lighter ones. */
#define NEAREST_NAMESAKES 50
/* Columns that a name should have. */
#define NAME_WIDTH 26
#define ARROW " → "
#define ARROW_WIDTH 3

/* Samples whose lines are the same count together, since each goroutine of a dump is a sample of its own. */
static uint32_t find_heaviest(const struct paths *paths, uint32_t path)
{
    uint32_t best = paths->items.items[path].first_row;
    struct interner stacks = {0};
    ARRAY(int64_t) sums = {0};
    int64_t most = 0;

    for (uint32_t at = best; at != NONE; at = paths->next_row[at]) {
        const struct row *row = &paths->result->rows.items[at];

        if (!row->depth || result_reads_as_base(paths->result, row))
            continue;

        uint32_t stack = intern(&stacks, row->locations, row->depth * sizeof *row->locations);

        while (stack >= sums.count)
            array_push(&sums, 0);
        sums.items[stack] += pair_size(row->value);
        if (sums.items[stack] >= most) {
            most = sums.items[stack];
            best = at;
        }
    }
    intern_free(&stacks);
    array_free(&sums);
    return best;
}

static void read_states(const struct paths *paths, uint32_t path, struct stack_facts *facts)
{
    const struct result *result = paths->result;
    uint32_t state = intern_find_string(&result->profile->strings, STATE_LABEL);
    uint32_t waited = intern_find_string(&result->profile->strings, WAITED_LABEL);

    for (uint32_t row = paths->items.items[path].first_row; row != NONE; row = paths->next_row[row]) {
        struct label_set set = profile_labels(result->profile, result->rows.items[row].labels);

        array_each (label, &set) {
            if (label->key == waited)
                facts->minutes = MAX(facts->minutes, label->number);
            else if (label->key == state && facts->state == NONE)
                facts->state = label->text;
            else if (label->key == state)
                facts->other_states |= label->text != facts->state;
        }
    }
}

static struct stack_facts *facts_of(struct stacks *stacks, uint32_t path)
{
    uint32_t index = intern(&stacks->seen, &path, sizeof path), deadlocked = stacks->deadlocked[path].row;

    if (index >= stacks->facts.count) {
        struct stack_facts facts = {deadlocked != NONE ? deadlocked : find_heaviest(stacks->paths, path),
                                    .state = NONE};

        if (stacks->of_goroutines)
            read_states(stacks->paths, path, &facts);
        array_push(&stacks->facts, facts);
    }
    return &stacks->facts.items[index];
}

static const struct stack_facts *distinguish(struct stacks *stacks, uint32_t path, size_t most_marks)
{
    struct stack_facts *facts = facts_of(stacks, path);
    index_list namesakes = {0};

    if (facts->most_marks == most_marks)
        return facts;
    facts->rank = 0;
    array_each (other, &stacks->order) {
        if (stacks->names[*other] == stacks->names[path])
            array_push(&namesakes, *other);
        if (*other == path)
            facts->rank = namesakes.count;
        if (facts->rank && namesakes.count == facts->rank + NEAREST_NAMESAKES)
            break;
    }

    size_t first = facts->rank - MIN(facts->rank, NEAREST_NAMESAKES + 1);

    facts->most_marks = most_marks;
    facts->distinction =
        distinction_find(stacks->paths, path, stacks_frame_of(stacks, (struct stack_row){path, NONE}),
                         namesakes.items + first, namesakes.count - first, most_marks);
    array_free(&namesakes);
    return facts;
}

struct stack_place stacks_place_of(struct stacks *stacks, struct stack_row row)
{
    const struct result *result = stacks->paths->result;
    const struct profile *profile = result->profile;
    const struct row *sample = &result->rows.items[facts_of(stacks, row.path)->sample];
    uint32_t depth = stacks_frame_of(stacks, row), node = stacks_node_at(stacks, row.path, depth),
             deeper_calls = 0;
    const struct node *details = &result->nodes.items[node];

    if (details->line)
        return (struct stack_place){result_name(result, details->file), details->line};
    for (uint32_t i = 0; i < depth; i++)
        deeper_calls += stacks_node_at(stacks, row.path, i) == node;
    for (uint32_t at = 0; at < sample->depth && !result_reads_as_base(result, sample); at++) {
        if (sample->locations[at] >= intern_count(&profile->locations)) /* a tag frame */
            continue;

        const struct location *location = profile_location(profile, sample->locations[at]);

        for (uint32_t i = 0; i < location->line_count; i++) {
            const struct function *function = profile_function(profile, location->lines[i].function);

            if (function->name == details->function && deeper_calls-- == 0)
                return (struct stack_place){profile_string(profile, function->file),
                                            location->lines[i].number};
        }
    }
    return (struct stack_place){0};
}

/* The frames in a stack's row, root first. */
struct caption {
    uint32_t frames[MOST_MARKS + 2]; /* with its own, and its leaf or the one that holds a mutex */
    int widths[MOST_MARKS + 2];
    size_t count;
    char suffix[32];
};

static void caption_add(struct caption *caption, uint32_t from_leaf)
{
    size_t at = caption->count;

    for (size_t i = 0; i < caption->count; i++)
        if (caption->frames[i] == from_leaf)
            return;
    for (caption->count++; at && caption->frames[at - 1] < from_leaf; at--)
        caption->frames[at] = caption->frames[at - 1];
    caption->frames[at] = from_leaf;
}

static int measure_last_part(const char *name)
{
    size_t start = strlen(name);

    while (start && name[start - 1] != '.' && name[start - 1] != ':')
        start--;
    return canvas_measure(name + start);
}

/*
 * Of three names or more, the others give up all but their last parts before the own one gives up anything.
 * Then the longest give way. Returns whether all are whole.
 */
static bool share_room(struct caption *caption, const struct stacks *stacks, uint32_t path, int room)
{
    uint32_t own = stacks_frame_of(stacks, (struct stack_row){path, NONE});
    int excess = ARROW_WIDTH * ((int)caption->count - 1) + (int)strlen(caption->suffix) - room;
    int least[COUNT_OF(caption->widths)] = {0};

    for (size_t i = 0; i < caption->count; i++) {
        uint32_t node = stacks_node_at(stacks, path, caption->frames[i]);
        char *name = label_fit_short(result_label(stacks->paths->result, node), room);

        excess += caption->widths[i] = canvas_measure(name);
        least[i] = MIN(caption->widths[i], measure_last_part(name) + 1);
        free(name);
    }

    bool fits = excess <= 0;

    for (size_t i = 0; caption->count > 2 && i < caption->count && excess > 0; i++) {
        if (caption->frames[i] != own) {
            excess -= caption->widths[i] - least[i];
            caption->widths[i] = least[i];
        }
    }
    for (; excess > 0; excess--) {
        size_t widest = 0;

        for (size_t i = 1; i < caption->count; i++)
            widest = caption->widths[i] > caption->widths[widest] ? i : widest;
        caption->widths[widest]--;
    }
    return fits;
}

static struct caption make_caption(struct stacks *stacks, uint32_t path, int room)
{
    int names = room / NAME_WIDTH - (stacks->of_goroutines ? 1 : 2);
    const struct stack_facts *facts = distinguish(stacks, path, (size_t)CLAMP(names, 1, MOST_MARKS));
    struct distinction distinction = facts->distinction;
    struct caption plain = {.frames = {stacks_frame_of(stacks, (struct stack_row){path, NONE})}, .count = 1};

    if (!stacks->of_goroutines)
        caption_add(&plain, 0);
    if (stacks->deadlocked[path].holding != NONE)
        caption_add(&plain, stacks->deadlocked[path].holding);

    struct caption full = plain;

    for (size_t i = 0; i < distinction.count; i++)
        caption_add(&full, distinction.marks[i]);
    snprintf(plain.suffix, sizeof plain.suffix, " #%zu", facts->rank);
    if (distinction.needs_rank)
        memcpy(full.suffix, plain.suffix, sizeof full.suffix);
    else if (distinction.needs_depth)
        snprintf(full.suffix, sizeof full.suffix, " (%" PRIu32 " deep)", paths_depth(stacks->paths, path));
    /* Marks that do not settle it are not worth cutting the names for. */
    if (share_room(&full, stacks, path, room) || !distinction.needs_depth)
        return full;
    share_room(&plain, stacks, path, room);
    return plain;
}

static void draw_name(struct pen *pen, struct stacks *stacks, struct scene *scene, uint32_t path,
                      bool selected)
{
    uint32_t own = stacks_frame_of(stacks, (struct stack_row){path, NONE});
    struct caption caption = make_caption(stacks, path, pen_room(pen));
    int end = pen->end;

    for (size_t i = 0; i < caption.count; i++) {
        const char *name = result_label(scene->result, stacks_node_at(stacks, path, caption.frames[i]));

        pen_text(pen, ROLE_DIM, i ? ARROW : "");
        if (caption.count > 1 && !scene->full_names && pen->skip <= 0)
            pen->end = CLAMP(pen->x + caption.widths[i], pen->x, end);
        else if (!scene->full_names && pen->skip <= 0)
            pen->end -= (int)strlen(caption.suffix);
        if (caption.frames[i] == own)
            label_draw(pen, scene, name, selected);
        else
            label_draw_as(pen, scene, name, ROLE_DIM);
        pen->end = end;
    }
    pen_text(pen, ROLE_DIM, caption.suffix);
}

static void draw_goroutines(struct pen *pen, struct stacks *stacks, const struct scene *scene, uint32_t path)
{
    const struct stack_facts *facts = facts_of(stacks, path);
    int64_t count = amount_shown(scene->result, stacks->paths->items.items[path].amount);

    pen_text(pen, ROLE_ACCENT, stacks->open[path] ? "▾ " : "▸ ");
    pen_format(pen, ROLE_TEXT, "%*" PRId64 " goroutine%s", snprintf(NULL, 0, "%" PRId64, stacks->largest),
               count, count == 1 ? " " : "s");
    pen_text(pen, ROLE_DIM, " · ");
    if (stacks->deadlocked[path].row != NONE) {
        pen_text(pen, ROLE_HOT, "likely deadlock");
        pen_text(pen, ROLE_DIM, " · ");
    } else if (facts->state != NONE) {
        pen_format(pen, ROLE_TEXT, "%s%s", profile_string(scene->result->profile, facts->state),
                   facts->other_states ? " and others" : "");
        pen_text(pen, ROLE_DIM, " · ");
    }
    if (facts->minutes) {
        pen_format(pen, ROLE_TEXT, "%s%" PRId64 " min", count == 1 ? "" : "up to ", facts->minutes);
        pen_text(pen, ROLE_DIM, " · ");
    }
}

static void draw_amount(struct pen *pen, const struct stacks *stacks, const struct scene *scene,
                        uint32_t path, int width)
{
    columns_amount(pen, scene,
                   (struct figures){stacks->paths->items.items[path].amount, NULL, scene->result->total,
                                    .bar_width = columns_bar_width(width), .bar_is_solid = true,
                                    .verdict = paths_judge(stacks->paths, path), .largest = stacks->largest});
    pen_text(pen, ROLE_ACCENT, stacks->open[path] ? " ▾ " : " ▸ ");
}

/* A new string. Its folders show only where there is room to spare. */
static char *spell_place(struct stack_place place, int room)
{
    const char *slash = room < NAME_WIDTH ? strrchr(place.file, '/') : NULL;
    char *whole = xformat(place.line > 0 ? "%s:%" PRId32 : "%s", slash ? slash + 1 : place.file, place.line);
    char *fitted = label_fit_path(whole, MAX(room, NAME_WIDTH + 8));

    free(whole);
    return fitted;
}

static void draw_frame(struct pen *pen, struct stacks *stacks, struct scene *scene, struct stack_row row,
                       bool selected)
{
    uint32_t node = stacks_node_of(stacks, row);
    const char *name = result_label(scene->result, node);
    struct stack_place place = stacks_place_of(stacks, row);
    bool has_place = place.file && *place.file && !strstr(name, place.file);

    pen_text(pen, ROLE_DIM, row.frame + 1 == paths_depth(stacks->paths, row.path) ? " └ " : " │ ");

    char *text =
        has_place ? spell_place(place, MIN(pen_room(pen) - 2 * NAME_WIDTH, NAME_WIDTH * 2)) : xstrdup("");
    int end = pen->end, width = has_place ? canvas_measure(text) + 2 : 0;

    if (!scene->full_names && pen->skip <= 0)
        pen->end -= MIN(width, pen_room(pen) / 2);
    if (selected || scene->result->nodes.items[node].is_own || search_matches(&scene->search, name))
        label_draw(pen, scene, name, selected);
    else
        label_draw_as(pen, scene, name, ROLE_DIM);
    pen->end = end;
    pen_text(pen, ROLE_DIM, "  ");
    pen_clipped(pen, ROLE_DIM, text);
    free(text);
}

void stacks_draw(struct view *view, struct scene *scene, struct area area)
{
    struct stacks *stacks = view->state;
    struct pen titles = area_pen(area_take_top(&area, 1), 0);

    titles.x++;
    if (stacks->of_goroutines)
        titles.x++;
    else
        columns_amount_titles(&titles, scene, "value", false, columns_bar_width(area.width));

    int indent = titles.x;

    pen_format(&titles, ROLE_DIM, " %zu stack%s: %s", stacks->order.count, text_plural(stacks->order.count),
               stacks->of_goroutines ? "goroutines by own frame" : "own frame → leaf");
    if (stacks->order.count && stacks->deadlocked[stacks->order.items[0]].row != NONE)
        pen_text(&titles, ROLE_DIM, "; Locks explains the deadlock");
    for (size_t end = list_layout(&view->list, area), index = view->list.top; index < end; index++) {
        struct stack_row row = stacks->rows.items[index];
        struct pen pen = list_pen(&view->list, index);

        if (row.frame != NONE) {
            pen.x = indent;
            draw_frame(&pen, stacks, scene, row, index == view->list.cursor);
            continue;
        }
        if (stacks->of_goroutines)
            draw_goroutines(&pen, stacks, scene, row.path);
        else
            draw_amount(&pen, stacks, scene, row.path, area.width);
        draw_name(&pen, stacks, scene, row.path, index == view->list.cursor);
    }
}
