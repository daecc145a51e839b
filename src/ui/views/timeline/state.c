#include "ui/views/timeline/state.h"

#define MOST_ROWS 200
/* Of the rows on show, few would not be among so many in a selection. */
#define MOST_SUMS 2000

/* Half the way to the next snapshot on either side. */
static struct interval cell_of_snapshot(const struct timeline *timeline, const struct interval *slot)
{
    int64_t before = slot > timeline->slots.items ? slot->from - slot[-1].from : INT64_MAX;
    int64_t after = slot < &array_last(&timeline->slots) ? slot[1].from - slot->from : INT64_MAX;

    return (struct interval){slot->from - MIN(before, timeline->usual_step) / 2,
                             slot->from + MIN(after, timeline->usual_step) / 2 + 1};
}

/* Files and snapshots, or columns where those are the wider. */
static void find_cells(struct timeline_state *state)
{
    const struct timeline *timeline = &state->course->timeline;
    const struct chart *chart = &state->chart;
    size_t last_column = SIZE_MAX;

    state->cells.count = 0;
    for (size_t i = 0; timeline->has_times && i < chart->columns.count; i++)
        if (chart->covered[i] > 0)
            array_push(&state->cells, chart->columns.items[i]);
    array_each (slot, &timeline->slots) {
        if (timeline->has_times || !cut_keeps_file(state->range, *slot))
            continue;

        struct interval cell = timeline->of_snapshots ? cell_of_snapshot(timeline, slot) : *slot;
        size_t column = chart_column_at(chart, cell.from + interval_length(cell) / 2);

        if (column == last_column)
            array_last(&state->cells).to = cell.to;
        else
            array_push(&state->cells, cell);
        last_column = column;
    }
}

void timeline_state_chart(struct timeline_state *state, size_t columns)
{
    const struct timeline *timeline = &state->course->timeline;

    chart_free(&state->chart);
    state->chart = chart_make(
        timeline, (struct chart_plan){timeline_rows(timeline), state->range, MOST_ROWS, .columns = columns});
    find_cells(state);
}

void timeline_state_choose(struct timeline_state *state, struct interval range)
{
    const struct timeline *timeline = &state->course->timeline;
    const struct grouping *grouping = timeline_rows(timeline);

    free(state->amounts);
    state->amounts = xcalloc(grouping->rows.count + 1, sizeof *state->amounts);
    state->chosen = range;
    state->is_anchored = false;
    if (!timeline_state_has_choice(state))
        return;

    struct chart sums = chart_make(
        timeline, (struct chart_plan){grouping, timeline_round(timeline, range), MOST_SUMS, .columns = 1});

    array_each (line, &sums.lines)
        state->amounts[line->row - grouping->rows.items] = line->amount;
    state->amounts[grouping->rows.count] = sums.total.amount;
    chart_free(&sums);
}

static int64_t middle_of(struct interval interval)
{
    return interval.from + interval_length(interval) / 2;
}

static int nearest_cell(const struct timeline_state *state, int64_t time)
{
    int best = 0;

    for (int i = 1; i < (int)state->cells.count; i++)
        if (llabs(middle_of(state->cells.items[i]) - time) <
            llabs(middle_of(state->cells.items[best]) - time))
            best = i;
    return best;
}

static void choose_cells(struct timeline_state *state, int first, int last)
{
    timeline_state_choose(state,
                          (struct interval){state->cells.items[first].from, state->cells.items[last].to});
    state->is_users = true;
}

void timeline_state_move(struct timeline_state *state, int start, int end)
{
    int count = (int)state->cells.count, first = count, last = -1;

    if (!count)
        return;
    if (!timeline_state_has_choice(state)) {
        choose_cells(state, end < 0 ? count - 1 : 0, end < 0 ? count - 1 : 0);
        return;
    }
    for (int i = 0; i < count; i++) {
        if (middle_of(state->cells.items[i]) >= state->chosen.from &&
            middle_of(state->cells.items[i]) < state->chosen.to) {
            first = MIN(first, i);
            last = i;
        }
    }
    if (last < 0)
        first = last = nearest_cell(state, middle_of(state->chosen));
    if (!start && last + end >= count) /* at the end, it grows backwards */
        choose_cells(state, MAX(first - end, 0), last);
    else if (first + start >= 0 && last + end < count && first + start <= last + end)
        choose_cells(state, first + start, last + end);
}

bool timeline_state_click(struct timeline_state *state, int64_t time)
{
    if (!state->cells.count)
        return false;
    if (time >= state->chosen.from && time < state->chosen.to)
        return true;

    int cell = nearest_cell(state, time);
    int other = state->is_anchored ? nearest_cell(state, middle_of(state->chosen)) : cell;
    bool was_anchored = state->is_anchored;

    choose_cells(state, MIN(cell, other), MAX(cell, other));
    state->is_anchored = !was_anchored;
    return false;
}
