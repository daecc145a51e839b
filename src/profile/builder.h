/* Fills a profile. Each function returns the index of what it interned. */
#ifndef PROFILE_BUILDER_H
#define PROFILE_BUILDER_H

#include "base/text.h"
#include "profile/profile.h"

struct builder {
    struct profile *profile; /* readers set its plain fields and lists directly */
    text_buffer scratch;
};

void builder_init(struct builder *builder);
/* Ends the building, and hands over the profile. */
struct profile *builder_freeze(struct builder *builder);
/* Harmless after builder_freeze. */
void builder_discard(struct builder *builder);

uint32_t builder_string(struct builder *builder, const char *text);
/* A NUL among the bytes becomes TEXT_NUL, so that every string is a C string. */
uint32_t builder_bytes(struct builder *builder, const char *bytes, size_t length);
uint32_t builder_function(struct builder *builder, struct function function);
uint32_t builder_location(struct builder *builder, uint32_t mapping, uint64_t address,
                          const struct line *lines, size_t line_count);
/* A location whose one line has only a function's name, which is a string. */
uint32_t builder_named_location(struct builder *builder, uint32_t mapping, uint64_t address, uint32_t name);
uint32_t builder_stack(struct builder *builder, const uint32_t *locations, size_t depth);
/* Replaces every location in the stacks so far. */
void builder_relink_stacks(struct builder *builder, uint32_t (*relink)(void *context, uint32_t old),
                           void *context);
/* Reorders `labels`. */
uint32_t builder_labels(struct builder *builder, struct label *labels, size_t count);
/* Sorts them likewise, and gives what builder_labels will seek in the profile's label sets. */
struct intern_hint builder_hint_labels(struct label *labels, size_t count);
uint32_t builder_input(struct builder *builder, struct input input);

/* All types come before the first sample, which then brings one value for each. */
void builder_type(struct builder *builder, const char *name, const char *unit);
void builder_sample(struct builder *builder, struct sample sample, const int64_t *values);

#endif
