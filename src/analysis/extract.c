#include "analysis/extract.h"

struct extraction {
    const struct result *result;
    const struct profile *profile;
    struct builder *builder;
    uint32_t *locations;  /* for each span: its copy, or NONE */
    uint32_t *label_sets; /* likewise for each label set */
};

struct query extract_query(const struct query *query)
{
    struct query exact = query_at(query, BY_ADDRESSES);

    exact.keeps_lines = exact.unpacks = true;
    exact.mean = exact.collapse_recursion = exact.comparing = false;
    return exact;
}

static uint32_t copy_string(const struct extraction *from, uint32_t string)
{
    return builder_string(from->builder, profile_string(from->profile, string));
}

void extract_timing(const struct profile *profile, struct builder *builder)
{
    struct input input = {.time_nanos = profile->time_nanos, .duration_nanos = profile->duration_nanos};
    struct profile *copy = builder->profile;

    array_each (each, &profile->inputs)
        input.period = MAX(input.period, each->period);
    builder_input(builder, input);
    copy->time_nanos = input.time_nanos;
    copy->duration_nanos = input.duration_nanos;
    copy->period_type.name = builder_string(builder, profile_string(profile, profile->period_type.name));
    copy->period_type.unit = builder_string(builder, profile_string(profile, profile->period_type.unit));
}

/* drop_frames is left out, having been applied. */
static void copy_header(const struct extraction *from)
{
    const struct profile *profile = from->profile;
    struct profile *copy = from->builder->profile;

    for (uint32_t type = 0; type < profile->types.count; type++) {
        builder_type(from->builder, profile_type_name(profile, type), profile_type_unit(profile, type));
        array_last(&copy->types).divisor = profile->types.items[type].divisor;
    }
    array_each (mapping, &profile->mappings) {
        array_push(&copy->mappings, *mapping);
        array_last(&copy->mappings).file = copy_string(from, mapping->file);
        array_last(&copy->mappings).build_id = copy_string(from, mapping->build_id);
    }
    array_each (comment, &profile->comments)
        array_push(&copy->comments, copy_string(from, *comment));
    copy->default_type = copy_string(from, profile->default_type);
    copy->doc_url = copy_string(from, profile->doc_url);
    extract_timing(profile, from->builder);
}

static struct line copy_line(const struct extraction *from, struct line line)
{
    struct function function = *profile_function(from->profile, line.function);

    function.name = copy_string(from, function.name);
    function.system_name = copy_string(from, function.system_name);
    function.file = copy_string(from, function.file);
    line.function = builder_function(from->builder, function);
    return line;
}

static uint32_t copy_location(const struct extraction *from, uint32_t index)
{
    const struct location *location = profile_location(from->profile, index);
    struct span span = from->result->spans.items[index];
    ARRAY(struct line) lines = {0};

    for (uint32_t i = span.count; location->line_count && i-- > 0;)
        array_push(&lines, copy_line(from, location->lines[from->result->frame_lines.items[span.first + i]]));

    uint32_t copy =
        builder_location(from->builder, location->mapping, location->address, lines.items, lines.count);

    array_free(&lines);
    return copy;
}

/* A tag frame, or NOT_MY_CODE. */
static uint32_t make_up_location(const struct extraction *from, uint32_t index)
{
    const struct result *result = from->result;
    uint32_t node = frame_node(result->frames.items[result->spans.items[index].first]);
    struct function function = {.name = builder_string(from->builder, result_function(result, node))};

    function.file = builder_string(from->builder, result_name(result, result->nodes.items[node].file));
    return builder_location(from->builder, NONE, 0,
                            &(struct line){.function = builder_function(from->builder, function)}, 1);
}

/* Those in use, in the profile's order. */
static void copy_locations(const struct extraction *from)
{
    const struct result *result = from->result;
    bool *used = xcalloc(result->spans.count, sizeof *used);

    array_each (row, &result->rows)
        for (uint32_t i = 0; i < row->depth; i++)
            used[row->locations[i]] = true;
    for (uint32_t i = 0; i < result->spans.count; i++)
        if (used[i] && result->spans.items[i].count)
            from->locations[i] = i < intern_count(&from->profile->locations) ? copy_location(from, i)
                                                                             : make_up_location(from, i);
    free(used);
}

static uint32_t copy_labels(const struct extraction *from, uint32_t index)
{
    if (from->label_sets[index] != NONE)
        return from->label_sets[index];

    struct label_set set = profile_labels(from->profile, index);
    ARRAY(struct label) labels = {0};

    array_each (label, &set) {
        struct label copy = *label;

        if (from->result->hidden_keys[label->key] &&
            !text_equal(profile_string(from->profile, label->key), BASE_LABEL))
            continue;
        copy.key = copy_string(from, label->key);
        copy.text = label->text == NONE ? NONE : copy_string(from, label->text);
        copy.unit = copy_string(from, label->unit);
        array_push(&labels, copy);
    }
    from->label_sets[index] = builder_labels(from->builder, labels.items, labels.count);
    array_free(&labels);
    return from->label_sets[index];
}

static bool copy_samples(const struct extraction *from, const struct progress *progress, struct error *err)
{
    const struct result *result = from->result;
    int64_t *zeros = xcalloc(from->profile->types.count, sizeof *zeros);
    index_list stack = {0};
    bool ok = true;

    array_reserve(&stack, 1);
    for (size_t i = 0; ok && i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];
        struct sample sample = {.labels = copy_labels(from, row->labels)};

        stack.count = 0;
        for (uint32_t at = 0; at < row->depth; at++)
            if (from->locations[row->locations[at]] != NONE)
                array_push(&stack, from->locations[row->locations[at]]);
        sample.stack = builder_stack(from->builder, stack.items, stack.count);
        builder_sample(from->builder, sample, zeros);
        ok = progress_step(progress, "Exporting", i, result->rows.count, err);
    }
    array_free(&stack);
    free(zeros);
    return ok;
}

static void copy_values(const struct result *result, struct profile *copy)
{
    for (size_t i = 0; i < result->rows.count; i++)
        copy->values.items[i * copy->types.count + result->type] =
            result_net(result, result->rows.items[i].value);
}

/* The sample type has no say in which rows a query keeps, so those of another type line up. */
static bool copy_other_values(const struct result *result, uint32_t type, const struct progress *progress,
                              struct profile *copy, struct error *err)
{
    char *number = xformat("%u", type);
    struct query query = result->query;
    struct result *other = NULL;

    query.sample_index = number;

    bool ok = result_run(result->loaded, &query, progress, &other, err);

    if (ok)
        copy_values(other, copy);
    result_release(other);
    free(number);
    return ok;
}

bool extract_profile(const struct result *result, const struct progress *progress, struct builder *builder,
                     struct error *err)
{
    struct extraction from = {result, result->profile, builder, indices_new(result->spans.count),
                              indices_new(intern_count(&result->profile->label_sets))};

    copy_header(&from);
    copy_locations(&from);

    bool ok = copy_samples(&from, progress, err);

    if (ok)
        copy_values(result, builder->profile);
    for (uint32_t type = 0; ok && type < result->profile->types.count; type++)
        ok = type == result->type || copy_other_values(result, type, progress, builder->profile, err);
    free(from.locations);
    free(from.label_sets);
    return ok;
}

uint32_t *extract_node_locations(const struct result *result)
{
    uint32_t *locations = indices_new(result->nodes.count);

    for (uint32_t location = intern_count(&result->profile->locations); location-- > 0;) {
        struct span span = result->spans.items[location];

        for (uint32_t i = 0; i < span.count; i++)
            locations[frame_node(result->frames.items[span.first + i])] = location;
    }
    return locations;
}
