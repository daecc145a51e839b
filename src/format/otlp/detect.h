/* Tells what an OTLP message holds. None has a magic number, and all signals begin alike. */
#ifndef FORMAT_OTLP_DETECT_H
#define FORMAT_OTLP_DETECT_H

#include "format/reader.h"
#include "format/wire.h"

/* What comes before a message: the Collector writes its length, and gRPC a flag and its length. */
#define OTLP_LENGTH_SIZE 4
#define OTLP_GRPC_HEAD_SIZE (1 + OTLP_LENGTH_SIZE)

/* Where the parts of a message disagree, the later in this list holds. */
enum otlp_signal {
    OTLP_UNKNOWN,
    OTLP_METRICS,
    OTLP_LOGS,
    OTLP_TRACES,
    OTLP_PROFILES,
    OTLP_OBSOLETE_PROFILES
};

enum otlp_form { OTLP_NO_FORM, OTLP_BARE, OTLP_FRAMED, OTLP_GRPC, OTLP_JSON };

/* Of protobuf, which may be cut. */
enum otlp_signal otlp_signal_of(struct wire message);
enum otlp_signal otlp_signal_of_key(const char *key);
enum otlp_form otlp_form_of(const char *head, size_t size);
enum claim otlp_detect(const char *head, size_t size);

/* The length of the message that follows a head. */
static inline size_t otlp_framed_length(const uint8_t *head, size_t head_size)
{
    const uint8_t *bytes = head + head_size - OTLP_LENGTH_SIZE;

    return (size_t)bytes[0] << 24 | (size_t)bytes[1] << 16 | (size_t)bytes[2] << 8 | bytes[3];
}

#endif
