/* Locks: each awaited mutex with its likely holder, those in a cycle first. */
#include "report/locks.h"

#include <inttypes.h>

#include "profile/goroutines.h"
#include "ui/views/view.h"
#include "ui/widgets/folds.h"
#include "ui/widgets/label.h"

/* Columns that the rest of a row needs before it spells out ids. */
#define ROOM_FOR_HOLDER 66
#define ROOM_FOR_IDS 90

struct lock_row {
    enum { ROW_MUTEX, ROW_EVIDENCE, ROW_HOLDER, ROW_WAITERS } kind;
    uint32_t lock;
    size_t first, count; /* of the waiters */
};

struct lock_list {
    struct locks locks;
    ARRAY(struct lock_row) rows;
    struct folds folds;
    int name_width, digits;
};

static const struct lock *lock_of(const struct lock_list *list, struct lock_row row)
{
    return &list->locks.items.items[row.lock];
}

static uint64_t key_of(const struct lock *lock)
{
    return lock->address || !lock->waiters.count ? lock->address : (uint64_t)lock->waiters.items[0].id;
}

static void list_rows(struct view *view, uint32_t selected)
{
    struct lock_list *list = view->state;
    size_t cursor = 0;

    list->rows.count = 0;
    for (uint32_t i = 0; i < list->locks.items.count; i++) {
        const struct lock *lock = &list->locks.items.items[i];
        bool is_open = folds_is_open(&list->folds, key_of(lock));

        cursor = i == selected ? list->rows.count : cursor;
        array_push(&list->rows, (struct lock_row){ROW_MUTEX, .lock = i});
        array_push(&list->rows, (struct lock_row){ROW_EVIDENCE, .lock = i});
        if (is_open && lock->holder.evidence)
            array_push(&list->rows, (struct lock_row){ROW_HOLDER, .lock = i});
        for (size_t first = 0; is_open && first < lock->waiters.count; first += array_last(&list->rows).count)
            array_push(&list->rows, (struct lock_row){ROW_WAITERS, i, first, locks_count_alike(lock, first)});
    }
    list_reset(&view->list, list->rows.count, cursor);
}

static struct lock_place place_of(const struct lock_list *list, struct lock_row row)
{
    const struct lock *lock = lock_of(list, row);
    struct lock_place place = lock->holder.held_in;

    if (row.kind == ROW_WAITERS || !lock->holder.evidence)
        return lock->waiters.items[row.first].place;
    if (row.kind == ROW_EVIDENCE && lock->holder.locked_at)
        place.line = lock->holder.locked_at;
    return row.kind == ROW_HOLDER ? lock->holder.goroutine.place : place;
}

static bool bind_locks(struct view *view, struct scene *scene, struct error *err)
{
    struct lock_list *list = view->state;
    const char *chosen = scene->selection_is_chosen ? scene->selected_function : NULL;
    uint32_t selected = NONE;

    locks_free(&list->locks);
    if (!locks_gather(&list->locks, scene->result, scene->session->cache.progress, err))
        return false;
    list->name_width = list->digits = 0;
    for (uint32_t i = 0; i < list->locks.items.count; i++) {
        const struct lock *lock = &list->locks.items.items[i];
        char *name = locks_name(lock);

        list->name_width = MAX(list->name_width, (int)strlen(name));
        list->digits = MAX(list->digits, snprintf(NULL, 0, "%zu", lock->waiters.count));
        if (chosen && selected == NONE &&
            text_equal(chosen, place_of(list, (struct lock_row){.lock = i}).function))
            selected = i;
        free(name);
    }
    list_rows(view, selected);
    return true;
}

static void draw_place(struct pen *pen, struct scene *scene, struct lock_place place, bool selected)
{
    char line[16];
    int width = snprintf(line, sizeof line, ":%" PRId32, place.line);

    pen_text(pen, ROLE_DIM, " in ");
    pen->end -= width;
    label_draw(pen, scene, place.function, selected);
    pen->end += width;
    pen_text(pen, ROLE_DIM, line);
}

/* A bracket joins the rows of a cycle. */
static const char *bracket_of(const struct lock_list *list, size_t index)
{
    uint32_t cycle = lock_of(list, list->rows.items[index])->cycle;

    if (cycle == NONE)
        return " ";
    if (!index || lock_of(list, list->rows.items[index - 1])->cycle != cycle)
        return "┌";
    return index + 1 < list->rows.count && lock_of(list, list->rows.items[index + 1])->cycle == cycle ? "│"
                                                                                                      : "└";
}

static void draw_mutex(struct pen *pen, const struct lock_list *list, const struct lock *lock)
{
    char *name = locks_name(lock);

    pen_text(pen, ROLE_ACCENT, folds_is_open(&list->folds, key_of(lock)) ? "▾ " : "▸ ");
    pen_format(pen, ROLE_TEXT, "%-*s  %*zu waiting", list->name_width, name, list->digits,
               lock->waiters.count);
    if (lock->holder.evidence && pen_room(pen) > ROOM_FOR_HOLDER)
        pen_format(pen, ROLE_TEXT, "  likely held by goroutine %" PRId64, lock->holder.goroutine.id);
    else if (lock->holder.evidence)
        pen_format(pen, ROLE_TEXT, "  likely held");
    free(name);
}

static void draw_evidence(struct pen *pen, const struct scene *scene, const struct lock *lock, bool selected)
{
    const struct profile *profile = scene->result->profile;
    char *evidence = locks_evidence(lock);
    text_buffer text = {0};

    if (lock->behind != NONE)
        pen_text(pen, lock->cycle == NONE ? ROLE_WARM : ROLE_HOT,
                 lock->cycle == NONE ? "behind a deadlock: " : "deadlock: ");
    if (lock->holder.evidence)
        text_addf(&text, "goroutine %" PRId64 " %s", lock->holder.goroutine.id, evidence);
    else
        text_addf(&text, "no holder named: %s", evidence);
    if (lock->minutes)
        text_addf(&text, " · awaited up to %" PRId64 " min", lock->minutes);
    if (profile->inputs.count > 1)
        text_addf(&text, " · %s", profile_string(profile, profile->inputs.items[lock->input].name));
    pen_clipped(pen, selected ? label_role(scene, "", true) : ROLE_DIM, text_of(&text));
    array_free(&text);
    free(evidence);
}

static void draw_row(struct view *view, struct scene *scene, size_t index)
{
    const struct lock_list *list = view->state;
    struct lock_row row = list->rows.items[index];
    const struct lock *lock = lock_of(list, row);
    struct pen pen = list_pen(&view->list, index);

    if (list->locks.cycles.count)
        pen_text(&pen, ROLE_HOT, bracket_of(list, index));
    if (row.kind == ROW_MUTEX)
        draw_mutex(&pen, list, lock);
    else
        pen_text(&pen, ROLE_TEXT, "    ");
    if (row.kind == ROW_EVIDENCE) {
        draw_evidence(&pen, scene, lock, index == view->list.cursor);
        return;
    }
    if (row.kind == ROW_HOLDER) {
        pen_format(&pen, ROLE_TEXT, "goroutine %" PRId64 " is now [%s]", lock->holder.goroutine.id,
                   lock->holder.goroutine.state);
    } else if (row.kind == ROW_WAITERS) {
        char *waiters = row.count > 1 && pen_room(&pen) < ROOM_FOR_IDS
                            ? xformat("%zu goroutines", row.count)
                            : locks_spell_waiters(lock, row.first, row.count);

        pen_format(&pen, ROLE_TEXT, "%s wait%s", waiters, row.count == 1 ? "s" : "");
        free(waiters);
    }
    draw_place(&pen, scene, place_of(list, row), index == view->list.cursor);
}

static void draw_locks(struct view *view, struct scene *scene, struct area area)
{
    const struct lock_list *list = view->state;
    char *summary = locks_summary(&list->locks, scene->result);
    struct pen title = area_pen(area, 0);

    if (list->rows.count) {
        title.x++;
        pen_clipped(&title, list->locks.cycles.count ? ROLE_HOT : ROLE_DIM, summary);
        area_take_top(&area, 1);
    } else {
        char *notice = xformat("%s. Stacks (6) shows what they are doing.", summary);

        view_draw_notice(area, notice);
        free(notice);
    }
    for (size_t end = list_layout(&view->list, area), row = view->list.top; row < end; row++)
        draw_row(view, scene, row);
    free(summary);
}

/* A new string: the filter that keeps a row's goroutines, and as few others as the labels allow. */
static char *filter_for(const struct lock_list *list, struct lock_row row)
{
    const struct lock *lock = lock_of(list, row);
    const struct lock_goroutine *first =
        row.kind == ROW_HOLDER ? &lock->holder.goroutine : &lock->waiters.items[row.first];

    if (row.count <= 1)
        return xformat("tagfocus+=" GOROUTINE_LABEL "=%" PRId64, first->id);
    for (size_t i = 0; i < row.count; i++)
        if (!first[i].has_address)
            return xstrdup("tagfocus+=" STATE_LABEL "=Mutex|semacquire");
    return xformat("tagfocus+=" MUTEX_LABEL "=0x%" PRIx64, lock->address);
}

static bool act_locks(struct view *view, struct scene *scene, enum action action)
{
    struct lock_list *list = view->state;

    if (!list->rows.count)
        return false;

    struct lock_row row = list->rows.items[view->list.cursor];
    uint64_t key = key_of(lock_of(list, row));

    if (action == ACTION_ENTER && row.kind >= ROW_HOLDER) {
        scene->wanted_command = filter_for(list, row);
        scene->wanted_view = VIEW_STACKS;
        return true;
    }
    if (action == ACTION_UNFOLD_ALL)
        array_each (lock, &list->locks.items)
            folds_set(&list->folds, key_of(lock), true);
    else if (action == ACTION_ENTER || action == ACTION_LEFT || action == ACTION_RIGHT)
        folds_set(&list->folds, key,
                  action == ACTION_ENTER ? !folds_is_open(&list->folds, key) : action == ACTION_RIGHT);
    else
        return false;
    list_rows(view, row.lock);
    return true;
}

static void select_lock(const struct view *view, const struct scene *scene, struct view_selection *selection)
{
    const struct lock_list *list = view->state;

    if (!list->rows.count)
        return;

    struct lock_place place = place_of(list, list->rows.items[view->list.cursor]);

    selection->label = selection->function = place.function;
    selection->file = place.file;
    selection->line = place.line;
}

static const char *lock_text(const struct view *view, const struct scene *scene, size_t index)
{
    const struct lock_list *list = view->state;

    return list->rows.items[index].kind == ROW_EVIDENCE ? ""
                                                        : place_of(list, list->rows.items[index]).function;
}

static void clear_locks(struct view *view)
{
    struct lock_list *list = view->state;

    locks_free(&list->locks);
    array_free(&list->rows);
    folds_free(&list->folds);
}

const struct view_ops locks_view = {
    .name = "Locks",
    .hints = "Enter:goroutines,e:edit,f:focus,i:ignore,/:search,*:unfold all,u:undo",
    .state_size = sizeof(struct lock_list),
    .key = 'L',
    .needs_dump = true,
    .bind = bind_locks,
    .draw = draw_locks,
    .act = act_locks,
    .select = select_lock,
    .row_text = lock_text,
    .clear = clear_locks,
};
