/* Turns the stacks, classes and threads of a chunk into those of the profile, each constant only once. */
#ifndef FORMAT_JFR_NAMES_H
#define FORMAT_JFR_NAMES_H

#include "format/jfr/values.h"
#include "profile/builder.h"

struct jfr_stack {
    uint32_t stack;
    bool is_truncated;
    bool is_incomplete; /* the pools lack it, or one of its methods */
};

struct jfr_thread {
    uint32_t name; /* a string */
    uint32_t id;   /* the system's, or 0 for a virtual thread */
};

struct jfr_names {
    struct builder *builder;
    struct interner libraries; /* numbered like the profile's mappings */
    text_buffer class, text;
    index_list frames;

    /* The rest is of one chunk. */
    struct jfr_values *values;
    struct jfr_meaning *meanings; /* of each constant */
};

/* For each chunk, before the rest. */
void jfr_names_begin(struct jfr_names *names, struct jfr_values *values);
void jfr_names_free(struct jfr_names *names);

struct jfr_stack jfr_names_stack(struct jfr_names *names, struct jfr_value stack);
struct jfr_thread jfr_names_thread(struct jfr_names *names, struct jfr_value thread);
/* A string, as Java spells the type: byte[] or java.lang.String. Empty if there is none. */
uint32_t jfr_names_class(struct jfr_names *names, struct jfr_value class);

#endif
