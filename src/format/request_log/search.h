/* Looks for a request further than a detector can, and with the fields that the flags name. */
#ifndef FORMAT_REQUEST_LOG_SEARCH_H
#define FORMAT_REQUEST_LOG_SEARCH_H

#include "format/reader.h"

struct log_search {
    bool found;
    bool gave_up;          /* before the end of the input */
    size_t lines, objects; /* that are not blank; that are a JSON object and no more */
    struct interner fields;
};

/* Consumes nothing, but moves the stream's window. */
bool log_search_run(struct log_search *search, const struct reading *reading, struct error *err);
void log_search_free(struct log_search *search);

/* A detector for the known formats. */
bool log_search_head(const char *head, size_t size);

/* After another reader has failed: if the input looks like a log, the error lists its fields instead. */
void log_search_explain(const struct log_search *search, const struct reading *reading, bool began_as_json,
                        struct error *err);

#endif
