/* Lets a second thread produce a stream's bytes, such as by inflating them, while the first decodes. */
#ifndef INPUT_READ_AHEAD_H
#define INPUT_READ_AHEAD_H

#include "input/stream.h"

/* The bytes and the errors stay the same, and come in the same order. */
void read_ahead_wrap(struct stream *stream);

#endif
