#include "profile/builder.h"

#include "profile/meaning.h"

void builder_init(struct builder *builder)
{
    *builder = (struct builder){.profile = xcalloc(1, sizeof *builder->profile)};
    builder_string(builder, "");
    builder_labels(builder, NULL, 0);
}

void builder_discard(struct builder *builder)
{
    profile_free(builder->profile);
    array_free(&builder->scratch);
    builder->profile = NULL;
}

uint32_t builder_string(struct builder *builder, const char *text)
{
    return intern_string(&builder->profile->strings, text);
}

uint32_t builder_bytes(struct builder *builder, const char *bytes, size_t length)
{
    builder->scratch.count = 0;
    for (const char *nul; length && (nul = memchr(bytes, '\0', length));) {
        text_append(&builder->scratch, bytes, (size_t)(nul - bytes));
        text_add(&builder->scratch, TEXT_NUL);
        length -= (size_t)(nul + 1 - bytes);
        bytes = nul + 1;
    }
    text_append(&builder->scratch, bytes, length);
    return intern(&builder->profile->strings, text_of(&builder->scratch), builder->scratch.count + 1);
}

uint32_t builder_function(struct builder *builder, struct function function)
{
    return intern(&builder->profile->functions, &function, sizeof function);
}

uint32_t builder_location(struct builder *builder, uint32_t mapping, uint64_t address,
                          const struct line *lines, size_t line_count)
{
    size_t size = sizeof(struct location) + line_count * sizeof *lines;
    struct location *location = intern_space(&builder->profile->locations, size);

    *location = (struct location){address, mapping, (uint32_t)line_count};
    for (size_t i = 0; i < line_count; i++)
        location->lines[i] = lines[i];
    return intern(&builder->profile->locations, location, size);
}

uint32_t builder_named_location(struct builder *builder, uint32_t mapping, uint64_t address, uint32_t name)
{
    struct line line = {.function =
                            builder_function(builder, (struct function){.name = name, .system_name = name})};

    return builder_location(builder, mapping, address, &line, 1);
}

uint32_t builder_stack(struct builder *builder, const uint32_t *locations, size_t depth)
{
    return intern(&builder->profile->stacks, locations, depth * sizeof *locations);
}

void builder_relink_stacks(struct builder *builder, uint32_t (*relink)(void *context, uint32_t old),
                           void *context)
{
    struct profile *profile = builder->profile;
    uint32_t *locations = (uint32_t *)profile->stacks.bytes.items;

    for (size_t i = 0; i < profile->stacks.bytes.count / sizeof *locations; i++)
        locations[i] = relink(context, locations[i]);
}

static int compare_labels(const void *left, const void *right, void *context)
{
    const struct label *a = left, *b = right;
    int order = ORDER(a->text == NONE, b->text == NONE);

    order = order ? order : ORDER(a->key, b->key);
    return order ? order : ORDER(a->unused, b->unused);
}

static void sort_labels(struct label *labels, size_t count)
{
    size_t ordered = 1;

    while (ordered < count && compare_labels(&labels[ordered - 1], &labels[ordered], NULL) <= 0)
        ordered++;
    if (ordered >= count)
        return;
    /* The spare field keeps the sort stable. */
    for (size_t i = 0; i < count; i++)
        labels[i].unused = (uint32_t)i;
    sort_items(labels, count, sizeof *labels, compare_labels, NULL);
    for (size_t i = 0; i < count; i++)
        labels[i].unused = 0;
}

struct intern_hint builder_hint_labels(struct label *labels, size_t count)
{
    sort_labels(labels, count);
    return (struct intern_hint){labels, count * sizeof *labels};
}

uint32_t builder_labels(struct builder *builder, struct label *labels, size_t count)
{
    sort_labels(labels, count);
    return intern(&builder->profile->label_sets, labels, count * sizeof *labels);
}

uint32_t builder_input(struct builder *builder, struct input input)
{
    array_push(&builder->profile->inputs, input);
    return (uint32_t)builder->profile->inputs.count - 1;
}

void builder_type(struct builder *builder, const char *name, const char *unit)
{
    struct sample_type type = {builder_string(builder, name), builder_string(builder, unit), .divisor = 1};

    array_push(&builder->profile->types, type);
}

void builder_sample(struct builder *builder, struct sample sample, const int64_t *values)
{
    struct profile *profile = builder->profile;

    array_push(&profile->samples, sample);
    array_reserve(&profile->values, profile->types.count);
    for (size_t type = 0; type < profile->types.count; type++)
        profile->values.items[profile->values.count++] = values[type];
}

/* Which inputs are the base is up to each query, so any label set may come to need its marked twin. */
static void add_marked_sets(struct builder *builder)
{
    struct profile *profile = builder->profile;
    struct label mark = {.key = builder_string(builder, BASE_LABEL), .text = builder_string(builder, "true")};
    uint32_t count = intern_count(&profile->label_sets);
    ARRAY(struct label) labels = {0};

    for (uint32_t index = 0; index < count; index++) {
        struct label_set set = profile_labels(profile, index);

        labels.count = 0;
        array_each (label, &set)
            array_push(&labels, *label);
        array_push(&labels, mark);
        array_push(&profile->marked_sets, builder_labels(builder, labels.items, labels.count));
    }
    array_free(&labels);
}

/* A key's unit is the first that any of its labels states. Without one, the key itself is the best guess. */
static void infer_label_units(struct builder *builder)
{
    struct profile *profile = builder->profile;
    uint32_t bytes = builder_string(builder, "bytes");
    uint32_t alignment = intern_find_string(&profile->strings, "alignment");
    uint32_t request = intern_find_string(&profile->strings, "request");
    uint32_t string_count = intern_count(&profile->strings);
    uint32_t *units = xcalloc(string_count, sizeof *units);

    for (uint32_t index = 0; index < intern_count(&profile->label_sets); index++) {
        struct label_set set = profile_labels(profile, index);

        array_each (label, &set)
            if (units[label->key] == EMPTY_STRING)
                units[label->key] = label->unit;
    }
    for (uint32_t key = 0; key < string_count; key++)
        if (units[key] == EMPTY_STRING)
            units[key] = key == alignment || key == request ? bytes : key;
    profile->label_units = units;
}

struct profile *builder_freeze(struct builder *builder)
{
    struct profile *profile = builder->profile;

    if (profile->inputs.count > 1)
        add_marked_sets(builder);
    infer_label_units(builder);
    meaning_assign(profile);
    builder->profile = NULL;
    builder_discard(builder);
    return profile;
}
