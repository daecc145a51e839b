/* One line of a log as a request. Each line is judged alone, so formats may mix and threads may share a log.
 */
#ifndef FORMAT_REQUEST_LOG_REQUEST_H
#define FORMAT_REQUEST_LOG_REQUEST_H

#include "format/reader.h"
#include "format/request_log/fields.h"
#include "format/request_log/scalars.h"

enum { STATUS_LABEL, KNOWN_LABELS = 9, OWN_LABELS = 8, REQUEST_LABELS = KNOWN_LABELS + OWN_LABELS };

/* What the flags ask for. */
struct request_rules {
    struct field_set fields;
    enum field name, status, duration; /* NO_FIELD where the format's own serves */
    struct duration_field given_duration;
    string_list own_labels; /* further fields to keep */
    enum field own_fields[OWN_LABELS];
};

bool request_rules_init(struct request_rules *rules, struct log_fields flags, struct error *err);
void request_rules_free(struct request_rules *rules);

/* NULL if there is no such label. */
const char *request_label_key(const struct request_rules *rules, size_t label);

/* The servers that one request may pass through, each of which logs it. */
enum layer {
    LAYER_UNKNOWN,
    LAYER_WORKHORSE,
    LAYER_WEB,
    LAYER_SIDEKIQ,
    LAYER_PRAEFECT,
    LAYER_GRPC,
    LAYER_COUNT
};

/* Its strings are offsets into a buffer, or NONE. */
struct request {
    uint32_t name, group; /* the leaf, and the frame above it */
    uint32_t labels[REQUEST_LABELS];
    enum field duration_field;
    int64_t duration, time;
    enum status_outcome outcome;
    enum layer layer;
    bool name_is_local;   /* another group may have another request of this name */
    bool name_is_missing; /* a known format lacks the field of -log_name */
    bool time_is_bad;
    bool time_is_start; /* a line is written, and dated, when its request ends */
};

enum line_kind {
    LINE_REQUEST,
    LINE_NOT_JSON,
    LINE_OTHER_JSON,
    LINE_NEEDS_UNIT,
    LINE_BAD_DURATION,
    LINE_PIECE /* its rest is to come */
};

/* Adds the request's strings to `strings`. `object` may be NULL. */
enum line_kind request_read(const struct request_rules *rules, const struct json *object,
                            struct request *request, text_buffer *strings);

#endif
