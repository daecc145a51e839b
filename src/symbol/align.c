/*
 * Myers' search for a longest common subsequence. After a set number of edits it settles for the path that
 * got furthest, and starts afresh from there, which bounds time and memory.
 */
#include "symbol/align.h"

#include "base/intern.h"

enum { MIN_EDITS = 16, MAX_EDITS = 2048, STEP_BUDGET = 1 << 27, UNREACHED = -1 };

struct numbered_line {
    uint32_t text;
    int32_t number;
};

typedef ARRAY(struct numbered_line) line_list;

/* The lines that are still to be paired. */
struct remainder {
    const struct numbered_line *base, *new;
    int32_t base_count, new_count;
};

/* A path has used `used` lines of the base, and `used - diagonal` new ones. */
struct path_end {
    int32_t edits, diagonal, used;
};

static line_list intern_lines(const struct source_file *file, struct interner *texts)
{
    line_list lines = {0};

    array_reserve(&lines, file->lines.count);
    for (size_t i = 0; i < file->lines.count; i++)
        lines.items[lines.count++] =
            (struct numbered_line){intern_string(texts, file->lines.items[i]), (int32_t)i + 1};
    return lines;
}

/* Lines that the other side lacks cannot pair up, and would only use up the edits. */
static void keep_shared(line_list *lines, const line_list *other, uint32_t text_count)
{
    bool *shared = xcalloc(text_count, sizeof *shared);
    size_t kept = 0;

    array_each (line, other)
        shared[line->text] = true;
    array_each (line, lines)
        if (shared[line->text])
            lines->items[kept++] = *line;
    lines->count = kept;
    free(shared);
}

static size_t slot(int32_t edits, int32_t diagonal)
{
    return (size_t)edits * (size_t)(edits + 1) / 2 + (size_t)(diagonal + edits) / 2;
}

/* How many base lines the best path has used right after its last edit, and the diagonal before that edit. */
static int32_t after_edit(const struct remainder *rest, const int32_t *reach, struct path_end end,
                          int32_t *previous)
{
    if (end.edits == 0)
        return 0;

    int32_t adding = end.diagonal < end.edits ? reach[slot(end.edits - 1, end.diagonal + 1)] : UNREACHED;
    int32_t removing = end.diagonal > -end.edits ? reach[slot(end.edits - 1, end.diagonal - 1)] : UNREACHED;

    if (adding - end.diagonal > rest->new_count)
        adding = UNREACHED;
    removing = removing == UNREACHED || removing == rest->base_count ? UNREACHED : removing + 1;
    *previous = end.diagonal + (adding >= removing ? 1 : -1);
    return MAX(adding, removing);
}

static struct path_end search(const struct remainder *rest, int32_t *reach, int32_t max_edits)
{
    struct path_end best = {0};

    for (int32_t edits = 0; edits <= max_edits; edits++) {
        for (struct path_end end = {edits, -edits, 0}; end.diagonal <= edits; end.diagonal += 2) {
            int32_t previous, used = after_edit(rest, reach, end, &previous);

            while (used != UNREACHED && used < rest->base_count && used - end.diagonal < rest->new_count &&
                   rest->base[used].text == rest->new[used - end.diagonal].text)
                used++;
            reach[slot(edits, end.diagonal)] = end.used = used;
            if (used != UNREACHED && 2 * used - end.diagonal > 2 * best.used - best.diagonal)
                best = end;
        }
        if (best.used == rest->base_count && best.used - best.diagonal == rest->new_count)
            break;
    }
    return best;
}

static void record_path(const struct remainder *rest, const int32_t *reach, struct path_end end,
                        int32_t *partners)
{
    for (; end.edits >= 0; end.edits--) {
        int32_t previous = 0, start = after_edit(rest, reach, end, &previous);

        for (int32_t at = start; at < reach[slot(end.edits, end.diagonal)]; at++)
            partners[rest->base[at].number] = rest->new[at - end.diagonal].number;
        end.diagonal = previous;
    }
}

/* A new array: for each line number of the base, that of the equal new line, or 0. */
static int32_t *pair_equal_lines(const struct source_file *base, const struct source_file *new)
{
    struct interner texts = {0};
    line_list base_lines = intern_lines(base, &texts), new_lines = intern_lines(new, &texts);

    keep_shared(&base_lines, &new_lines, intern_count(&texts));
    keep_shared(&new_lines, &base_lines, intern_count(&texts));

    struct remainder rest = {base_lines.items, new_lines.items, (int32_t)base_lines.count,
                             (int32_t)new_lines.count};
    int32_t max_edits = CLAMP(STEP_BUDGET / (rest.base_count + rest.new_count + 1), MIN_EDITS, MAX_EDITS);
    int32_t *reach = xcalloc(slot(max_edits, max_edits) + 1, sizeof *reach);
    int32_t *partners = xcalloc(base->lines.count + 1, sizeof *partners);

    while (rest.base_count && rest.new_count) {
        struct path_end end = search(&rest, reach, max_edits);
        int32_t new_used = end.used - end.diagonal;

        record_path(&rest, reach, end, partners);
        rest = (struct remainder){rest.base + end.used, rest.new + new_used, rest.base_count - end.used,
                                  rest.new_count - new_used};
    }
    free(reach);
    array_free(&base_lines);
    array_free(&new_lines);
    intern_free(&texts);
    return partners;
}

/* Adds the lines from `next` up to, but without, `end`. */
static void add_changed(alignment *lines, struct aligned_line next, struct aligned_line end)
{
    for (; next.base < end.base || next.new < end.new; next.base++, next.new ++)
        array_push(lines, (struct aligned_line){next.base < end.base ? next.base : 0,
                                                next.new < end.new ? next.new : 0});
}

alignment align_sources(const struct source_file *base, const struct source_file *new)
{
    int32_t *partners = pair_equal_lines(base, new);
    struct aligned_line next = {1, 1}, end = {(int32_t)base->lines.count + 1, (int32_t) new->lines.count + 1};
    alignment lines = {0};

    for (int32_t number = 1; number < end.base; number++) {
        struct aligned_line equal = {number, partners[number]};

        if (!equal.new)
            continue;
        add_changed(&lines, next, equal);
        array_push(&lines, equal);
        next = (struct aligned_line){equal.base + 1, equal.new + 1};
    }
    add_changed(&lines, next, end);
    free(partners);
    return lines;
}
