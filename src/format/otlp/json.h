/* OTLP's JSON, made into protobuf of the newest layout, so that one reader serves both. */
#ifndef FORMAT_OTLP_JSON_H
#define FORMAT_OTLP_JSON_H

#include "format/otlp/messages.h"

/* One message, in memory. Text that is no OTLP is an ERROR_FOREIGN. */
bool otlp_json_add(struct otlp_messages *messages, const char *text, size_t size, struct error *err);
/* The whole input: a message on each line, or any number that are laid out otherwise. */
bool otlp_json_read(struct otlp_messages *messages, struct error *err);

#endif
