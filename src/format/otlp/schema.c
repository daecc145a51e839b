#include "format/otlp/schema.h"

#include <ctype.h>

/* clang-format off */
#define FIELD(json, at, holds) {.name = (json), .number = (at), .content = HOLDS_##holds}
#define MESSAGE(json, at, of) {.name = (json), .number = (at), .content = HOLDS_MESSAGE, .fields = (of)}
#define SCALARS \
    FIELD("stringvalue", ANY_TEXT, TEXT), FIELD("boolvalue", ANY_BOOL, NUMBER), \
    FIELD("intvalue", ANY_INTEGER, NUMBER), FIELD("doublevalue", ANY_DOUBLE, DOUBLE), \
    FIELD("stringvaluestrindex", ANY_TEXT_INDEX, NUMBER)

static const struct otlp_field scalar[] = {SCALARS, {0}};
static const struct otlp_field array[] = {MESSAGE("values", ARRAY_VALUES, scalar), {0}};
static const struct otlp_field any_value[] = {SCALARS, MESSAGE("arrayvalue", ANY_ARRAY, array), {0}};
static const struct otlp_field pair[] = {
    FIELD("key", PAIR_KEY, TEXT), MESSAGE("value", PAIR_VALUE, any_value),
    FIELD("keystrindex", PAIR_KEY_INDEX, NUMBER), {0}};
static const struct otlp_field resource[] = {MESSAGE("attributes", RESOURCE_ATTRIBUTES, pair), {0}};

static const struct otlp_field value_type[] = {
    FIELD("typestrindex", VALUE_TYPE_NAME, NUMBER), FIELD("unitstrindex", VALUE_TYPE_UNIT, NUMBER),
    FIELD("aggregationtemporality", VALUE_TYPE_TEMPORALITY, TEMPORALITY), {0}};
/* Either layout passes as these. */
static const struct otlp_field sample[] = {
    FIELD("stackindex", SAMPLE_STACK, NUMBER), FIELD("attributeindices", SAMPLE_ATTRIBUTES, NUMBERS),
    FIELD("linkindex", SAMPLE_LINK, NUMBERS), FIELD("values", SAMPLE_VALUES, NUMBERS),
    FIELD("value", SAMPLE_VALUES, NUMBERS), FIELD("timestampsunixnano", SAMPLE_TIMES, TIMES),
    FIELD("locationslength", 0, OBSOLETE), {0}};
static const struct otlp_field profile[] = {
    MESSAGE("sampletype", PROFILE_TYPE, value_type), MESSAGE("samples", PROFILE_SAMPLES, sample),
    MESSAGE("sample", PROFILE_SAMPLES, sample), FIELD("timeunixnano", PROFILE_START, NUMBER),
    FIELD("durationnano", PROFILE_DURATION, NUMBER), MESSAGE("periodtype", PROFILE_PERIOD_TYPE, value_type),
    FIELD("period", PROFILE_PERIOD, NUMBER), FIELD("locationindices", 0, OBSOLETE),
    FIELD("stringtable", 0, OBSOLETE), FIELD("profile", 0, OBSOLETE), {0}};
static const struct otlp_field scope_profiles[] = {MESSAGE("profiles", GROUP_MEMBERS, profile), {0}};
static const struct otlp_field resource_profiles[] = {
    MESSAGE("resource", GROUP_ORIGIN, resource), MESSAGE("scopeprofiles", GROUP_MEMBERS, scope_profiles), {0}};

static const struct otlp_field mapping[] = {
    FIELD("memorystart", MAPPING_START, NUMBER), FIELD("memorylimit", MAPPING_LIMIT, NUMBER),
    FIELD("fileoffset", MAPPING_OFFSET, NUMBER), FIELD("filenamestrindex", MAPPING_FILE, NUMBER),
    FIELD("attributeindices", MAPPING_ATTRIBUTES, NUMBERS), {0}};
static const struct otlp_field line[] = {
    FIELD("functionindex", LINE_FUNCTION, NUMBER), FIELD("line", LINE_NUMBER, NUMBER),
    FIELD("column", LINE_COLUMN, NUMBER), {0}};
static const struct otlp_field location[] = {
    FIELD("mappingindex", LOCATION_MAPPING, NUMBER), FIELD("address", LOCATION_ADDRESS, NUMBER),
    MESSAGE("lines", LOCATION_LINES, line), MESSAGE("line", LOCATION_LINES, line),
    FIELD("attributeindices", LOCATION_ATTRIBUTES, NUMBERS), {0}};
static const struct otlp_field function[] = {
    FIELD("namestrindex", FUNCTION_NAME, NUMBER), FIELD("systemnamestrindex", FUNCTION_SYSTEM_NAME, NUMBER),
    FIELD("filenamestrindex", FUNCTION_FILE, NUMBER), FIELD("startline", FUNCTION_START_LINE, NUMBER), {0}};
static const struct otlp_field span_link[] = {
    FIELD("traceid", LINK_TRACE, ID), FIELD("spanid", LINK_SPAN, ID), {0}};
static const struct otlp_field attribute[] = {
    FIELD("keystrindex", ATTRIBUTE_KEY, NUMBER), MESSAGE("value", ATTRIBUTE_VALUE, any_value),
    FIELD("unitstrindex", ATTRIBUTE_UNIT, NUMBER), FIELD("key", 0, OBSOLETE), {0}};
static const struct otlp_field stack[] = {FIELD("locationindices", STACK_LOCATIONS, NUMBERS), {0}};
static const struct otlp_field dictionary[] = {
    MESSAGE("mappingtable", TABLE_MAPPINGS, mapping), MESSAGE("locationtable", TABLE_LOCATIONS, location),
    MESSAGE("functiontable", TABLE_FUNCTIONS, function), MESSAGE("linktable", TABLE_LINKS, span_link),
    FIELD("stringtable", TABLE_STRINGS, TEXT), MESSAGE("attributetable", TABLE_ATTRIBUTES, attribute),
    MESSAGE("stacktable", TABLE_STACKS, stack), {0}};

const struct otlp_field otlp_data_fields[] = {
    MESSAGE("resourceprofiles", DATA_RESOURCES, resource_profiles),
    MESSAGE("dictionary", DATA_DICTIONARY, dictionary), {0}};
/* clang-format on */

bool otlp_key_is(const char *key, const char *name)
{
    for (; *key; key++)
        if (*key != '_' && tolower((unsigned char)*key) != *name++)
            return false;
    return !*name;
}

static bool are_varints(struct wire wire)
{
    for (uint64_t number; wire.at < wire.end;)
        if (!wire_varint(&wire, &number))
            return false;
    return true;
}

/* Numbers may have either width, as async-profiler has written times as varints. */
static bool has_type_of(const struct wire_item *item, const struct otlp_field *field)
{
    bool is_number = item->type == WIRE_VARINT || item->type == WIRE_64BIT;
    bool is_bytes = item->type == WIRE_BYTES;

    switch (field->content) {
    case HOLDS_NUMBER:
    case HOLDS_TEMPORALITY:
        return is_number;
    case HOLDS_NUMBERS:
        return item->type == WIRE_VARINT || (is_bytes && are_varints(item->bytes));
    case HOLDS_TIMES:
        return is_number || (is_bytes && wire_size(item->bytes) % sizeof(uint64_t) == 0);
    case HOLDS_DOUBLE:
        return item->type == WIRE_64BIT;
    default:
        return is_bytes;
    }
}

bool otlp_check_message(struct wire message, struct error *err)
{
    struct level {
        struct wire rest;
        const struct otlp_field *fields;
    } levels[OTLP_MAX_DEPTH] = {{message, otlp_data_fields}};

    for (size_t depth = 1; depth;) {
        struct level *level = &levels[depth - 1];
        const struct otlp_field *field = level->fields;
        size_t offset = (size_t)(level->rest.at - message.at);
        struct wire_item item;

        if (!wire_size(level->rest)) {
            depth--;
            continue;
        }
        if (!wire_take(&level->rest, &item))
            return error_set(err, "cut off or corrupt: no protobuf field starts at byte %zu", offset);
        if (item.is_cut)
            return error_set(err, "%s: the field at byte %zu is incomplete",
                             depth == 1 ? "cut off" : "corrupt", offset);
        while (field->name && field->number != item.number)
            field++;
        /* Later versions may add fields, but at the top a strange one would hide all that it holds. */
        if (field->name ? !has_type_of(&item, field) : depth == 1)
            return error_set(err, "corrupt: an impossible field starts at byte %zu", offset);
        if (field->fields)
            levels[depth++] = (struct level){item.bytes, field->fields};
    }
    return true;
}

bool otlp_refuse_obsolete(struct error *err)
{
    return error_set_kind(
        err, ERROR_UNSUPPORTED,
        "an OpenTelemetry profile in the layout of opentelemetry-proto 1.7 or earlier, which "
        "differs wholly; record it with a profiler and a Collector that use 1.8 or later");
}

void otlp_add_numbers(number_list *numbers, const struct wire_item *item)
{
    struct wire packed = item->bytes;

    if (item->type == WIRE_VARINT)
        array_push(numbers, item->value);
    for (uint64_t number; item->type == WIRE_BYTES && wire_varint(&packed, &number);)
        array_push(numbers, number);
}
