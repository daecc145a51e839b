/* The fields that are wanted of a log, all found in one pass over a line. "grpc.code" may be one key or two.
 */
#ifndef FORMAT_REQUEST_LOG_FIELDS_H
#define FORMAT_REQUEST_LOG_FIELDS_H

#include "base/intern.h"
#include "stream/json_skim.h"

/* Those that flags name have the numbers from KNOWN_FIELDS on, unless they are among these. */
/* clang-format off */
enum field {
    NO_FIELD,
    FIELD_ACTION, FIELD_AT_TIMESTAMP, FIELD_CLASS, FIELD_COMPONENT, FIELD_CONTROLLER, FIELD_CORRELATION_ID,
    FIELD_CTX_CLASS, FIELD_CTX_ELAPSED, FIELD_CTX_JID, FIELD_CTX_QUEUE, FIELD_DB, FIELD_DURATION,
    FIELD_DURATION_MS, FIELD_DURATION_S, FIELD_ELAPSED, FIELD_GRPC_CLIENT, FIELD_GRPC_CODE,
    FIELD_GRPC_DURATION, FIELD_GRPC_METHOD, FIELD_GRPC_PROJECT, FIELD_GRPC_SERVICE, FIELD_GRPC_START_TIME,
    FIELD_GRPC_TIME_MS, FIELD_JID, FIELD_JOB_STATUS, FIELD_MESSAGE, FIELD_META_PROJECT, FIELD_META_USER,
    FIELD_METHOD, FIELD_MSG, FIELD_PATH, FIELD_QUEUE, FIELD_REQUEST_ID, FIELD_ROUTE, FIELD_STATUS,
    FIELD_SYSTEM, FIELD_TIME, FIELD_TIMESTAMP, FIELD_TS, FIELD_URI, FIELD_USERNAME, FIELD_USER_ID,
    FIELD_VIRTUAL_STORAGE,
    KNOWN_FIELDS,
    MAX_FIELDS = 64
};
/* clang-format on */

struct field_set {
    const char *paths[MAX_FIELDS];
    size_t count;
    struct interner keys; /* the paths, and what comes before each dot in them */
    ARRAY(struct field_key {
        enum field field;
        uint64_t within; /* a bit for each field that may be in an object of this key */
    })
    meanings;
    struct json_sieve sieve; /* of those keys */
};

/* Of one line; NULL for those that it lacks. */
struct fields {
    const struct json *of[MAX_FIELDS];
};

/* With the known fields. */
void field_set_init(struct field_set *set);
/* Borrows the path. NO_FIELD for NULL. */
enum field field_set_add(struct field_set *set, const char *path);
void field_set_free(struct field_set *set);

void fields_find(struct fields *fields, const struct field_set *set, const struct json *object);

#endif
