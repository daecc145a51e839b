/* Parses JSON, whose top must be an object or a list. The only module that calls YAJL. */
#ifndef STREAM_JSON_PARSER_H
#define STREAM_JSON_PARSER_H

#include "stream/json_routes.h"
#include "stream/stream.h"

/* Loads the library. The others do so too; all fail with ERROR_UNSUPPORTED in a build without it. */
bool json_prepare(struct error *err);

/* A value that is in memory whole, at up to eight times the size of its text. All zeros to begin with. */
struct json_document {
    const struct json *root; /* NULL after a failure */
    struct json_parser *parser;
};

/* Replaces what the document held, and reuses its memory. Does not keep `bytes`. */
bool json_parse(struct json_document *document, const char *bytes, size_t size, struct error *err);
void json_document_free(struct json_document *document);

/* How the input of a walk ended. Values that were still open have gone to no route. */
struct json_ending {
    size_t cut_at;         /* the line in which it breaks off, or 0 */
    bool lacks_only_close; /* it is cut, but only between two items of a list at the top */
};

/*
 * Reads the stream once, and keeps no more than the value that is on its way to a route. A listener that
 * fails hears no more. The walk fails for bad JSON, a stream that fails, and a listener that is cancelled or
 * past a limit; a cut is no failure. It ends early when no listener is left.
 */
bool json_walk(struct stream *stream, struct json_listener *listeners, size_t count,
               struct json_ending *ending, struct error *err);
/* Fails, with the error for a document that had to be whole. */
bool json_refuse_cut(size_t line, struct error *err);

#endif
