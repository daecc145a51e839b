#include "query/frames.h"

#include "query/subject.h"

/* The lines of the location at hand are in table->lines, inlined callees first. */

static void remove_callees(struct frame_table *table, size_t count)
{
    table->lines.count -= count;
    memmove(table->lines.items, table->lines.items + count, table->lines.count * sizeof *table->lines.items);
}

/* One past the outermost line with the mark; 0 if there is none. */
static size_t outermost(const struct frame_table *table, uint32_t mark)
{
    size_t end = table->lines.count;

    while (end && !(table->lines.items[end - 1].marks & mark))
        end--;
    return end;
}

static uint32_t apply_drop_frames(struct frame_table *table)
{
    size_t end = outermost(table, MARK_DROP);

    if (end == 0 || end == table->lines.count)
        return end ? MARK_DROP : 0;
    remove_callees(table, end);
    return MARK_DROP_CALLEES;
}

/* Returns whether anything of the location is left. */
static bool apply_hide_and_show(struct frame_table *table, uint32_t object_marks)
{
    bool showing = table->filter.in_use & MARK_SHOW;
    size_t before = table->lines.count, kept = 0;

    for (size_t i = 0; i < before; i++) {
        uint32_t marks = table->lines.items[i].marks | object_marks;

        if (!(marks & MARK_HIDE) && (!showing || (marks & MARK_SHOW)))
            table->lines.items[kept++] = table->lines.items[i];
    }
    table->lines.count = kept;
    return before ? kept > 0 : !showing && !(object_marks & MARK_HIDE);
}

static uint32_t apply_cuts(struct frame_table *table, uint32_t object_marks)
{
    uint32_t marks = object_marks & MARK_SHOW_FROM;
    size_t end = marks ? 0 : outermost(table, MARK_SHOW_FROM);

    if (end) {
        table->lines.count = end;
        marks = MARK_SHOW_FROM;
    }
    for (size_t i = 0; i < table->lines.count; i++) {
        if (table->lines.items[i].marks & MARK_PRUNE) {
            remove_callees(table, i);
            return marks | MARK_PRUNE;
        }
    }
    return marks;
}

static void apply_mine(struct frame_table *table)
{
    size_t kept = 0;

    array_each (line, &table->lines)
        if (line->marks & MARK_OWN)
            table->lines.items[kept++] = *line;
    table->lines.count = kept;
}

static uint32_t add_frames(struct frame_table *table, bool is_tag)
{
    struct result *result = table->result;
    uint32_t count = (uint32_t)(result->query.noinlines ? MIN(table->lines.count, 1) : table->lines.count);

    for (uint32_t i = 0; i < count; i++) {
        struct marked_place *line = &table->lines.items[table->lines.count - 1 - i];

        if (!is_tag && result->query.granularity == BY_PACKAGES)
            line->place = node_table_package(&table->nodes, line->place);

        frame added = node_table_frame(&table->nodes, &line->place, i > 0);
        struct node *node = &result->nodes.items[frame_node(added)];

        node->is_own |= (line->marks & MARK_OWN) != 0;
        if (node->base_file == EMPTY_STRING && result->query.granularity != BY_PACKAGES)
            node->base_file = line->base_file;
        if (node->line && line->base_line)
            node->base_line = line->base_line;
        array_push(&result->frames, added);
        if (result->query.keeps_lines)
            array_push(&result->frame_lines, line->index);
    }
    return count;
}

struct marked_span {
    struct span span;
    uint32_t marks;
};

static void push_span(struct frame_table *table, enum side side, struct marked_span added)
{
    span_list *spans = side == SIDE_BASE ? &table->result->base_spans : &table->result->spans;
    index_list *marks = side == SIDE_BASE ? &table->base_marks : &table->marks;

    array_push(spans, added.span);
    array_push(marks, added.marks);
}

static bool matches_builds(const struct frame_table *table)
{
    return table->result->query.comparing && table->result->query.match == MATCH_BUILDS;
}

static void push_shared_span(struct frame_table *table, struct marked_span added)
{
    push_span(table, SIDE_NEW, added);
    if (matches_builds(table))
        push_span(table, SIDE_BASE, added);
}

/* `bare` stands for a location that has no lines. */
static struct marked_span make_span(struct frame_table *table, const struct marked_place *bare,
                                    uint32_t object_marks, bool is_tag)
{
    struct result *result = table->result;
    struct span span = {.first = (uint32_t)result->frames.count};
    uint32_t marks = apply_drop_frames(table);
    uint32_t earned = object_marks;

    array_each (line, &table->lines)
        earned |= line->marks;
    table->matched |= earned;
    marks |= earned & (MARK_IGNORE | (MARK_IGNORE - 1));
    if (apply_hide_and_show(table, object_marks)) {
        marks |= MARK_VISIBLE | apply_cuts(table, object_marks);
        if (!table->lines.count)
            array_push(&table->lines, *bare);
        marks |= outermost(table, MARK_OWN) ? MARK_OWN : 0;
        if (table->keeps_only_own && !is_tag) /* last, so that the other filters see every frame */
            apply_mine(table);
        span.count = add_frames(table, is_tag);
    }
    return (struct marked_span){span, marks};
}

static uint32_t path_marks(struct frame_table *table, uint32_t string)
{
    return name_filter_string(&table->filter, string) & ~(uint32_t)FUNCTION_MARKS;
}

/* Notes where the base has the line. If builds are matched, also restates it in the new side's terms. */
static void identify_line(struct frame_table *table, enum side side, uint32_t function,
                          struct marked_place *line)
{
    struct counterpart both = identity_of(&table->identity, side, function);
    struct home base = both.homes[SIDE_BASE], new = both.homes[SIDE_NEW];

    if (both.in_base) {
        line->base_file = node_table_path(&table->nodes, base.file);
        line->base_line = line->place.line;
    }
    if (!matches_builds(table))
        return;
    if (side == SIDE_BASE)
        line->place.line = identity_move_line(line->place.line, base, new);
    else
        line->base_line = identity_move_line(line->base_line, new, base);
    line->place.function = both.name;
    line->place.file = node_table_path(&table->nodes, new.file);
    line->place.start_line = new.start_line;
    line->marks = both.marks | path_marks(table, base.file) | path_marks(table, new.file);
}

/* A filter may name one instantiation, or all of them as they are shown. */
static void merge_generic(struct frame_table *table, struct marked_place *line)
{
    uint32_t merged = node_table_generic(&table->nodes, line->place.function);

    if (merged != line->place.function)
        line->marks |=
            name_filter_text(&table->filter, result_name(table->result, merged)) & ~(uint32_t)MARK_DROP;
    line->place.function = merged;
}

/* Gives the name that the binary goes by, and returns its marks. */
static uint32_t identify_object(struct frame_table *table, uint32_t file, uint32_t *object)
{
    const uint32_t *programs = table->identity.programs;
    bool renamed = matches_builds(table) && (file == programs[SIDE_BASE] || file == programs[SIDE_NEW]);

    *object = renamed ? programs[SIDE_NEW] : file;
    return renamed ? path_marks(table, programs[SIDE_BASE]) | path_marks(table, programs[SIDE_NEW])
                   : path_marks(table, file);
}

/* `side` is one that has sampled the location, or SIDE_COUNT outside a comparison. */
static struct marked_span span_of_location(struct frame_table *table, uint32_t index, enum side side)
{
    const struct profile *profile = table->result->profile;
    const struct location *location = profile_location(profile, index);
    uint32_t object = EMPTY_STRING, object_marks = 0;

    if (location->mapping != NONE)
        object_marks = identify_object(table, profile->mappings.items[location->mapping].file, &object);
    table->lines.count = 0;
    for (uint32_t i = 0; i < location->line_count; i++) {
        const struct line *line = &location->lines[i];
        const struct function *function = profile_function(profile, line->function);
        uint32_t file = node_table_path(&table->nodes, function->file);
        uint32_t marks =
            name_filter_string(&table->filter, function->name) | path_marks(table, function->file);

        array_push(&table->lines,
                   (struct marked_place){.place = {location->address, function->name, file, object,
                                                   line->number, line->column, function->start_line},
                                         .marks = marks,
                                         .index = i});
        if (side != SIDE_COUNT)
            identify_line(table, side, line->function, &array_last(&table->lines));
        if (table->result->query.merge_generics)
            merge_generic(table, &array_last(&table->lines));
        if (ownership_of_function(&table->ownership, line->function, location->mapping))
            array_last(&table->lines).marks |= MARK_OWN;
    }

    bool own = !location->line_count && ownership_of_address(&table->ownership, location->mapping);

    return make_span(table,
                     &(struct marked_place){.place = {.address = location->address, .object = object},
                                            .marks = own ? MARK_OWN : 0},
                     object_marks, false);
}

static bool has_sampled(const struct frame_table *table, enum side side, uint32_t location)
{
    return table->result->query.comparing && table->identity.census.has_location[side][location];
}

static void add_location(struct frame_table *table, uint32_t location)
{
    if (matches_builds(table)) {
        for (enum side side = 0; side < SIDE_COUNT; side++)
            push_span(table, side,
                      has_sampled(table, side, location) ? span_of_location(table, location, side)
                                                         : (struct marked_span){0});
        return;
    }

    enum side side = 0;

    while (side < SIDE_COUNT && !has_sampled(table, side, location))
        side++;
    push_shared_span(table, span_of_location(table, location, side));
}

bool frame_table_build(struct frame_table *table, struct result *result, bool keeps_only_own,
                       const struct progress *progress, struct error *err)
{
    uint32_t count = intern_count(&result->profile->locations);
    struct pattern *mine = NULL;

    *table = (struct frame_table){.result = result, .keeps_only_own = keeps_only_own};
    node_table_init(&table->nodes, result);
    if (!name_filter_init(&table->filter, result->profile, &result->query, err))
        return false;
    if (*result->query.mine_pattern &&
        !subject_compile(result->profile, result->query.mine_pattern, &mine, err))
        return error_wrap(err, "mine_pattern");
    ownership_init(&table->ownership, result->profile, mine);
    if (result->query.comparing && !identity_init(&table->identity, result, &table->filter, progress, err))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        add_location(table, i);
        if (!progress_step(progress, "Matching names", i, count, err))
            return false;
    }
    return true;
}

uint32_t frame_table_tag(struct frame_table *table, const char *key, const char *value)
{
    struct result *result = table->result;
    struct place place = {.function = result_add_name(result, value), .file = result_add_name(result, key)};
    uint32_t location = intern_count(&result->profile->locations) +
                        intern_pair(&table->tag_frames, place.function, place.file);

    if (location == result->spans.count) {
        uint32_t marks = (name_filter_text(&table->filter, value) & ~(uint32_t)MARK_DROP) |
                         (name_filter_text(&table->filter, key) & ~(uint32_t)FUNCTION_MARKS);

        table->lines.count = 0;
        array_push(&table->lines, (struct marked_place){.place = place, .marks = marks});
        push_shared_span(table, make_span(table, &(struct marked_place){.place = place}, 0, true));
    }
    return location;
}

uint32_t frame_table_made_up(struct frame_table *table, const char *name)
{
    struct result *result = table->result;
    struct place place = {.function = result_add_name(result, name)};

    table->nodes.foreign = place.function;
    push_shared_span(table, (struct marked_span){.span = {(uint32_t)result->frames.count, 1}});
    array_push(&result->frames, node_table_frame(&table->nodes, &place, false));
    return (uint32_t)result->spans.count - 1;
}

bool frame_table_finish(struct frame_table *table, struct error *err)
{
    uint32_t missing = table->filter.in_use & ~table->matched;
    bool *unmatched = table->result->unmatched;

    unmatched[FILTER_FOCUS] = missing & (MARK_IGNORE - 1);
    unmatched[FILTER_IGNORE] = missing & MARK_IGNORE;
    unmatched[FILTER_HIDE] = missing & MARK_HIDE;
    unmatched[FILTER_SHOW] = missing & MARK_SHOW;
    unmatched[FILTER_SHOW_FROM] = missing & MARK_SHOW_FROM;
    unmatched[FILTER_PRUNE_FROM] = missing & MARK_PRUNE;
    for (int i = 0; i < SPAN_STRIDE; i++)
        array_push(&table->result->frames, 0);
    return name_filter_check(&table->filter, err) &&
           (pattern_check(table->ownership.pattern, err) || error_wrap(err, "mine_pattern"));
}

void frame_table_free(struct frame_table *table)
{
    name_filter_free(&table->filter);
    node_table_free(&table->nodes);
    ownership_free(&table->ownership);
    array_free(&table->marks);
    array_free(&table->base_marks);
    identity_free(&table->identity);
    intern_free(&table->tag_frames);
    array_free(&table->lines);
}
