/* The profile formats that are written in JSON, and what they share. */
#ifndef FORMAT_JSON_FORMATS_H
#define FORMAT_JSON_FORMATS_H

#include "format/reader.h"
#include "stream/json_parser.h"

/* The largest total that is sure to fit a sample's value. */
#define JSON_MAX_TOTAL 9e18

/*
 * What tells a format may come last, and a pipe is read once, so all that claim an input hear it in one pass,
 * each with a builder of its own. One that hears values of another format fails with reading_decline.
 */
struct json_format {
    const struct json_route *routes;
    void *(*open)(const struct reading *reading); /* makes the state; the reading outlasts it */
    /* Completes the profile, or declines. Not called after a failure, or once another format has read it. */
    bool (*finish)(void *state, const struct json_ending *ending, struct error *err);
    void (*close)(void *state);

    /* The rest is optional. */
    bool (*end_document)(void *state, struct error *err); /* so there may be many, as in JSON lines */
    bool reads_cut; /* `finish` gets what was cut off too, and warns of it */
};

/* The first of the formats that can read the input has it. */
bool json_formats_read(const struct json_format *const *formats, size_t count, const struct reading *reading,
                       struct error *err);

/* Whether the head begins as JSON does; and whether that is one document, rather than a line of many. */
bool json_begins(const char *head, size_t size);
bool json_is_document(const char *head, size_t size);
/*
 * A detector. `mark` is text that only this format has, and `hint` text that it has. Members come in any
 * order, so a document with neither in its head may still be of this format.
 */
enum claim json_claim(const char *head, size_t size, const char *mark, const char *hint);

/* A line or column number; 0 for one that is missing or out of range. */
static inline int32_t json_position(double number)
{
    return number >= 1 && number <= INT32_MAX ? (int32_t)number : 0;
}

/* A small tree can stand for very many deep stacks, so they too are held to the limit on an input's size. */
static inline bool json_check_stacks(const struct reading *reading, struct error *err)
{
    return reading->builder->profile->stacks.bytes.count <= reading->stream->limit ||
           stream_refuse_size(reading->stream->limit, err);
}

#endif
