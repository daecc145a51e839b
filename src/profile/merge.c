#include "profile/merge.h"

#include <math.h>

#include "base/units.h"
#include "profile/events.h"
#include "profile/goroutines.h"

/* The same code at another load address is the same mapping. */
struct mapping_key {
    uint64_t pages, offset;
    uint32_t identity; /* the build id, or else the file */
    uint32_t repeat;   /* tells look-alikes within one part apart */
};

/* One part on its way in: where each of its indices went, or NONE until it is needed. */
struct transfer {
    struct builder *builder;
    const struct profile *part;
    uint32_t *strings, *mappings, *functions, *locations, *stacks, *label_sets, *inputs;
    uint32_t *columns; /* for each merged sample type, the part's */
    int64_t *factors;
    ARRAY(struct line) lines;
    ARRAY(struct label) labels;
    index_list frames;
    bool drops_identities;
};

static uint32_t move_string(struct transfer *transfer, uint32_t index)
{
    if (transfer->strings[index] == NONE)
        transfer->strings[index] =
            intern(&transfer->builder->profile->strings, profile_string(transfer->part, index),
                   intern_size(&transfer->part->strings, index));
    return transfer->strings[index];
}

static void move_mappings(struct merger *merger, struct transfer *transfer)
{
    struct profile *whole = merger->builder.profile;
    struct interner seen = {0};
    uint32_t *repeats = xcalloc(transfer->part->mappings.count, sizeof *repeats);

    for (size_t i = 0; i < transfer->part->mappings.count; i++) {
        struct mapping mapping = transfer->part->mappings.items[i];

        mapping.file = move_string(transfer, mapping.file);
        mapping.build_id = move_string(transfer, mapping.build_id);

        struct mapping_key key = {(mapping.limit - mapping.start + 4095) / 4096, mapping.offset,
                                  mapping.build_id ? mapping.build_id : mapping.file, 0};
        uint32_t repeat = repeats[intern(&seen, &key, sizeof key)]++;

        key.repeat = repeat;
        transfer->mappings[i] = intern(&merger->mapping_keys, &key, sizeof key);
        if (transfer->mappings[i] == whole->mappings.count)
            array_push(&whole->mappings, mapping);
    }
    free(repeats);
    intern_free(&seen);
}

static uint32_t move_function(struct transfer *transfer, uint32_t index)
{
    if (transfer->functions[index] == NONE) {
        struct function function = *profile_function(transfer->part, index);

        function.name = move_string(transfer, function.name);
        function.system_name = move_string(transfer, function.system_name);
        function.file = move_string(transfer, function.file);
        transfer->functions[index] = builder_function(transfer->builder, function);
    }
    return transfer->functions[index];
}

static uint32_t move_location(struct transfer *transfer, uint32_t index)
{
    if (transfer->locations[index] != NONE)
        return transfer->locations[index];

    const struct location *location = profile_location(transfer->part, index);
    uint32_t mapping = location->mapping == NONE ? NONE : transfer->mappings[location->mapping];
    uint64_t address = location->address;

    if (mapping != NONE)
        address += transfer->builder->profile->mappings.items[mapping].start -
                   transfer->part->mappings.items[location->mapping].start;
    transfer->lines.count = 0;
    for (uint32_t i = 0; i < location->line_count; i++) {
        struct line line = location->lines[i];

        line.function = move_function(transfer, line.function);
        array_push(&transfer->lines, line);
    }
    return transfer->locations[index] = builder_location(transfer->builder, mapping, address,
                                                         transfer->lines.items, transfer->lines.count);
}

static uint32_t move_stack(struct transfer *transfer, uint32_t index)
{
    if (transfer->stacks[index] == NONE) {
        struct stack stack = profile_stack(transfer->part, index);

        transfer->frames.count = 0;
        for (uint32_t i = 0; i < stack.depth; i++)
            array_push(&transfer->frames, move_location(transfer, stack.locations[i]));
        transfer->stacks[index] = builder_stack(transfer->builder, transfer->frames.items, stack.depth);
    }
    return transfer->stacks[index];
}

static uint32_t move_labels(struct transfer *transfer, uint32_t index)
{
    if (transfer->label_sets[index] == NONE) {
        struct label_set set = profile_labels(transfer->part, index);

        transfer->labels.count = 0;
        array_each (label, &set) {
            struct label moved = *label;

            if (transfer->drops_identities &&
                goroutine_label_identifies(profile_string(transfer->part, label->key)))
                continue;
            moved.key = move_string(transfer, label->key);
            moved.text = label->text == NONE ? NONE : move_string(transfer, label->text);
            moved.unit = move_string(transfer, label->unit);
            array_push(&transfer->labels, moved);
        }
        transfer->label_sets[index] =
            builder_labels(transfer->builder, transfer->labels.items, transfer->labels.count);
    }
    return transfer->label_sets[index];
}

static bool multiply(int64_t *value, int64_t factor, struct error *err)
{
    return !__builtin_mul_overflow(*value, factor, value) ||
           error_set(err, "a value overflows 64 bits in the common unit");
}

static bool fail_without_common_type(const struct profile *whole, const struct profile *part,
                                     struct error *err)
{
    text_buffer ours = {0}, theirs = {0};

    for (uint32_t type = 0; type < part->types.count; type++)
        text_join(&ours, ", ", profile_type_name(part, type));
    for (uint32_t type = 0; type < whole->types.count; type++)
        text_join(&theirs, ", ", profile_type_name(whole, type));
    error_format(err, "no sample type in common with %s (%s against %s)",
                 profile_string(whole, whole->inputs.items[0].name), text_of(&ours), text_of(&theirs));
    array_free(&ours);
    array_free(&theirs);
    return false;
}

/* Finds each merged type in the part, and drops those that it lacks. */
static bool share_types(struct transfer *transfer, struct error *err)
{
    struct profile *whole = transfer->builder->profile;
    const struct profile *part = transfer->part;
    size_t before = whole->types.count, kept = 0, values = 0;

    for (uint32_t type = 0; type < before; type++) {
        uint32_t name = intern_find_string(&part->strings, profile_type_name(whole, type));

        transfer->columns[type] = NONE;
        for (uint32_t own = 0; own < part->types.count; own++)
            if (part->types.items[own].name == name && (transfer->columns[type] == NONE || own == type))
                transfer->columns[type] = own;
        kept += transfer->columns[type] != NONE;
    }
    if (kept == 0)
        return fail_without_common_type(whole, part, err);
    if (kept == before)
        return true;
    for (size_t i = 0; i < whole->values.count; i++)
        if (transfer->columns[i % before] != NONE)
            whole->values.items[values++] = whole->values.items[i];
    whole->values.count = values;
    whole->types.count = 0;
    for (uint32_t type = 0; type < before; type++) {
        if (transfer->columns[type] == NONE)
            continue;
        transfer->columns[whole->types.count] = transfer->columns[type];
        whole->types.items[whole->types.count++] = whole->types.items[type];
    }
    return true;
}

static bool share_units(struct transfer *transfer, struct error *err)
{
    struct profile *whole = transfer->builder->profile;

    for (uint32_t type = 0; type < whole->types.count; type++) {
        const char *unit = profile_type_unit(transfer->part, transfer->columns[type]);
        double ratio;

        if (!units_ratio(unit, profile_type_unit(whole, type), &ratio))
            return error_set(err, "its %s is in %s, but that of %s is in %s", profile_type_name(whole, type),
                             unit, profile_string(whole, whole->inputs.items[0].name),
                             profile_type_unit(whole, type));
        transfer->factors[type] = ratio < 1 ? 1 : llround(ratio);
        if (ratio >= 1)
            continue;
        whole->types.items[type].unit = builder_string(transfer->builder, unit);
        for (size_t i = type; i < whole->values.count; i += whole->types.count)
            if (!multiply(&whole->values.items[i], llround(1 / ratio), err))
                return false;
    }
    return true;
}

/* The larger of two powers of ten serves both. */
static bool share_divisors(struct transfer *transfer, struct error *err)
{
    struct profile *whole = transfer->builder->profile;

    for (uint32_t type = 0; type < whole->types.count; type++) {
        int64_t own = transfer->part->types.items[transfer->columns[type]].divisor;
        int64_t before = whole->types.items[type].divisor, common = MAX(own, before);

        whole->types.items[type].divisor = common;
        if (!multiply(&transfer->factors[type], common / own, err))
            return false;
        for (size_t i = type; common > before && i < whole->values.count; i += whole->types.count)
            if (!multiply(&whole->values.items[i], common / before, err))
                return false;
    }
    return true;
}

/* Two profiles may both count "samples" and still have sampled different things. */
static bool share_period(struct transfer *transfer, double *ratio, struct error *err)
{
    struct profile *whole = transfer->builder->profile;
    struct sample_type own = {move_string(transfer, transfer->part->period_type.name),
                              move_string(transfer, transfer->part->period_type.unit), .divisor = 1};

    *ratio = 1;
    if (whole->period_type.name == EMPTY_STRING)
        whole->period_type = own;
    if (own.name == EMPTY_STRING ||
        (own.name == whole->period_type.name &&
         units_ratio(profile_string(whole, own.unit), profile_string(whole, whole->period_type.unit), ratio)))
        return true;
    return error_set(err, "it sampled %s (%s), but %s sampled %s (%s)", profile_string(whole, own.name),
                     profile_string(whole, own.unit), profile_string(whole, whole->inputs.items[0].name),
                     profile_string(whole, whole->period_type.name),
                     profile_string(whole, whole->period_type.unit));
}

static bool has_same_types(const struct profile *whole, const struct profile *part)
{
    bool same = whole->types.count == part->types.count;

    for (uint32_t type = 0; same && type < part->types.count; type++)
        same = text_equal(profile_type_name(whole, type), profile_type_name(part, type));
    return same;
}

static void add_comment(struct merger *merger, uint32_t text)
{
    index_list *comments = &merger->builder.profile->comments;

    if (intern(&merger->comments, &text, sizeof text) == comments->count)
        array_push(comments, text);
}

static void move_header(struct merger *merger, struct transfer *transfer)
{
    struct profile *whole = merger->builder.profile;
    const struct profile *part = transfer->part;

    if (whole->inputs.count == 0) {
        for (uint32_t type = 0; type < part->types.count; type++)
            builder_type(&merger->builder, profile_type_name(part, type), profile_type_unit(part, type));
        whole->drop_frames = move_string(transfer, part->drop_frames);
        whole->keep_frames = move_string(transfer, part->keep_frames);
    }
    if (whole->default_type == EMPTY_STRING)
        whole->default_type = move_string(transfer, part->default_type);
    if (whole->doc_url == EMPTY_STRING)
        whole->doc_url = move_string(transfer, part->doc_url);
    whole->merged = whole->inputs.count > 0 || part->merged;
    array_each (comment, &part->comments)
        add_comment(merger, move_string(transfer, *comment));
    array_each (warning, &part->warnings)
        array_push(&whole->warnings, xstrdup(*warning));
}

static void move_inputs(struct transfer *transfer, enum merge_mode mode, double period_ratio)
{
    struct profile *whole = transfer->builder->profile;

    for (size_t i = 0; i < transfer->part->inputs.count; i++) {
        struct input input = transfer->part->inputs.items[i];

        if (input.side == SIDE_BASE && (mode == MERGE_NEW_ONLY || mode == MERGE_NEW_AS_BASE))
            continue;
        if (mode == MERGE_AS_BASE || mode == MERGE_NEW_AS_BASE)
            input.side = input.side == SIDE_NEW ? SIDE_BASE : SIDE_NEW;
        input.name = move_string(transfer, input.name);
        input.benchmarks = move_string(transfer, input.benchmarks);
        input.period = llround(fmin((double)input.period * period_ratio, 0x1p62));
        transfer->inputs[i] = builder_input(transfer->builder, input);
        if (input.time_nanos && (!whole->time_nanos || input.time_nanos < whole->time_nanos))
            whole->time_nanos = input.time_nanos;
        if (__builtin_add_overflow(whole->duration_nanos, input.duration_nanos, &whole->duration_nanos))
            whole->duration_nanos = INT64_MAX;
    }
}

static bool move_samples(struct transfer *transfer, struct error *err)
{
    const struct profile *part = transfer->part;
    size_t type_count = transfer->builder->profile->types.count;
    int64_t *values = xcalloc(type_count, sizeof *values);
    bool ok = true;

    for (size_t i = 0; ok && i < profile_count_singles(part); i++) {
        struct sample sample = part->samples.items[profile_sample_of(part, i)];

        if (transfer->inputs[sample.input] == NONE)
            continue;
        for (size_t type = 0; ok && type < type_count; type++) {
            values[type] = profile_single_value(part, i, transfer->columns[type]);
            ok = multiply(&values[type], transfer->factors[type], err);
        }
        sample.stack = move_stack(transfer, sample.stack);
        sample.labels = move_labels(transfer, sample.labels);
        sample.input = transfer->inputs[sample.input];
        if (part->times.count)
            builder_sample_at(transfer->builder, sample, values, profile_time(part, i));
        else
            builder_sample(transfer->builder, sample, values);
    }
    free(values);
    return ok;
}

static void transfer_free(struct transfer *transfer)
{
    free(transfer->strings);
    free(transfer->mappings);
    free(transfer->functions);
    free(transfer->locations);
    free(transfer->stacks);
    free(transfer->label_sets);
    free(transfer->inputs);
    free(transfer->columns);
    free(transfer->factors);
    array_free(&transfer->lines);
    array_free(&transfer->labels);
    array_free(&transfer->frames);
}

static void warn_of_lost_types(struct profile *whole, const struct profile *richer,
                               const struct profile *poorer)
{
    for (uint32_t type = 0; type < richer->types.count; type++) {
        char *warning = xformat("not every file has the sample type \"%s\", so it is left out",
                                profile_type_name(richer, type));

        if (profile_find_type(poorer, profile_type_name(richer, type)) == NONE &&
            !string_list_has(&whole->warnings, warning))
            array_push(&whole->warnings, xstrdup(warning));
        free(warning);
    }
}

/* Events of two kinds would share only types such as "failed", and the first of those would pass for their
 * count. */
static bool check_events(struct profile *whole, const struct profile *part, struct error *err)
{
    if (!profile_has_events(whole) || !profile_has_events(part))
        return true;

    if (!text_equal(profile_type_name(whole, 0), profile_type_name(part, 0)))
        return error_set(err, "it has %s, but %s has %s", profile_type_name(part, 0),
                         profile_string(whole, whole->inputs.items[0].name), profile_type_name(whole, 0));
    warn_of_lost_types(whole, whole, part);
    warn_of_lost_types(whole, part, whole);
    return true;
}

static bool add_part(struct merger *merger, const struct profile *part, enum merge_mode mode,
                     struct error *err)
{
    size_t type_count = MAX(part->types.count, merger->builder.profile->types.count);
    struct transfer transfer = {
        .builder = &merger->builder,
        .part = part,
        .strings = indices_new(intern_count(&part->strings)),
        .mappings = indices_new(part->mappings.count),
        .functions = indices_new(intern_count(&part->functions)),
        .locations = indices_new(intern_count(&part->locations)),
        .stacks = indices_new(intern_count(&part->stacks)),
        .label_sets = indices_new(intern_count(&part->label_sets)),
        .inputs = indices_new(part->inputs.count),
        .columns = indices_new(type_count),
        .factors = xcalloc(type_count, sizeof(int64_t)),
        .drops_identities = merger->has_base && profile_has_goroutine_ids(part),
    };
    double period_ratio;

    move_header(merger, &transfer);
    merger->types_differ |= !has_same_types(merger->builder.profile, part);

    bool ok = check_events(merger->builder.profile, part, err) && share_types(&transfer, err) &&
              share_units(&transfer, err) && share_divisors(&transfer, err) &&
              share_period(&transfer, &period_ratio, err);

    if (ok) {
        move_mappings(merger, &transfer);
        move_inputs(&transfer, mode, period_ratio);
        ok = move_samples(&transfer, err);
    }
    transfer_free(&transfer);
    return ok;
}

static bool add_course(struct profile *whole, struct profile *course, struct error *err)
{
    struct merger both;

    if (!whole->course) {
        whole->course = profile_retain(course);
        return true;
    }
    merger_init(&both);

    bool ok = add_part(&both, whole->course, MERGE_KEEP_SIDES, err) &&
              add_part(&both, course, MERGE_KEEP_SIDES, err);

    if (ok) {
        int64_t from = MIN(whole->course->time_nanos, course->time_nanos);
        int64_t to = MAX(whole->course->time_nanos + whole->course->duration_nanos,
                         course->time_nanos + course->duration_nanos);

        profile_free(whole->course);
        whole->course = merger_finish(&both);
        whole->course->time_nanos = from;
        whole->course->duration_nanos = to - from;
    }
    merger_discard(&both);
    return ok;
}

bool merger_add(struct merger *merger, const struct profile *part, enum merge_mode mode, struct error *err)
{
    return add_part(merger, part, mode, err) &&
           (!part->course || mode == MERGE_AS_BASE || mode == MERGE_NEW_AS_BASE ||
            add_course(merger->builder.profile, part->course, err));
}

void merger_init(struct merger *merger)
{
    *merger = (struct merger){0};
    builder_init(&merger->builder);
}

struct profile *merger_finish(struct merger *merger)
{
    struct profile *profile = builder_freeze(&merger->builder);

    /* Having had to match types up, pprof falls back on the first of them, not the last. */
    if (merger->types_differ &&
        profile->types.items[profile_find_type(profile, "")].name != profile->default_type)
        profile->default_type = profile->types.items[0].name;
    merger_discard(merger);
    return profile;
}

void merger_discard(struct merger *merger)
{
    builder_discard(&merger->builder);
    intern_free(&merger->mapping_keys);
    intern_free(&merger->comments);
}

bool merge_parts(const part_list *parts, bool subtracted, const char *comment, struct profile **out,
                 struct error *err)
{
    struct merge_part first = parts->items[0];
    struct merger merger;
    bool ok = true;

    if (parts->count == 1 && !comment &&
        (first.mode == MERGE_KEEP_SIDES ||
         (first.mode == MERGE_NEW_ONLY && !profile_count_inputs(first.profile, SIDE_BASE)))) {
        *out = profile_retain(first.profile);
        return true;
    }
    merger_init(&merger);
    array_each (part, parts)
        merger.has_base |= part->mode == MERGE_AS_BASE || part->mode == MERGE_NEW_AS_BASE;
    array_each (part, parts)
        ok =
            ok && (merger_add(&merger, part->profile, part->mode, err) ||
                   error_wrap(err, "%s", profile_string(part->profile, part->profile->inputs.items[0].name)));
    merger.builder.profile->subtracted = subtracted;
    if (comment)
        add_comment(&merger, builder_string(&merger.builder, comment));
    if (ok)
        *out = merger_finish(&merger);
    merger_discard(&merger);
    return ok;
}

bool merge_copy(const struct profile *profile, struct profile **out, struct error *err)
{
    struct merger merger;

    merger_init(&merger);

    bool ok = merger_add(&merger, profile, MERGE_KEEP_SIDES, err);

    if (ok)
        *out = merger_finish(&merger);
    merger_discard(&merger);
    return ok;
}

void part_list_free(part_list *parts)
{
    array_each (part, parts)
        profile_free(part->profile);
    array_free(parts);
}
