/* Makes a sample of each call, and warns of what the capture lacks. */
#ifndef FORMAT_STRACE_SAMPLES_H
#define FORMAT_STRACE_SAMPLES_H

#include "format/reader.h"
#include "format/strace/calls.h"

bool strace_add_samples(const struct reading *reading, const struct calls *calls, struct error *err);

#endif
