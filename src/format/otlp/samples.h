/* Gathers the profiles of any number of messages, each with one sample type, into one input. */
#ifndef FORMAT_OTLP_SAMPLES_H
#define FORMAT_OTLP_SAMPLES_H

#include "format/otlp/layout.h"
#include "format/reader.h"

struct otlp_samples *otlp_samples_new(const struct reading *reading);
void otlp_samples_free(struct otlp_samples *samples);

/* The profiles of one message. */
bool otlp_samples_add(struct otlp_samples *samples, const otlp_parts *parts,
                      struct otlp_dictionary *dictionary, enum otlp_layout layout, struct error *err);
/* Gives the profile its types, its values and its input. */
bool otlp_samples_finish(struct otlp_samples *samples, struct error *err);

#endif
