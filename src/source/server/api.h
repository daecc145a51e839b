/* What differs between profiling servers: a row of questions for each, and one way to put them. */
#ifndef SOURCE_SERVER_API_H
#define SOURCE_SERVER_API_H

#include "profile/axis.h"
#include "source/http/http.h"
#include "source/server/address.h"
#include "stream/json_parser.h"

/* One source being loaded. It borrows all. */
struct server {
    const struct address *address;
    const struct fetch_options *options;
    const struct progress *progress;
    const char *type; /* in full, once it is known */
};

/* The total of the step that begins at this date, or of one snapshot. */
struct point {
    int64_t date;
    double value;
    uint32_t stream; /* the same for the same labels */
};

typedef ARRAY(struct point) point_list;

/* As a step: each snapshot by itself, in a stream for each process. */
#define EACH_SNAPSHOT 0

/* Intervals are dates. That nothing matches is no failure, and lists are the caller's to free. */
struct server_api {
    const char *scheme;
    bool (*list_types)(const struct server *server, struct interval range, string_list *types,
                       struct error *err);
    /* The values of the label that best tells services apart. */
    bool (*list_services)(const struct server *server, struct interval range, const char **label,
                          string_list *services, struct error *err);
    bool (*read_series)(const struct server *server, struct interval range, int64_t step, point_list *points,
                        struct error *err);
    bool (*read_merge)(const struct server *server, struct interval range, text_buffer *pprof,
                       struct error *err);
    bool (*has_snapshots)(const char *type);
    int64_t usual_lookback; /* it leaves out what is older, in silence; 0 if it has no such default */
};

extern const struct server_api pyroscope_api, parca_api;

struct call {
    const char *path;         /* under the server's prefix */
    const char *parameters;   /* encoded and joined, or NULL */
    const char *content_type; /* NULL for a GET */
    text_buffer body;

    struct http_reply reply;
    struct fetched answer;
    struct json_document json;
};

/* Any status is a success. Free the call in either case. */
bool call_send(struct call *call, const struct server *server, struct error *err);
/* Fails, with the server's message, unless the status is 200. */
bool call_check(struct call *call, const struct server *server, struct error *err);
/* Checks, and parses the answer. */
bool call_read_json(struct call *call, const struct server *server, struct error *err);
/* Is false. The message is the server's, so credentials are taken out. */
bool call_refuse(const struct server *server, const char *status, const char *message, struct error *err);
/* Is false: the answer is not what this API gives. */
bool call_doubt(const struct call *call, const struct server *server, struct error *err);
/* Adds the strings of the answer's list, which is absent if it is empty. */
bool call_take_strings(const struct call *call, const struct server *server, const char *key,
                       string_list *strings, struct error *err);
void call_free(struct call *call);

/* For the two requests that are protobuf. */
void message_add_number(text_buffer *message, unsigned field, uint64_t number);
void message_add_bytes(text_buffer *message, unsigned field, const char *bytes, size_t size);
/* The last field of that number, or NULL and 0. False if this is no message. */
bool message_find(const char *message, size_t size, unsigned field, const char **bytes, size_t *length);

#endif
