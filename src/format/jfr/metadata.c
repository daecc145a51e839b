/* The metadata is a table of strings and a tree of elements: root, metadata, class, field, annotation. */
#include "format/jfr/metadata.h"

enum { CLASS_DEPTH = 2, FIELD_DEPTH, ANNOTATION_DEPTH, MAX_DEPTH = 16, LONGEST_ID = 20 };

struct meaning {
    const char *name;
    int64_t value;
};

static const struct meaning roles[] = {
    {"startTime", JFR_TIME},
    {"duration", JFR_DURATION},
    {"samplingPeriod", JFR_DURATION},
    {"eventThread", JFR_THREAD},
    {"sampledThread", JFR_THREAD},
    {"stackTrace", JFR_STACK},
    {"state", JFR_STATE},
    {"type", JFR_CLASS},
    {"objectClass", JFR_CLASS},
    {"monitorClass", JFR_CLASS},
    {"parkedClass", JFR_CLASS},
    {"allocationSize", JFR_SIZE},
    {"size", JFR_SIZE},
    {"weight", JFR_WEIGHT},
    {"tlabSize", JFR_WEIGHT},
    {"samples", JFR_COUNT},
    {"lostSamples", JFR_COUNT},
    {"id", JFR_ID},
    {"osThreadId", JFR_ID},
    {"name", JFR_NAME},
    {"javaName", JFR_NAME},
    {"value", JFR_VALUE},
    {"osName", JFR_OS_NAME},
    {"virtual", JFR_VIRTUAL},
    {"truncated", JFR_TRUNCATED},
    {"frames", JFR_FRAMES},
    {"method", JFR_METHOD},
    {"lineNumber", JFR_LINE},
    {"descriptor", JFR_DESCRIPTOR},
    {NULL, JFR_UNUSED},
};

static const struct meaning shapes[] = {
    {"boolean", JFR_BYTE},  {"byte", JFR_BYTE}, {"float", JFR_FLOAT},
    {"double", JFR_DOUBLE}, {"char", JFR_INT},  {"short", JFR_INT},
    {"int", JFR_INT},       {"long", JFR_LONG}, {"java.lang.String", JFR_STRING},
    {NULL, JFR_STRUCT},
};

static const struct meaning units[] = {
    {"NANOSECONDS", 1}, {"MICROSECONDS", 1000}, {"MILLISECONDS", 1000000}, {"SECONDS", 1000000000}, {NULL, 0},
};

static int64_t look_up(const struct meaning *table, const char *name)
{
    while (table->name && !text_equal(table->name, name))
        table++;
    return table->value;
}

struct parser {
    struct jfr_metadata *metadata;
    struct jfr_bytes bytes;
    index_list strings;
    uint32_t type, field; /* the elements that the next lies within, or NONE */
};

/* An attribute that is missing is "". */
struct element {
    const char *tag, *name, *id, *class, *pooled, *dimension, *value;
    uint32_t name_index;
};

static void read_strings(struct parser *parser)
{
    text_buffer text = {0};
    uint64_t key;

    intern_string(&parser->metadata->strings, "");
    for (size_t left = jfr_count(&parser->bytes); left; left--) {
        text.count = 0;
        jfr_string(&parser->bytes, &text, &key);
        array_push(&parser->strings, intern_string(&parser->metadata->strings, text_of(&text)));
    }
    array_free(&text);
}

static uint32_t take_string(struct parser *parser)
{
    uint64_t index = jfr_varint(&parser->bytes);

    if (index < parser->strings.count)
        return parser->strings.items[index];
    jfr_spoil(&parser->bytes);
    return 0;
}

static struct element take_element(struct parser *parser)
{
    const struct interner *strings = &parser->metadata->strings;
    struct element element = {intern_item(strings, take_string(parser)), "", "", "", "", "", "", 0};

    for (size_t left = jfr_count(&parser->bytes); left; left--) {
        const char *key = intern_item(strings, take_string(parser));
        uint32_t index = take_string(parser);
        const char **attribute = text_equal(key, "name")           ? &element.name
                                 : text_equal(key, "id")           ? &element.id
                                 : text_equal(key, "class")        ? &element.class
                                 : text_equal(key, "constantPool") ? &element.pooled
                                 : text_equal(key, "dimension")    ? &element.dimension
                                 : text_equal(key, "value")        ? &element.value
                                                                   : NULL;

        if (attribute)
            *attribute = intern_item(strings, index);
        if (attribute == &element.name)
            element.name_index = index;
    }
    return element;
}

/* A field may come before the declaration of its type. */
static uint32_t mention_type(struct parser *parser, const char *digits)
{
    struct jfr_metadata *metadata = parser->metadata;

    if (!*digits || strnlen(digits, LONGEST_ID + 1) > LONGEST_ID) {
        jfr_spoil(&parser->bytes);
        digits = "";
    }

    uint64_t id = strtoull(digits, NULL, 10);
    uint32_t type = intern(&metadata->ids, &id, sizeof id);

    if (type == metadata->types.count)
        array_push(&metadata->types, (struct jfr_type){.name = NONE});
    return type;
}

static void use_element(struct parser *parser, const struct element *element, size_t depth)
{
    struct jfr_metadata *metadata = parser->metadata;

    if (depth <= FIELD_DEPTH)
        parser->field = NONE;
    if (depth <= CLASS_DEPTH)
        parser->type = NONE;
    if (depth == CLASS_DEPTH && text_equal(element->tag, "class")) {
        parser->type = mention_type(parser, element->id);
        metadata->types.items[parser->type] =
            (struct jfr_type){element->name_index, (enum jfr_shape)look_up(shapes, element->name),
                              .first_field = (uint32_t)metadata->fields.count};
    } else if (depth == FIELD_DEPTH && parser->type != NONE && text_equal(element->tag, "field")) {
        struct jfr_field field = {mention_type(parser, element->class),
                                  (enum jfr_role)look_up(roles, element->name),
                                  .is_pooled = text_equal(element->pooled, "true"),
                                  .is_array = text_equal(element->dimension, "1")};

        parser->field = (uint32_t)metadata->fields.count;
        array_push(&metadata->fields, field);
        metadata->types.items[parser->type].field_count++;
    } else if (depth == ANNOTATION_DEPTH && parser->field != NONE && look_up(units, element->value)) {
        metadata->fields.items[parser->field].nanos = look_up(units, element->value);
    }
}

bool jfr_metadata_read(struct jfr_metadata *metadata, struct jfr_bytes bytes)
{
    struct parser parser = {metadata, bytes, .type = NONE, .field = NONE};
    size_t left[MAX_DEPTH + 1] = {1}, depth = 0;

    jfr_varint(&parser.bytes); /* its time, duration and serial number */
    jfr_varint(&parser.bytes);
    jfr_varint(&parser.bytes);
    read_strings(&parser);
    while (!parser.bytes.is_spoilt && depth < MAX_DEPTH && (depth || left[0])) {
        if (!left[depth]) {
            depth--;
            continue;
        }

        struct element element = take_element(&parser);

        use_element(&parser, &element, depth);
        left[depth]--;
        left[++depth] = jfr_count(&parser.bytes);
    }
    array_free(&parser.strings);
    return !parser.bytes.is_spoilt && !depth && metadata->types.count;
}

void jfr_metadata_free(struct jfr_metadata *metadata)
{
    intern_free(&metadata->strings);
    intern_free(&metadata->ids);
    array_free(&metadata->types);
    array_free(&metadata->fields);
}
