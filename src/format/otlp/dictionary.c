#include "format/otlp/dictionary.h"

#define BUILD_ID_KEY "process.executable.build_id.gnu"

/* A table that nothing needs may lack even its entry 0, which stands for none. */
static bool has_entry(struct otlp_dictionary *dictionary, size_t count, uint64_t index, const char *kind)
{
    if (index && index >= count && !dictionary->lacked)
        dictionary->lacked = kind;
    return index < count;
}

bool otlp_dictionary_check(const struct otlp_dictionary *dictionary, struct error *err)
{
    return !dictionary->lacked ||
           error_set(err, "corrupt: it refers to %s that its dictionary lacks", dictionary->lacked);
}

uint32_t otlp_string(struct otlp_dictionary *dictionary, uint64_t index)
{
    return has_entry(dictionary, dictionary->strings.count, index, "strings")
               ? dictionary->strings.items[index]
               : EMPTY_STRING;
}

uint32_t otlp_stack(struct otlp_dictionary *dictionary, uint64_t index)
{
    return has_entry(dictionary, dictionary->stacks.count, index, "stacks")
               ? dictionary->stacks.items[index]
               : builder_stack(dictionary->builder, (uint32_t[]){0}, 0);
}

struct label_set otlp_entry_labels(struct otlp_dictionary *dictionary, const otlp_entries *entries,
                                   uint64_t index)
{
    if (!has_entry(dictionary, entries->count, index,
                   entries == &dictionary->links ? "links" : "attributes") ||
        !entries->items[index].label_count)
        return (struct label_set){0};
    return (struct label_set){dictionary->labels.items + entries->items[index].first_label,
                              entries->items[index].label_count};
}

static uint32_t add_text(struct otlp_dictionary *dictionary, struct wire text)
{
    return builder_bytes(dictionary->builder, (const char *)text.at, wire_size(text));
}

static uint32_t string_in(struct otlp_dictionary *dictionary, struct wire message, unsigned number)
{
    return otlp_string(dictionary, wire_find(message, number).value);
}

static int32_t position_in(struct wire message, unsigned number)
{
    uint64_t position = wire_find(message, number).value;

    return position <= INT32_MAX ? (int32_t)position : 0;
}

static const number_list *numbers_in(struct otlp_dictionary *dictionary, struct wire message, unsigned number)
{
    dictionary->numbers.count = 0;
    wire_each (item, message)
        if (item.number == number)
            otlp_add_numbers(&dictionary->numbers, &item);
    return &dictionary->numbers;
}

static uint32_t scalar_text(struct otlp_dictionary *dictionary, const struct wire_item *value)
{
    char text[32];
    double real;

    switch (value->number) {
    case ANY_TEXT:
        return add_text(dictionary, value->bytes);
    case ANY_TEXT_INDEX:
        return otlp_string(dictionary, value->value);
    case ANY_BOOL:
        return builder_string(dictionary->builder, value->value ? "true" : "false");
    case ANY_DOUBLE:
        memcpy(&real, &value->value, sizeof real);
        snprintf(text, sizeof text, "%.15g", real);
        return builder_string(dictionary->builder, text);
    default:
        return EMPTY_STRING;
    }
}

static void add_scalar(struct otlp_dictionary *dictionary, uint32_t key, uint32_t unit, struct wire any,
                       label_list *labels)
{
    wire_each (value, any) {
        uint32_t text = scalar_text(dictionary, &value);

        if (value.number == ANY_INTEGER)
            array_push(labels, (struct label){
                                   .key = key, .text = NONE, .number = (int64_t)value.value, .unit = unit});
        else if (text != EMPTY_STRING)
            array_push(labels, (struct label){.key = key, .text = text});
    }
}

static void add_value(struct otlp_dictionary *dictionary, uint32_t key, uint32_t unit, struct wire any,
                      label_list *labels)
{
    if (key == EMPTY_STRING)
        return;
    add_scalar(dictionary, key, unit, any, labels);
    wire_each (item, wire_find(any, ANY_ARRAY).bytes)
        if (item.number == ARRAY_VALUES)
            add_scalar(dictionary, key, unit, item.bytes, labels);
}

void otlp_resource_labels(struct otlp_dictionary *dictionary, struct wire resource, label_list *labels)
{
    labels->count = 0;
    wire_each (pair, resource) {
        if (pair.number != RESOURCE_ATTRIBUTES)
            continue;

        struct wire name = wire_find(pair.bytes, PAIR_KEY).bytes;
        uint32_t key =
            wire_size(name) ? add_text(dictionary, name) : string_in(dictionary, pair.bytes, PAIR_KEY_INDEX);

        add_value(dictionary, key, EMPTY_STRING, wire_find(pair.bytes, PAIR_VALUE).bytes, labels);
    }
}

static void read_string(struct otlp_dictionary *dictionary, struct wire text)
{
    array_push(&dictionary->strings, add_text(dictionary, text));
}

static void read_attribute(struct otlp_dictionary *dictionary, struct wire attribute)
{
    struct otlp_entry entry = {.key = string_in(dictionary, attribute, ATTRIBUTE_KEY),
                               .first_label = dictionary->labels.count};

    add_value(dictionary, entry.key, string_in(dictionary, attribute, ATTRIBUTE_UNIT),
              wire_find(attribute, ATTRIBUTE_VALUE).bytes, &dictionary->labels);
    entry.label_count = dictionary->labels.count - entry.first_label;
    array_push(&dictionary->attributes, entry);
}

static void add_id(struct otlp_dictionary *dictionary, const char *key, struct wire id)
{
    text_buffer digits = {0};
    bool is_set = false;

    for (; id.at < id.end; id.at++) {
        text_addf(&digits, "%02x", *id.at);
        is_set |= *id.at != 0;
    }
    if (is_set)
        array_push(&dictionary->labels,
                   (struct label){.key = builder_string(dictionary->builder, key),
                                  .text = builder_string(dictionary->builder, text_of(&digits))});
    array_free(&digits);
}

static void read_link(struct otlp_dictionary *dictionary, struct wire link)
{
    struct otlp_entry entry = {.first_label = dictionary->labels.count};

    add_id(dictionary, "trace_id", wire_find(link, LINK_TRACE).bytes);
    add_id(dictionary, "span_id", wire_find(link, LINK_SPAN).bytes);
    entry.label_count = dictionary->labels.count - entry.first_label;
    array_push(&dictionary->links, entry);
}

/* Returns the build id among them, if any. */
static uint32_t read_code_attributes(struct otlp_dictionary *dictionary, struct wire message, unsigned number)
{
    const number_list *indices = numbers_in(dictionary, message, number);
    uint32_t build_id = EMPTY_STRING;

    array_each (index, indices) {
        struct label_set labels = otlp_entry_labels(dictionary, &dictionary->attributes, *index);

        if (*index < dictionary->attributes.count)
            dictionary->attributes.items[*index].is_of_code = true;
        if (labels.count && labels.items->text != NONE &&
            text_equal(profile_string(dictionary->builder->profile, labels.items->key), BUILD_ID_KEY))
            build_id = labels.items->text;
    }
    return build_id;
}

/* The kernel and its modules come without addresses. */
static bool is_of_program(const struct profile *profile, const struct mapping *mapping)
{
    const char *file = profile_string(profile, mapping->file);

    return mapping->limit && *file && *file != '[' && !text_ends_with(file, ".so") && !strstr(file, ".so.");
}

/* The first mapping is taken for the program, so it stays empty until one comes. */
static uint32_t add_mapping(struct otlp_dictionary *dictionary, struct mapping mapping)
{
    struct profile *profile = dictionary->builder->profile;
    uint64_t key[] = {mapping.start, mapping.limit, mapping.offset, mapping.file, mapping.build_id};
    uint32_t known = intern(&dictionary->mapping_keys, key, sizeof key);

    if (known < dictionary->mapping_places.count)
        return dictionary->mapping_places.items[known];
    if (!profile->mappings.count)
        array_push(&profile->mappings, (struct mapping){0});

    bool is_first = !profile->mappings.items[0].limit && is_of_program(profile, &mapping);

    array_push(&dictionary->mapping_places, is_first ? 0 : (uint32_t)profile->mappings.count);
    if (is_first)
        profile->mappings.items[0] = mapping;
    else
        array_push(&profile->mappings, mapping);
    return array_last(&dictionary->mapping_places);
}

static void read_mapping(struct otlp_dictionary *dictionary, struct wire message)
{
    struct mapping mapping = {.start = wire_find(message, MAPPING_START).value,
                              .limit = wire_find(message, MAPPING_LIMIT).value,
                              .offset = wire_find(message, MAPPING_OFFSET).value,
                              .file = string_in(dictionary, message, MAPPING_FILE),
                              .build_id = read_code_attributes(dictionary, message, MAPPING_ATTRIBUTES)};
    bool is_none = !mapping.limit && mapping.file == EMPTY_STRING && mapping.build_id == EMPTY_STRING;
    uint32_t index = is_none ? NONE : add_mapping(dictionary, mapping);

    array_push(&dictionary->mappings, index);
}

static void read_function(struct otlp_dictionary *dictionary, struct wire message)
{
    uint32_t name = string_in(dictionary, message, FUNCTION_NAME);
    uint32_t system_name = string_in(dictionary, message, FUNCTION_SYSTEM_NAME);
    struct function function = {name ? name : system_name, system_name ? system_name : name,
                                string_in(dictionary, message, FUNCTION_FILE),
                                position_in(message, FUNCTION_START_LINE)};

    array_push(&dictionary->functions,
               function.name || function.file ? builder_function(dictionary->builder, function) : NONE);
}

static void read_location(struct otlp_dictionary *dictionary, struct wire message)
{
    uint64_t mapping = wire_find(message, LOCATION_MAPPING).value;
    bool is_mapped = has_entry(dictionary, dictionary->mappings.count, mapping, "mappings");

    dictionary->lines.count = 0;
    wire_each (line, message) {
        if (line.number != LOCATION_LINES)
            continue;

        uint64_t function = wire_find(line.bytes, LINE_FUNCTION).value;

        if (has_entry(dictionary, dictionary->functions.count, function, "functions") &&
            dictionary->functions.items[function] != NONE)
            array_push(&dictionary->lines, (struct line){.function = dictionary->functions.items[function],
                                                         .number = position_in(line.bytes, LINE_NUMBER),
                                                         .column = position_in(line.bytes, LINE_COLUMN)});
    }
    read_code_attributes(dictionary, message, LOCATION_ATTRIBUTES);
    array_push(&dictionary->locations,
               builder_location(dictionary->builder, is_mapped ? dictionary->mappings.items[mapping] : NONE,
                                wire_find(message, LOCATION_ADDRESS).value, dictionary->lines.items,
                                dictionary->lines.count));
}

static void read_stack(struct otlp_dictionary *dictionary, struct wire message)
{
    const number_list *indices = numbers_in(dictionary, message, STACK_LOCATIONS);

    dictionary->frames.count = 0;
    array_reserve(&dictionary->frames, indices->count);
    array_each (index, indices)
        if (has_entry(dictionary, dictionary->locations.count, *index, "locations"))
            array_push(&dictionary->frames, dictionary->locations.items[*index]);
    array_push(&dictionary->stacks,
               builder_stack(dictionary->builder, dictionary->frames.items, dictionary->frames.count));
}

/* Protobuf would join the tables of two messages, and the indices of the second would point into the first.
 */
static bool find_dictionary(struct wire message, struct wire *tables, struct error *err)
{
    size_t count = 0;

    wire_each (item, message) {
        if (item.number == DATA_DICTIONARY) {
            *tables = item.bytes;
            count++;
        }
    }
    if (count > 1)
        return error_set(
            err, "holds several profiles, joined as by cat; name their files one by one to merge them");
    return count || error_set(err, "cut off: it has no dictionary");
}

bool otlp_dictionary_read(struct otlp_dictionary *dictionary, struct wire message, struct error *err)
{
    /* Each refers only to those before it. */
    static const struct {
        unsigned number;
        void (*read)(struct otlp_dictionary *dictionary, struct wire entry);
    } tables[] = {{TABLE_STRINGS, read_string},     {TABLE_ATTRIBUTES, read_attribute},
                  {TABLE_LINKS, read_link},         {TABLE_MAPPINGS, read_mapping},
                  {TABLE_FUNCTIONS, read_function}, {TABLE_LOCATIONS, read_location},
                  {TABLE_STACKS, read_stack}};
    struct wire entries = {0};

    if (!find_dictionary(message, &entries, err))
        return false;
    dictionary->strings.count = dictionary->mappings.count = dictionary->functions.count = 0;
    dictionary->locations.count = dictionary->stacks.count = dictionary->labels.count = 0;
    dictionary->attributes.count = dictionary->links.count = 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        wire_each (entry, entries)
            if (entry.number == tables[i].number)
                tables[i].read(dictionary, entry.bytes);
    return otlp_dictionary_check(dictionary, err);
}

void otlp_dictionary_free(struct otlp_dictionary *dictionary)
{
    array_free(&dictionary->strings);
    array_free(&dictionary->mappings);
    array_free(&dictionary->functions);
    array_free(&dictionary->locations);
    array_free(&dictionary->stacks);
    array_free(&dictionary->attributes);
    array_free(&dictionary->links);
    array_free(&dictionary->labels);
    intern_free(&dictionary->mapping_keys);
    array_free(&dictionary->mapping_places);
    array_free(&dictionary->numbers);
    array_free(&dictionary->frames);
    array_free(&dictionary->lines);
}
