/* Finds the JSON object in a line of a log, whatever has been wrapped around it. */
#ifndef FORMAT_REQUEST_LOG_ENTRY_H
#define FORMAT_REQUEST_LOG_ENTRY_H

#include "format/log_wrapping.h"
#include "format/request_log/request.h"

/* The line without a byte-order mark, its indentation and its ending. */
struct log_line {
    const char *text;
    size_t length;
};

/* Takes the line at `*at`, which must be before `end`. */
struct log_line log_take_line(const char **at, const char *end);
/* Whether the line that ends at `end` is a piece of a longer one. It begins no earlier than `start`. */
bool log_line_goes_on(const char *start, const char *end);

/* The last line read; all zeros to begin with. */
struct log_entry {
    bool skims;                /* the object need have only the fields that the rules want */
    struct log_line message;   /* out of its wrapping */
    const struct json *object; /* or NULL */
    struct request request;

    struct json_document document;
    struct log_wrapping wrapping;
    text_buffer copy, skimmed;
};

/* Adds the request's strings to `strings`. */
enum line_kind log_entry_read(struct log_entry *entry, const struct request_rules *rules,
                              struct log_line line, text_buffer *strings);
void log_entry_free(struct log_entry *entry);

#endif
