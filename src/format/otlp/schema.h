/* The fields of opentelemetry-proto's ProfilesData that we read, as numbered from 1.10 on. */
#ifndef FORMAT_OTLP_SCHEMA_H
#define FORMAT_OTLP_SCHEMA_H

#include "base/error.h"
#include "format/wire.h"

enum { DATA_RESOURCES = 1, DATA_DICTIONARY };
/* Of ResourceProfiles and ScopeProfiles, and likewise in traces, logs and metrics. */
enum { GROUP_ORIGIN = 1, GROUP_MEMBERS, GROUP_SCHEMA_URL };
enum { RESOURCE_ATTRIBUTES = 1 };
enum {
    PROFILE_TYPE = 1,
    PROFILE_SAMPLES,
    PROFILE_START,
    PROFILE_DURATION,
    PROFILE_PERIOD_TYPE,
    PROFILE_PERIOD,
    PROFILE_ATTRIBUTES = 11,
    PROFILE_ATTRIBUTES_1_8,
};
enum { VALUE_TYPE_NAME = 1, VALUE_TYPE_UNIT, VALUE_TYPE_TEMPORALITY };
enum { TEMPORALITY_CUMULATIVE = 2 }; /* only 1.8 says */
/* layout.h knows where the middle three were before. */
enum { SAMPLE_STACK = 1, SAMPLE_ATTRIBUTES, SAMPLE_LINK, SAMPLE_VALUES, SAMPLE_TIMES };
enum {
    TABLE_MAPPINGS = 1,
    TABLE_LOCATIONS,
    TABLE_FUNCTIONS,
    TABLE_LINKS,
    TABLE_STRINGS,
    TABLE_ATTRIBUTES,
    TABLE_STACKS,
};
enum { MAPPING_START = 1, MAPPING_LIMIT, MAPPING_OFFSET, MAPPING_FILE, MAPPING_ATTRIBUTES };
enum { LOCATION_MAPPING = 1, LOCATION_ADDRESS, LOCATION_LINES, LOCATION_ATTRIBUTES };
enum { LINE_FUNCTION = 1, LINE_NUMBER, LINE_COLUMN };
enum { FUNCTION_NAME = 1, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_START_LINE };
enum { LINK_TRACE = 1, LINK_SPAN };
enum { STACK_LOCATIONS = 1 };
/* Of the dictionary's KeyValueAndUnit, and of a resource's KeyValue. */
enum { ATTRIBUTE_KEY = 1, ATTRIBUTE_VALUE, ATTRIBUTE_UNIT };
enum { PAIR_KEY = 1, PAIR_VALUE, PAIR_KEY_INDEX };
enum { ANY_TEXT = 1, ANY_BOOL, ANY_INTEGER, ANY_DOUBLE, ANY_ARRAY, ANY_TEXT_INDEX = 8 };
enum { ARRAY_VALUES = 1 };

enum otlp_content {
    HOLDS_NUMBER,
    HOLDS_TEMPORALITY,
    HOLDS_NUMBERS,
    HOLDS_TIMES,
    HOLDS_DOUBLE,
    HOLDS_TEXT,
    HOLDS_ID,
    HOLDS_MESSAGE,
    HOLDS_OBSOLETE, /* only 1.7 and earlier have this name */
};

struct otlp_field {
    const char *name; /* in JSON: lower case, without underscores */
    unsigned number;  /* 0 if only JSON tells it from others */
    enum otlp_content content;
    const struct otlp_field *fields; /* of a message, up to one without a name */
};

/* No message holds one of its own kind, so they nest no deeper. */
#define OTLP_MAX_DEPTH 8

extern const struct otlp_field otlp_data_fields[];

/* Whether a key of JSON, in camelCase or snake_case, is this name of a field. */
bool otlp_key_is(const char *key, const char *name);
/* After this, a walk over the fields above meets nothing that is cut or of the wrong type. */
bool otlp_check_message(struct wire message, struct error *err);
/* Fails, for a profile of 1.7 or earlier. */
bool otlp_refuse_obsolete(struct error *err);

typedef ARRAY(uint64_t) number_list;

/* Appends those of one field, which may be packed. */
void otlp_add_numbers(number_list *numbers, const struct wire_item *item);

#endif
