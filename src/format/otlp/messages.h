/* Takes the messages of a file one by one, and settles their layout among them. */
#ifndef FORMAT_OTLP_MESSAGES_H
#define FORMAT_OTLP_MESSAGES_H

#include "format/otlp/detect.h"
#include "format/otlp/samples.h"

struct otlp_messages {
    const struct reading *reading;
    struct otlp_dictionary dictionary;
    struct otlp_samples *samples;
    otlp_parts parts;

    enum otlp_layout layout;    /* of the last message that showed its own */
    ARRAY(text_buffer) waiting; /* those before the first that did */
    bool is_mixed;              /* they showed both */
    bool has_followers;         /* some did not plainly show theirs */

    size_t profiles, others; /* messages of these signals */
    enum otlp_signal other_signal;
};

struct otlp_messages otlp_messages_begin(const struct reading *reading);
void otlp_messages_free(struct otlp_messages *messages);

/* Protobuf of any signal and layout. */
bool otlp_messages_add(struct otlp_messages *messages, struct wire message, struct error *err);
/* What json.h has made. */
bool otlp_messages_add_known(struct otlp_messages *messages, struct wire message, enum otlp_signal signal,
                             struct error *err);
bool otlp_messages_finish(struct otlp_messages *messages, struct error *err);

#endif
