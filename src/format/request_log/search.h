/* Looks for a request further than a detector can, and with the fields that the flags name. */
#ifndef FORMAT_REQUEST_LOG_SEARCH_H
#define FORMAT_REQUEST_LOG_SEARCH_H

#include "format/reader.h"

enum claim log_detect(const char *head, size_t size);
bool log_is_chosen(const struct reading *reading);
/* Declines unless there is a request. Consumes nothing, but moves the stream's window. */
bool log_find_request(const struct reading *reading, struct error *err);

#endif
