/* Makes a sample of each call, and warns of what the capture lacks. */
#ifndef INPUT_STRACE_SAMPLES_H
#define INPUT_STRACE_SAMPLES_H

#include "input/reader.h"
#include "input/strace/calls.h"

bool strace_add_samples(const struct reading *reading, const struct calls *calls, struct error *err);

#endif
