/* Lets a second thread produce a stream's bytes, such as by inflating them, while the first decodes. */
#ifndef STREAM_READ_AHEAD_H
#define STREAM_READ_AHEAD_H

#include "stream/stream.h"

/* The bytes and the errors stay the same, and come in the same order. */
void read_ahead_wrap(struct stream *stream);

#endif
