/* The pprof protobuf format: resolves the ids of a pprof_file, and fills the builder. */
#include <inttypes.h>

#include "format/pprof/detect.h"
#include "format/pprof/pprof_file.h"
#include "format/reader.h"
#include "profile/benchmarks.h"

/* From the file's ids to our indices. Ids are mostly 1, 2, 3..., which an array serves. */
struct id_map {
    uint32_t *small;
    size_t small_count;
    struct interner large;
    index_list large_targets;
    size_t added;
    bool by_position; /* no record has an id, so they count from 1 */
};

struct linker {
    const struct reading *reading;
    struct builder *builder;
    struct pprof_file file;
    struct id_map mappings, functions, locations;
    index_list label_sets; /* for each staged label record */
    index_list base_marks; /* likewise: whether it had BASE_LABEL */
    const char *flaw;      /* the first broken rule that we could read past */
    bool bad_string;
};

static void note_flaw(struct linker *linker, const char *flaw)
{
    if (!linker->flaw)
        linker->flaw = flaw;
}

static void id_map_init(struct id_map *map, size_t count)
{
    map->small_count = count * 2 + 16;
    map->small = indices_new(map->small_count);
}

static void id_map_free(struct id_map *map)
{
    free(map->small);
    intern_free(&map->large);
    array_free(&map->large_targets);
}

static uint32_t id_map_get(const struct id_map *map, uint64_t id)
{
    if (id < map->small_count)
        return map->small[id];

    uint32_t index = intern_find(&map->large, &id, sizeof id);

    return index < map->large_targets.count ? map->large_targets.items[index] : NONE;
}

static bool add_id(struct linker *linker, struct id_map *map, const char *kind, uint64_t id, uint32_t target,
                   struct error *err)
{
    map->added++;
    if (id == 0)
        note_flaw(linker, map->by_position ? "its records have no ids, so they were numbered in order"
                                           : "it uses the reserved id 0");
    id = map->by_position ? map->added : id;

    uint32_t known = id_map_get(map, id);

    if (known != NONE)
        return known == target || error_set(err, "corrupt: two different %ss have the id %" PRIu64, kind, id);
    if (id < map->small_count) {
        map->small[id] = target;
    } else {
        intern(&map->large, &id, sizeof id);
        array_push(&map->large_targets, target);
    }
    return true;
}

static uint32_t required_string(struct linker *linker, int64_t index)
{
    if ((uint64_t)index < linker->file.strings.count)
        return linker->file.strings.items[index];
    linker->bad_string = true;
    return EMPTY_STRING;
}

/* Index 0 means "not set", even in a file whose first string is not empty. */
static uint32_t optional_string(struct linker *linker, int64_t index)
{
    return index ? required_string(linker, index) : EMPTY_STRING;
}

static int32_t narrow(int64_t number)
{
    return (int32_t)CLAMP(number, INT32_MIN, INT32_MAX);
}

static bool link_header(struct linker *linker, struct error *err)
{
    const Pb__Profile *header = linker->file.header;
    struct profile *profile = linker->builder->profile;

    if (!linker->file.strings.count)
        return error_set(err, "cut off: it has no string table");
    if (!header->n_sample_type)
        return error_set(err, "cut off: it has no sample types");
    if (profile->samples.count && linker->file.samples.values_each != header->n_sample_type)
        return error_set(err, "corrupt: its samples have %zu values for %zu sample types",
                         linker->file.samples.values_each, header->n_sample_type);
    if (linker->file.strings.items[0] != EMPTY_STRING)
        note_flaw(linker, "its first string is not empty");
    for (size_t i = 0; i < header->n_sample_type; i++)
        array_push(&profile->types,
                   (struct sample_type){required_string(linker, header->sample_type[i]->type),
                                        optional_string(linker, header->sample_type[i]->unit), .divisor = 1});
    if (header->period_type)
        profile->period_type =
            (struct sample_type){required_string(linker, header->period_type->type),
                                 optional_string(linker, header->period_type->unit), .divisor = 1};
    for (size_t i = 0; i < header->n_comment; i++)
        array_push(&profile->comments, required_string(linker, header->comment[i]));
    profile->default_type = optional_string(linker, header->default_sample_type);
    profile->drop_frames = optional_string(linker, header->drop_frames);
    profile->keep_frames = optional_string(linker, header->keep_frames);
    profile->doc_url = optional_string(linker, header->doc_url);
    profile->time_nanos = header->time_nanos;
    profile->duration_nanos = header->duration_nanos;
    builder_input(linker->builder,
                  (struct input){.name = builder_string(linker->builder, linker->reading->name),
                                 .time_nanos = header->time_nanos,
                                 .duration_nanos = header->duration_nanos,
                                 .period = header->period,
                                 .benchmarks = benchmarks_comment_of(profile)});
    return true;
}

static bool link_mappings(struct linker *linker, struct error *err)
{
    const Pb__Profile *header = linker->file.header;

    id_map_init(&linker->mappings, header->n_mapping);
    for (uint32_t i = 0; i < header->n_mapping; i++) {
        const Pb__Mapping *raw = header->mapping[i];

        array_push(&linker->builder->profile->mappings,
                   (struct mapping){raw->memory_start, raw->memory_limit, raw->file_offset,
                                    optional_string(linker, raw->filename),
                                    optional_string(linker, raw->build_id), raw->has_functions != 0,
                                    raw->has_filenames != 0, raw->has_line_numbers != 0,
                                    .has_inlines = raw->has_inline_frames != 0});
        if (!add_id(linker, &linker->mappings, "mapping", raw->id, i, err))
            return false;
    }
    return true;
}

static bool link_functions(struct linker *linker, struct error *err)
{
    id_map_init(&linker->functions, linker->file.functions.count);
    intern_expect(&linker->builder->profile->functions, linker->file.functions.count);
    linker->functions.by_position = true;
    array_each (raw, &linker->file.functions)
        linker->functions.by_position &= raw->id == 0;
    array_each (line, &linker->file.lines)
        linker->functions.by_position &= line->function_id != 0;
    array_each (raw, &linker->file.functions) {
        struct function function = {required_string(linker, raw->name),
                                    optional_string(linker, raw->system_name),
                                    optional_string(linker, raw->file), narrow(raw->start_line)};

        if (!add_id(linker, &linker->functions, "function", raw->id,
                    builder_function(linker->builder, function), err))
            return false;
    }
    return true;
}

static struct line link_line(struct linker *linker, const struct raw_line *raw)
{
    uint32_t function = id_map_get(&linker->functions, raw->function_id);

    if (function == NONE) {
        note_flaw(linker, "it refers to functions that it lacks, which show as unknown; it may be cut off");
        function = builder_function(linker->builder, (struct function){0});
    }
    return (struct line){.function = function, .number = narrow(raw->number), .column = narrow(raw->column)};
}

static bool link_locations(struct linker *linker, struct error *err)
{
    ARRAY(struct line) lines = {0};
    size_t next_line = 0;
    bool ok = true;

    id_map_init(&linker->locations, linker->file.locations.count);
    intern_expect(&linker->builder->profile->locations, linker->file.locations.count);
    intern_space(&linker->builder->profile->locations,
                 linker->file.locations.count * sizeof(struct location) +
                     linker->file.lines.count * sizeof(struct line));
    for (size_t i = 0; ok && i < linker->file.locations.count; i++) {
        const struct raw_location *raw = &linker->file.locations.items[i];

        lines.count = 0;
        while (lines.count < raw->line_count) {
            struct line line = link_line(linker, &linker->file.lines.items[next_line++]);

            array_push(&lines, line);
        }
        ok = add_id(linker, &linker->locations, "location", raw->id,
                    builder_location(linker->builder, id_map_get(&linker->mappings, raw->mapping_id),
                                     raw->address, lines.items, lines.count),
                    err);
    }
    array_free(&lines);
    return ok;
}

static void link_label_set(struct linker *linker, const Pb__Sample *sample)
{
    const struct profile *profile = linker->builder->profile;
    ARRAY(struct label) labels = {0};
    bool is_base = false;

    for (size_t i = 0; i < sample->n_label; i++) {
        const Pb__Label *raw = sample->label[i];
        struct label label = {.key = required_string(linker, raw->key), .text = NONE};

        if (raw->str) {
            label.text = required_string(linker, raw->str);
        } else {
            label.number = raw->num;
            label.unit = optional_string(linker, raw->num_unit);
        }
        if (raw->str && text_equal(profile_string(profile, label.key), BASE_LABEL) &&
            text_equal(profile_string(profile, label.text), "true"))
            is_base = true;
        else if (raw->str || raw->num || raw->num_unit) /* a label with none of these has no value */
            array_push(&labels, label);
    }
    array_push(&linker->label_sets, builder_labels(linker->builder, labels.items, labels.count));
    array_push(&linker->base_marks, is_base);
    array_free(&labels);
}

static bool link_labels(struct linker *linker, struct error *err)
{
    const struct interner *records = &linker->file.samples.label_records;

    for (uint32_t i = 0; i < intern_count(records); i++) {
        Pb__Sample *sample = pb__sample__unpack(NULL, intern_size(records, i), intern_item(records, i));

        if (!sample)
            return error_set(err, "corrupt: a label cannot be decoded");
        link_label_set(linker, sample);
        pb__sample__free_unpacked(sample, NULL);
    }
    return true;
}

static uint32_t link_location(void *context, uint32_t code)
{
    struct linker *linker = context;
    uint32_t location = id_map_get(&linker->locations, id_codes_look_up(&linker->file.samples.codes, code));

    if (location != NONE)
        return location;
    note_flaw(linker, "it refers to locations that it lacks, which show as unknown; it may be cut off");
    return builder_location(linker->builder, NONE, 0, NULL, 0);
}

/* As in most files: the locations are distinct, and count from 1. */
static bool codes_are_locations(const struct linker *linker)
{
    for (uint64_t code = 0; code <= linker->file.samples.codes.largest; code++)
        if (id_map_get(&linker->locations, code + 1) != code)
            return false;
    return true;
}

/* A saved diff holds its base as marked samples with negated values. */
static uint32_t move_to_base(struct linker *linker, int64_t *values)
{
    struct profile *profile = linker->builder->profile;

    if (profile->inputs.count == 1) {
        struct input base = profile->inputs.items[0];

        base.side = SIDE_BASE;
        base.benchmarks = EMPTY_STRING;
        base.duration_nanos = 0; /* the file has only the sum of both */
        builder_input(linker->builder, base);
    }
    for (size_t type = 0; type < profile->types.count; type++)
        values[type] = values[type] == INT64_MIN ? INT64_MAX : -values[type];
    return 1;
}

static void link_samples(struct linker *linker)
{
    struct profile *profile = linker->builder->profile;

    if (!codes_are_locations(linker))
        builder_relink_stacks(linker->builder, link_location, linker);
    for (size_t i = 0; i < profile->samples.count; i++) {
        struct sample *sample = &profile->samples.items[i];

        if (linker->base_marks.items[sample->labels])
            sample->input = move_to_base(linker, profile->values.items + i * profile->types.count);
        sample->labels = linker->label_sets.items[sample->labels];
    }
}

static bool link_all(struct linker *linker, struct error *err)
{
    bool ok = link_header(linker, err) && link_mappings(linker, err) && link_functions(linker, err) &&
              link_locations(linker, err) && link_labels(linker, err);

    if (linker->bad_string)
        return error_set(err, "cut off or corrupt: it refers to strings past the %zu that it has",
                         linker->file.strings.count);
    if (ok)
        link_samples(linker);
    return ok;
}

static bool read_pprof(const struct reading *reading, struct error *err)
{
    struct linker linker = {.reading = reading, .builder = reading->builder};
    bool is_read = pprof_file_read(&linker.file, reading->stream, reading->builder, err);
    bool ok = is_read && link_all(&linker, err);
    /* Samples of another width end the reading before the second string table begins. */
    bool is_joined = linker.file.type_runs > 1 && linker.file.empty_strings >= (is_read ? 2U : 1U);

    if (is_joined && (ok || error_is_damage(err)))
        ok = error_set(err,
                       "holds several profiles, joined as by cat; name their files one by one to merge them");
    if (ok && linker.flaw)
        reading_warn(reading, "%s", linker.flaw);
    pprof_file_free(&linker.file);
    id_map_free(&linker.mappings);
    id_map_free(&linker.functions);
    id_map_free(&linker.locations);
    array_free(&linker.label_sets);
    array_free(&linker.base_marks);
    return ok;
}

const struct reader pprof_reader = {"pprof", pprof_detect, .read = read_pprof, .preview = PREVIEW_WHOLE,
                                    .extension = "pb.gz"};
