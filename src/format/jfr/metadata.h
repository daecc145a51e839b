/* The types of a chunk. Their ids and the order of their fields vary with the writer and its version. */
#ifndef FORMAT_JFR_METADATA_H
#define FORMAT_JFR_METADATA_H

#include "base/intern.h"
#include "format/jfr/bytes.h"

/* The fields that we read, of whatever type. */
enum jfr_role {
    JFR_UNUSED,
    JFR_TIME,
    JFR_DURATION,
    JFR_THREAD,
    JFR_STACK,
    JFR_STATE,
    JFR_CLASS,
    JFR_SIZE,
    JFR_WEIGHT,
    JFR_COUNT,
    JFR_ID,
    JFR_NAME,
    JFR_VALUE,
    JFR_OS_NAME,
    JFR_VIRTUAL,
    JFR_TRUNCATED,
    JFR_FRAMES,
    JFR_METHOD,
    JFR_LINE,
    JFR_DESCRIPTOR,
    JFR_ROLES
};

enum jfr_shape { JFR_STRUCT, JFR_BYTE, JFR_FLOAT, JFR_DOUBLE, JFR_INT, JFR_LONG, JFR_STRING };

struct jfr_field {
    uint32_t type;
    enum jfr_role role;
    bool is_pooled, is_array;
    int64_t nanos; /* in one unit of a span of time; 0 if it is in ticks */
};

struct jfr_type {
    uint32_t name; /* NONE if a field refers to it, but it is not declared */
    enum jfr_shape shape;
    uint32_t first_field, field_count;
};

struct jfr_metadata {
    struct interner strings, ids; /* the ids are numbered like the types */
    ARRAY(struct jfr_type) types;
    ARRAY(struct jfr_field) fields;
};

/* From the body of a metadata record. Either way, the caller frees it. */
bool jfr_metadata_read(struct jfr_metadata *metadata, struct jfr_bytes bytes);
void jfr_metadata_free(struct jfr_metadata *metadata);

/* The index of a type, or NONE. */
static inline uint32_t jfr_type_of_id(const struct jfr_metadata *metadata, uint64_t id)
{
    return intern_find(&metadata->ids, &id, sizeof id);
}

static inline const char *jfr_type_name(const struct jfr_metadata *metadata, uint32_t type)
{
    uint32_t name = metadata->types.items[type].name;

    return name == NONE ? "" : intern_item(&metadata->strings, name);
}

#endif
