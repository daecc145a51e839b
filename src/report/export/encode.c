/* Protobuf messages merge when concatenated, so each record is packed as a Profile that holds only it. */
#include "report/export/encode.h"

#include "base/text.h"
#include "proto/profile.pb-c.h"
#include "stream/gzip.h"

#define FLUSH_SIZE 65536

struct encoder {
    const struct profile *profile;
    struct gzip_writer *gzip;
    ARRAY(uint8_t) packed;
};

/* Ids count from 1, and 0 is none, which NONE wraps around to. */
static uint64_t id_of(uint32_t index)
{
    return (uint32_t)(index + 1);
}

static void put(struct encoder *encoder, const Pb__Profile *part)
{
    size_t size = pb__profile__get_packed_size(part);

    array_reserve(&encoder->packed, size);
    encoder->packed.count += pb__profile__pack(part, encoder->packed.items + encoder->packed.count);
    if (encoder->packed.count >= FLUSH_SIZE) {
        gzip_writer_add(encoder->gzip, encoder->packed.items, encoder->packed.count);
        encoder->packed.count = 0;
    }
}

/* Packs `count` records of one repeated field. */
#define PUT_REPEATED(encoder, field, count, records)                                                         \
    put(encoder, &(Pb__Profile){PROTOBUF_C_MESSAGE_INIT(&pb__profile__descriptor), .n_##field = (count),     \
                                .field = (records)})

static Pb__ValueType value_type(struct sample_type type)
{
    Pb__ValueType record = PB__VALUE_TYPE__INIT;

    record.type = type.name;
    record.unit = type.unit;
    return record;
}

static void put_header(struct encoder *encoder)
{
    const struct profile *profile = encoder->profile;
    Pb__ValueType period_type = value_type(profile->period_type);
    Pb__Profile header = PB__PROFILE__INIT;

    array_each (type, &profile->types) {
        Pb__ValueType record = value_type(*type);

        PUT_REPEATED(encoder, sample_type, 1, &(Pb__ValueType *){&record});
    }
    array_each (comment, &profile->comments)
        PUT_REPEATED(encoder, comment, 1, &(int64_t){*comment});
    header.time_nanos = profile->time_nanos;
    header.duration_nanos = profile->duration_nanos;
    header.period_type = period_type.type || period_type.unit ? &period_type : NULL;
    header.period = profile->inputs.items[0].period;
    header.default_sample_type = profile->default_type;
    header.doc_url = profile->doc_url;
    put(encoder, &header);
}

static bool put_samples(struct encoder *encoder, const struct progress *progress, struct error *err)
{
    const struct profile *profile = encoder->profile;
    ARRAY(uint64_t) ids = {0};
    ARRAY(Pb__Label) labels = {0};
    ARRAY(Pb__Label *) pointers = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < profile->samples.count; i++) {
        struct stack stack = profile_stack(profile, profile->samples.items[i].stack);
        struct label_set set = profile_labels(profile, profile->samples.items[i].labels);
        Pb__Sample record = PB__SAMPLE__INIT;

        ids.count = labels.count = pointers.count = 0;
        for (uint32_t at = 0; at < stack.depth; at++)
            array_push(&ids, id_of(stack.locations[at]));
        array_each (label, &set)
            array_push(&labels, (Pb__Label){PROTOBUF_C_MESSAGE_INIT(&pb__label__descriptor),
                                            .key = label->key, .str = label->text == NONE ? 0 : label->text,
                                            .num = label->number, .num_unit = label->unit});
        array_each (label, &labels)
            array_push(&pointers, label);
        record.n_location_id = ids.count;
        record.location_id = ids.items;
        record.n_value = profile->types.count;
        record.value = profile->values.items + i * profile->types.count;
        record.n_label = pointers.count;
        record.label = pointers.items;
        PUT_REPEATED(encoder, sample, 1, &(Pb__Sample *){&record});
        ok = progress_step(progress, "Writing", i, profile->samples.count, err);
    }
    array_free(&ids);
    array_free(&labels);
    array_free(&pointers);
    return ok;
}

static void put_mapping(struct encoder *encoder, uint32_t index)
{
    const struct mapping *mapping = &encoder->profile->mappings.items[index];
    Pb__Mapping record = PB__MAPPING__INIT;

    record.id = id_of(index);
    record.memory_start = mapping->start;
    record.memory_limit = mapping->limit;
    record.file_offset = mapping->offset;
    record.filename = mapping->file;
    record.build_id = mapping->build_id;
    record.has_functions = mapping->has_functions;
    record.has_filenames = mapping->has_files;
    record.has_line_numbers = mapping->has_lines;
    record.has_inline_frames = mapping->has_inlines;
    PUT_REPEATED(encoder, mapping, 1, &(Pb__Mapping *){&record});
}

static void put_location(struct encoder *encoder, uint32_t index)
{
    const struct location *location = profile_location(encoder->profile, index);
    Pb__Line *lines = xcalloc(location->line_count, sizeof *lines);
    Pb__Location record = PB__LOCATION__INIT;

    record.id = id_of(index);
    record.mapping_id = id_of(location->mapping);
    record.address = location->address;
    record.n_line = location->line_count;
    record.line = xcalloc(location->line_count, sizeof(Pb__Line *));
    for (uint32_t i = 0; i < location->line_count; i++) {
        pb__line__init(&lines[i]);
        lines[i].function_id = id_of(location->lines[i].function);
        lines[i].line = location->lines[i].number;
        lines[i].column = location->lines[i].column;
        record.line[i] = &lines[i];
    }
    PUT_REPEATED(encoder, location, 1, &(Pb__Location *){&record});
    free(record.line);
    free(lines);
}

static void put_function(struct encoder *encoder, uint32_t index)
{
    const struct function *function = profile_function(encoder->profile, index);
    Pb__Function record = PB__FUNCTION__INIT;

    record.id = id_of(index);
    record.name = function->name;
    record.system_name = function->system_name;
    record.filename = function->file;
    record.start_line = function->start_line;
    PUT_REPEATED(encoder, function, 1, &(Pb__Function *){&record});
}

static void put_string(struct encoder *encoder, uint32_t index)
{
    const char *text = profile_string(encoder->profile, index);
    text_buffer bytes = {0};

    for (const char *nul; (nul = strstr(text, TEXT_NUL)); text = nul + strlen(TEXT_NUL)) {
        text_append(&bytes, text, (size_t)(nul - text));
        text_append(&bytes, "", 1);
    }
    text_add(&bytes, text);

    ProtobufCBinaryData record = {bytes.count, (uint8_t *)bytes.items};

    PUT_REPEATED(encoder, string_table, 1, &record);
    array_free(&bytes);
}

bool encode_profile(FILE *out, const struct profile *profile, const struct progress *progress,
                    struct error *err)
{
    struct encoder encoder = {.profile = profile, .gzip = gzip_writer_open(out)};

    put_header(&encoder);

    bool ok = put_samples(&encoder, progress, err);

    for (uint32_t i = 0; ok && i < profile->mappings.count; i++)
        put_mapping(&encoder, i);
    for (uint32_t i = 0; ok && i < intern_count(&profile->locations); i++)
        put_location(&encoder, i);
    for (uint32_t i = 0; ok && i < intern_count(&profile->functions); i++)
        put_function(&encoder, i);
    for (uint32_t i = 0; ok && i < intern_count(&profile->strings); i++)
        put_string(&encoder, i);
    gzip_writer_add(encoder.gzip, encoder.packed.items, encoder.packed.count);
    gzip_writer_close(encoder.gzip);
    array_free(&encoder.packed);
    return ok;
}
