/* 1.10 renumbered three fields of a sample, and no message states its version. This tells which it has. */
#ifndef FORMAT_OTLP_LAYOUT_H
#define FORMAT_OTLP_LAYOUT_H

#include "format/otlp/dictionary.h"

enum otlp_layout { LAYOUT_1_8, LAYOUT_1_10, LAYOUT_UNKNOWN };

/* All zeros to begin with. */
struct otlp_sample {
    uint64_t stack;
    number_list values, attributes, links, times;
    bool has_packed_link;
};

/* Takes a sample of a checked message, and reuses the memory of `sample`. */
void otlp_sample_decode(struct otlp_sample *sample, struct wire message, enum otlp_layout layout);
void otlp_sample_free(struct otlp_sample *sample);

/* A profile, and the resource that it is of. */
struct otlp_part {
    struct wire resource, profile;
};

typedef ARRAY(struct otlp_part) otlp_parts;

struct otlp_verdict {
    enum otlp_layout layout;
    bool is_moot;  /* no sample has any of the three fields */
    bool is_plain; /* most samples rule the other layout out, so no damage to one of them decided it */
};

struct otlp_verdict otlp_judge_layout(const otlp_parts *parts, const struct otlp_dictionary *dictionary);

#endif
