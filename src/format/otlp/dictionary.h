/* The tables of one message, moved into the builder. */
#ifndef FORMAT_OTLP_DICTIONARY_H
#define FORMAT_OTLP_DICTIONARY_H

#include "format/otlp/schema.h"
#include "profile/builder.h"

typedef ARRAY(struct label) label_list;

/* An attribute or a link. An array has a label for each item, and an empty value has none. */
struct otlp_entry {
    uint32_t key;
    size_t first_label, label_count;
    bool is_of_code; /* a mapping or a location has it */
};

typedef ARRAY(struct otlp_entry) otlp_entries;

/* All zeros but `builder` to begin with. */
struct otlp_dictionary {
    struct builder *builder;
    index_list strings, mappings, functions, locations, stacks; /* the builder's index for each */
    otlp_entries attributes, links;
    label_list labels;
    const char *lacked; /* the first kind of thing that an index pointed past */

    struct interner mapping_keys; /* of all messages */
    index_list mapping_places;    /* for each of those, the builder's index */
    number_list numbers;
    index_list frames;
    ARRAY(struct line) lines;
};

/* Replaces the tables with those of a checked message. */
bool otlp_dictionary_read(struct otlp_dictionary *dictionary, struct wire message, struct error *err);
void otlp_dictionary_free(struct otlp_dictionary *dictionary);

/* These take any index, and note one that is out of range for otlp_dictionary_check. */
uint32_t otlp_string(struct otlp_dictionary *dictionary, uint64_t index);
uint32_t otlp_stack(struct otlp_dictionary *dictionary, uint64_t index);
struct label_set otlp_entry_labels(struct otlp_dictionary *dictionary, const otlp_entries *entries,
                                   uint64_t index);
void otlp_resource_labels(struct otlp_dictionary *dictionary, struct wire resource, label_list *labels);
bool otlp_dictionary_check(const struct otlp_dictionary *dictionary, struct error *err);

#endif
