/* What Go's text profiles and its goroutine dumps have in common. */
#ifndef FORMAT_GO_TEXT_SYNTAX_H
#define FORMAT_GO_TEXT_SYNTAX_H

#include "format/text_reading.h"

struct go_frame {
    uint64_t address;
    struct line line; /* its function is NONE if there is only an address */
    bool inlined;     /* into the frame after it */
};

/* The sample that is being read; all zeros to begin with. */
struct go_sample {
    ARRAY(struct go_frame) frames; /* leaf first */
    ARRAY(struct label) labels;
    ARRAY(struct line) lines;
    index_list locations;
};

/* {"key":"value", key: value}. Adds all or none. */
bool go_take_labels(const char **at, struct builder *builder, struct go_sample *sample);

/* Finds the colon of "file:line" in a text where only words without a colon follow. NULL if there is none. */
const char *go_find_line_number(const char *text, int32_t *number);
/* `file` ends at `colon`. */
uint32_t go_function(struct builder *builder, uint32_t name, const char *file, const char *colon);

/* Interns the stack and the labels, and empties the sample. */
struct sample go_sample_take(struct go_sample *sample, struct builder *builder);
void go_sample_free(struct go_sample *sample);

#endif
