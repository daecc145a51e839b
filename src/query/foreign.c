#include "query/foreign.h"

#include "symbol/part.h"

struct claim {
    uint32_t name, rank; /* the name is in `names`; NONE until it is known */
};

struct sorter {
    struct frame_table *table;
    bool is_running;
    struct interner names;
    struct interner places; /* each function and mapping met */
    ARRAY(struct claim) of_places;
    struct claim *of_locations;
    index_list locations; /* made up, for each name; NONE until one is needed */
};

/* A new string: the made-up name that the term is the exact pattern for. Or NULL. */
static char *name_in_term(const struct profile *profile, const char *term)
{
    char *name = pattern_exact_text(term);

    if (name && (part_is_name(name) || text_equal(name, NOT_MY_CODE)) &&
        intern_find_string(&profile->strings, name) == NONE)
        return name;
    free(name);
    return NULL;
}

static string_list names_in_filter(const struct profile *profile, const struct query *query,
                                   enum filter filter, uint32_t *marks)
{
    string_list terms = query_terms(query, filter), names = {0};

    for (size_t i = 0; i < terms.count; i++) {
        char *name = name_in_term(profile, terms.items[i]);

        if (name)
            array_push(&names, name);
        if (name && marks)
            *marks |= filter == FILTER_FOCUS ? (uint32_t)MARK_FOCUS << MIN(i, MAX_FOCUS_TERMS) : MARK_IGNORE;
    }
    string_list_free(&terms);
    return names;
}

static uint32_t marks_of_terms(const struct profile *profile, const struct query *query, enum filter filter)
{
    uint32_t marks = 0;
    string_list names = names_in_filter(profile, query, filter, &marks);

    string_list_free(&names);
    return marks;
}

bool foreign_is_in_focus(const struct profile *profile, const struct query *query)
{
    return marks_of_terms(profile, query, FILTER_FOCUS) != 0;
}

void foreign_claim_terms(struct frame_table *table)
{
    const struct result *result = table->result;

    table->filter.in_use &= ~marks_of_terms(result->profile, &result->query, FILTER_FOCUS);
    table->matched |= marks_of_terms(result->profile, &result->query, FILTER_IGNORE);
}

/* Either may be NONE. */
static struct claim claim_of_place(struct sorter *sorter, uint32_t function, uint32_t mapping)
{
    const struct profile *profile = sorter->table->result->profile;
    uint32_t place = intern_pair(&sorter->places, function, mapping);

    if (place >= sorter->of_places.count) {
        struct function details =
            function == NONE ? (struct function){0} : *profile_function(profile, function);
        struct part part = part_of(
            profile_string(profile, details.name), profile_string(profile, details.file),
            profile_string(profile, mapping == NONE ? EMPTY_STRING : profile->mappings.items[mapping].file),
            sorter->is_running);

        array_push(&sorter->of_places, (struct claim){intern_string(&sorter->names, part.name), part.rank});
        free(part.name);
    }
    return sorter->of_places.items[place];
}

static struct claim stronger(struct claim inner, struct claim outer)
{
    return inner.name == NONE || outer.rank < inner.rank ||
                   (outer.rank == inner.rank && outer.rank != PART_LAST_RANK)
               ? outer
               : inner;
}

static struct claim claim_of_location(struct sorter *sorter, uint32_t index)
{
    struct claim *claim = &sorter->of_locations[index];

    if (claim->name == NONE) {
        const struct location *location = profile_location(sorter->table->result->profile, index);

        for (uint32_t i = 0; i < MAX(location->line_count, 1); i++)
            *claim = stronger(
                *claim, claim_of_place(sorter, location->line_count ? location->lines[i].function : NONE,
                                       location->mapping));
    }
    return *claim;
}

static struct stack recorded_stack(const struct result *result, const struct row *row)
{
    return profile_stack(result->profile, result->profile->samples.items[row->sample].stack);
}

/* By the stack as it was recorded, so that no filter moves a row to another part. */
static uint32_t part_of_row(struct sorter *sorter, const struct row *row)
{
    struct stack stack = recorded_stack(sorter->table->result, row);
    struct claim claim = {NONE, 0};

    for (uint32_t i = 0; i < stack.depth; i++)
        claim = stronger(claim, claim_of_location(sorter, stack.locations[i]));
    return claim.name < intern_count(&sorter->names) ? claim.name
                                                     : intern_string(&sorter->names, PART_NO_STACK);
}

static uint32_t location_of_name(struct sorter *sorter, uint32_t name)
{
    while (sorter->locations.count <= name)
        array_push(&sorter->locations, NONE);
    if (sorter->locations.items[name] == NONE)
        sorter->locations.items[name] = frame_table_made_up(sorter->table, intern_item(&sorter->names, name));
    return sorter->locations.items[name];
}

static bool is_foreign(const struct frame_table *table, const struct row *row)
{
    const uint32_t *marks = frame_table_marks(table, row);

    for (uint32_t i = 0; i < row->depth; i++)
        if (marks[row->locations[i]] & MARK_OWN)
            return false;
    return true;
}

static size_t count_matches(struct sorter *sorter, const string_list *names, const struct row *row)
{
    if (!is_foreign(sorter->table, row))
        return 0;

    uint32_t part = part_of_row(sorter, row);
    size_t count = 0;

    array_each (name, names)
        count += text_equal(*name, NOT_MY_CODE) || text_equal(*name, intern_item(&sorter->names, part));
    return count;
}

static void apply_terms(struct sorter *sorter, const string_list *focused, const string_list *ignored)
{
    struct result *result = sorter->table->result;
    size_t kept = 0;

    result->kept = (struct pair){0};
    array_each (row, &result->rows) {
        if ((!focused->count || count_matches(sorter, focused, row) == focused->count) &&
            (!ignored->count || !count_matches(sorter, ignored, row))) {
            pair_add(&result->kept, row->value);
            result->rows.items[kept++] = *row;
        }
    }
    result->rows.count = kept;
}

static void push_made_up(struct sorter *sorter, const struct row *row, index_list *stack)
{
    const struct frame_table *table = sorter->table;

    if (table->result->query.shows_parts) {
        uint32_t part = location_of_name(sorter, part_of_row(sorter, row));

        array_push(stack, part);
    }
    if (table->keeps_only_own) {
        uint32_t all = location_of_name(sorter, intern_string(&sorter->names, NOT_MY_CODE));

        array_push(stack, all);
    }
}

/* The row's tag frames, with the made-up ones in place of the code between them. */
static void replace_code(struct sorter *sorter, const struct row *row, index_list *stack)
{
    uint32_t first_tag = intern_count(&sorter->table->result->profile->locations);
    bool placed = false;

    stack->count = 0;
    for (uint32_t i = 0; i < row->depth; i++) {
        bool is_code = row->locations[i] < first_tag;

        if (!is_code)
            array_push(stack, row->locations[i]);
        else if (!placed)
            push_made_up(sorter, row, stack);
        placed |= is_code;
    }
    if (!placed)
        push_made_up(sorter, row, stack);
}

/* Without this, some rows would have no frame, and flat would fall short of the total. */
static void make_up_frames(struct sorter *sorter)
{
    const struct frame_table *table = sorter->table;
    struct result *result = table->result;
    uint32_t *stacks = indices_new(result->rows.count);
    index_list stack = {0};

    for (size_t i = 0; i < result->rows.count; i++) {
        struct row *row = &result->rows.items[i];

        if (table->keeps_only_own ? !is_foreign(table, row) : row->depth > 0)
            continue;
        replace_code(sorter, row, &stack);
        stacks[i] = intern(&result->foreign_stacks, stack.items, stack.count * sizeof *stack.items);
        row->depth = (uint32_t)stack.count;
    }
    /* Only now have the stacks stopped moving. */
    for (size_t i = 0; i < result->rows.count; i++)
        if (stacks[i] != NONE)
            result->rows.items[i].locations = intern_item(&result->foreign_stacks, stacks[i]);
    array_free(&stack);
    free(stacks);
}

void foreign_settle_rows(struct frame_table *table)
{
    const struct result *result = table->result;
    const struct profile *profile = result->profile;
    string_list focused = names_in_filter(profile, &result->query, FILTER_FOCUS, NULL),
                ignored = names_in_filter(profile, &result->query, FILTER_IGNORE, NULL);
    bool filters = focused.count || ignored.count;
    size_t locations = filters || result->query.shows_parts ? intern_count(&profile->locations) : 0;
    struct sorter sorter = {.table = table,
                            .is_running = profile_type_is(profile, result->type, TYPE_CPU),
                            .of_locations = xcalloc(locations, sizeof(struct claim))};

    for (size_t i = 0; i < locations; i++)
        sorter.of_locations[i].name = NONE;
    if (filters)
        apply_terms(&sorter, &focused, &ignored);
    if (table->keeps_only_own || result->query.shows_parts)
        make_up_frames(&sorter);
    intern_free(&sorter.names);
    intern_free(&sorter.places);
    array_free(&sorter.of_places);
    array_free(&sorter.locations);
    free(sorter.of_locations);
    string_list_free(&focused);
    string_list_free(&ignored);
}

bool foreign_has_parts(const struct profile *profile, const struct query *query)
{
    if (query->mine)
        return true;
    for (uint32_t stack = 0; stack < intern_count(&profile->stacks); stack++)
        if (!profile_stack(profile, stack).depth)
            return true;
    return false;
}

bool foreign_is_part(const struct result *result, uint32_t node)
{
    return result->nodes.items[node].function >= intern_count(&result->profile->strings) &&
           part_is_name(result_function(result, node));
}
