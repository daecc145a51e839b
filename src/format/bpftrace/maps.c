#include "format/bpftrace/maps.h"

#include "format/text_reading.h"
#include "stream/limits.h"

uint32_t bpftrace_maps_find(struct bpftrace_maps *maps, const char *name, enum bpftrace_shape shape)
{
    char *marked = xformat("%d%s", shape, name);
    uint32_t index = intern_string(&maps->names, marked);

    if (index == maps->all.count)
        array_push(&maps->all, (struct bpftrace_map){.shape = shape});
    free(marked);
    return index;
}

static const char *name_of(const struct bpftrace_maps *maps, const struct bpftrace_map *map)
{
    return (const char *)intern_item(&maps->names, (uint32_t)(map - maps->all.items)) + 1;
}

/* Two processes may have one stack, so a key that comes again does not by itself begin a printing. */
void bpftrace_maps_place(struct bpftrace_maps *maps, size_t first, int64_t rank, enum bpftrace_gap gap)
{
    struct bpftrace_entry *entry = &maps->entries.items[first];
    struct bpftrace_map *map = &maps->all.items[entry->map];
    uint32_t printed[] = {entry->map, map->printings, entry->key};
    bool is_apart = !first || entry[-1].map != entry->map || gap == GAP_TEXT ||
                    (gap == GAP_BLANK && map->shape != SHAPE_HISTOGRAM);

    if (!map->printings || rank < map->last_rank ||
        (is_apart && intern_find(&maps->printed, printed, sizeof printed) != NONE))
        printed[1] = ++map->printings;
    intern(&maps->printed, printed, sizeof printed);
    map->last_rank = rank;
    for (size_t i = first; i < maps->entries.count; i++)
        maps->entries.items[i].printing = map->printings;
}

static int compare_histories(const void *left, const void *right, void *context)
{
    const struct bpftrace_entry *a = left, *b = right;

    return a->map != b->map         ? ORDER(a->map, b->map)
           : a->key != b->key       ? ORDER(a->key, b->key)
           : a->bucket != b->bucket ? ORDER(a->bucket, b->bucket)
                                    : ORDER(a->printing, b->printing);
}

/* Whether a script clears a map shows only in this: if it does not, no key vanishes and no value falls. */
static void compare_printings(struct bpftrace_maps *maps)
{
    const struct bpftrace_entry *entries = maps->entries.items;
    long double before = 0, now = 0;

    array_sort(&maps->entries, compare_histories, NULL);
    for (size_t i = 0; i < maps->entries.count; i++) {
        const struct bpftrace_entry *entry = &entries[i], *next = entry + 1;
        struct bpftrace_map *map = &maps->all.items[entry->map];
        bool goes_on = i + 1 < maps->entries.count && next->map == entry->map && next->key == entry->key &&
                       next->bucket == entry->bucket;

        now += (long double)entry->value * (entry->value < 0 ? -1 : 1);
        if (goes_on && next->printing == entry->printing)
            continue;
        map->has_repeats |= goes_on;
        map->has_fallen |= now < before || (goes_on ? next->printing - 1 : map->printings) != entry->printing;
        before = goes_on ? now : 0;
        now = 0;
    }
}

static bool is_cumulative(const struct bpftrace_map *map)
{
    return map->has_repeats && !map->has_fallen;
}

static void add_type(struct builder *builder, const char *map, const char *part, const char *variant)
{
    char *name = xformat("%s%s%s", text_equal(map, "@") && !*part ? "samples" : map, part, variant);

    builder_type(builder, name, "count");
    free(name);
}

static void add_types(struct bpftrace_map *map, const char *name, const struct reading *reading)
{
    struct builder *builder = reading->builder;
    const char *part = map->shape == SHAPE_NUMBER ? "" : map->shape == SHAPE_STATS ? ".total" : ".count";

    map->first_type = (uint32_t)builder->profile->types.count;
    add_type(builder, name, part, "");
    if (map->shape == SHAPE_STATS)
        add_type(builder, name, ".count", "");
    if (is_cumulative(map)) {
        add_type(builder, name, part, ".summed");
        reading_warn(reading,
                     "%s is printed %u times and never falls, so only the last counts; if the script clears "
                     "it, use -sample_index=%s",
                     name, map->printings,
                     profile_type_name(builder->profile, (uint32_t)builder->profile->types.count - 1));
    } else if (map->has_repeats) {
        reading_warn(reading,
                     "%s is printed %u times, and all are added up; if the script does not clear it, use "
                     "-tagfocus=printing=%u",
                     name, map->printings, map->printings);
    }
}

static void declare_maps(struct bpftrace_maps *maps, const struct reading *reading)
{
    text_buffer others = {0};

    array_each (map, &maps->all) {
        if (map->has_stacks)
            add_types(map, name_of(maps, map), reading);
        else
            text_join(&others, ", ", name_of(maps, map));
    }
    if (others.count)
        reading_warn(reading, "left out the maps that have no stack in their keys: %.200s", text_of(&others));
    array_free(&others);
}

struct sampler {
    struct bpftrace_maps *maps;
    struct interner columns; /* a map and a position in its keys */
    ARRAY(int64_t) sides;    /* for each: above 0 if its stacks are of the kernel */
    index_list locations;
    ARRAY(struct label) labels;
};

struct key {
    const struct bpftrace_field *items;
    size_t count;
};

static struct key key_of(const struct bpftrace_maps *maps, const struct bpftrace_entry *entry)
{
    return (struct key){intern_item(&maps->keys, entry->key),
                        intern_size(&maps->keys, entry->key) / sizeof(struct bpftrace_field)};
}

/* The buckets and printings of a key follow one another. */
static bool begins_key(const struct bpftrace_maps *maps, const struct bpftrace_entry *entry)
{
    return entry == maps->entries.items || entry[-1].key != entry->key || entry[-1].map != entry->map;
}

static int64_t *side_of(struct sampler *sampler, uint32_t map, const struct bpftrace_field *field)
{
    uint32_t index = intern_pair(&sampler->columns, map, field->position);

    if (index == sampler->sides.count)
        array_push(&sampler->sides, 0);
    return &sampler->sides.items[index];
}

/* Nothing says which stack is the kstack, but its outermost frames do. */
static void weigh_sides(struct sampler *sampler, const struct bpftrace_entry *entry)
{
    const struct bpftrace_maps *maps = sampler->maps;
    struct key key = key_of(maps, entry);

    array_each (field, &key) {
        if (field->text != NONE)
            continue;

        const uint32_t *lines = intern_item(&maps->stacks, field->stack);
        size_t depth = intern_size(&maps->stacks, field->stack) / sizeof *lines;

        *side_of(sampler, entry->map, field) += bpftrace_frames_side(&maps->frames, lines[depth - 1]);
    }
}

/* The kernel's stack is the callee, then one that may be, and then the program's. */
static uint32_t join_stacks(struct sampler *sampler, const struct bpftrace_entry *entry)
{
    struct bpftrace_maps *maps = sampler->maps;
    struct key key = key_of(maps, entry);

    sampler->locations.count = 0;
    for (int side = 1; side >= -1; side--) {
        array_each (field, &key) {
            if (field->text != NONE || ORDER(*side_of(sampler, entry->map, field), 0) != side)
                continue;

            const uint32_t *lines = intern_item(&maps->stacks, field->stack);

            for (size_t i = 0; i < intern_size(&maps->stacks, field->stack) / sizeof *lines; i++)
                array_push(&sampler->locations, bpftrace_frames_locate(&maps->frames, lines[i], side > 0));
        }
    }
    if (!sampler->locations.count)
        array_push(
            &sampler->locations,
            bpftrace_frames_locate(&maps->frames, intern_string(&maps->frames.lines, "[no stack]"), false));
    return builder_stack(maps->frames.builder, sampler->locations.items, sampler->locations.count);
}

static void add_label(struct sampler *sampler, const char *key, uint32_t text)
{
    array_push(&sampler->labels, label_from_string(sampler->maps->frames.builder, key, text));
}

static uint32_t make_labels(struct sampler *sampler, const struct bpftrace_entry *entry)
{
    const struct bpftrace_maps *maps = sampler->maps;
    struct key key = key_of(maps, entry);
    struct builder *builder = maps->frames.builder;

    sampler->labels.count = 0;
    array_each (field, &key) {
        char name[16];

        snprintf(name, sizeof name, "key%u", field->position);
        if (field->text != NONE)
            add_label(sampler, name, field->text);
    }
    if (entry->bucket != EMPTY_STRING)
        add_label(sampler, "bucket", entry->bucket);
    if (maps->all.items[entry->map].has_repeats)
        array_push(&sampler->labels, (struct label){.key = builder_string(builder, "printing"),
                                                    .text = NONE,
                                                    .number = entry->printing});
    return builder_labels(builder, sampler->labels.items, sampler->labels.count);
}

static void add_samples(struct bpftrace_maps *maps)
{
    struct builder *builder = maps->frames.builder;
    struct sampler sampler = {.maps = maps};
    size_t types = builder->profile->types.count;
    int64_t *values = xcalloc(types, sizeof *values);
    struct sample sample = {0};

    array_each (entry, &maps->entries)
        if (begins_key(maps, entry))
            weigh_sides(&sampler, entry);
    array_each (entry, &maps->entries) {
        const struct bpftrace_map *map = &maps->all.items[entry->map];
        bool counts = !is_cumulative(map) || entry->printing == map->printings;
        int64_t *value = values + map->first_type;

        if (!map->has_stacks)
            continue;
        memset(values, 0, types * sizeof *values);
        *value++ = counts ? entry->value : 0;
        if (map->shape == SHAPE_STATS)
            *value++ = counts ? entry->count : 0;
        if (is_cumulative(map))
            *value = entry->value;
        if (begins_key(maps, entry))
            sample.stack = join_stacks(&sampler, entry);
        sample.labels = make_labels(&sampler, entry);
        builder_sample(builder, sample, values);
    }
    free(values);
    intern_free(&sampler.columns);
    array_free(&sampler.sides);
    array_free(&sampler.locations);
    array_free(&sampler.labels);
}

bool bpftrace_maps_finish(struct bpftrace_maps *maps, const struct reading *reading, struct error *err)
{
    struct profile *profile = reading->builder->profile;

    compare_printings(maps);
    declare_maps(maps, reading);
    if (!profile->types.count)
        return error_set_kind(err, ERROR_FOREIGN,
                              "not a profile: it is bpftrace's output, but no map has a stack in its key and "
                              "a number as its value, as `@[kstack, ustack] = count()` has");
    if (!limits_check(profile, reading->stream->limit, err))
        return false;
    /* Each map is a column of every sample. */
    if (maps->entries.count * profile->types.count > reading->stream->limit / sizeof(int64_t))
        return stream_refuse_size(reading->stream->limit, err);
    profile->default_type = profile->types.items[0].name;
    builder_input(reading->builder, (struct input){.name = builder_string(reading->builder, reading->name)});
    add_samples(maps);
    if (maps->frames.nameless)
        reading_warn(reading,
                     "%zu of its %zu distinct frames are only addresses: bpftrace needs the program to have "
                     "symbols, and to be running when the map is printed",
                     maps->frames.nameless, maps->frames.locations.count);
    return true;
}

void bpftrace_maps_free(struct bpftrace_maps *maps)
{
    bpftrace_frames_free(&maps->frames);
    intern_free(&maps->names);
    intern_free(&maps->stacks);
    intern_free(&maps->keys);
    intern_free(&maps->printed);
    array_free(&maps->all);
    array_free(&maps->entries);
}
