/* The total, broken down by label. */
#ifndef ANALYSIS_TAGS_H
#define ANALYSIS_TAGS_H

#include "compare/comparison.h"

struct tag_value {
    uint32_t key;  /* a string of the profile */
    uint32_t text; /* in the table's `texts`; numbers that print alike are one value */
    bool numeric;
    int64_t low, high; /* the numbers behind the text */
    struct pair value;
};

struct tag_key {
    uint32_t key;
    size_t first, count;    /* its values */
    struct pair sum;        /* of its values; a sample with two counts twice */
    struct pair unlabelled; /* of the rows that lack the key */
};

struct tag_table {
    ARRAY(struct tag_key) keys;     /* by name */
    ARRAY(struct tag_value) values; /* by key, then heaviest first */
    struct interner texts;
};

bool tags_gather(struct tag_table *table, const struct result *result, const struct progress *progress,
                 struct error *err);
void tags_free(struct tag_table *table);
/* The verdict on a value; with NULL, on the rows that have the key, or else on those that lack it. */
enum verdict tags_judge(const struct tag_table *table, const struct result *result, const struct tag_key *key,
                        const struct tag_value *value, bool has_key);
/* A new string: the term of tagfocus for the value; for any value of the key if it is NULL. */
char *tags_term(const struct tag_table *table, const struct result *result, const struct tag_key *key,
                const struct tag_value *value);
char *tags_term_for_label(const struct profile *profile, const struct label *label);
char *tags_term_for_any(const struct profile *profile, uint32_t key, bool numeric);
/* The first of the set with this key, or NULL. */
const struct label *tags_find_label(const struct profile *profile, uint32_t labels, const char *key);
/* A new string: the label's value, with a number unrounded. */
char *tags_spell_label(const struct profile *profile, const struct label *label);

static inline const char *tags_text(const struct tag_table *table, const struct tag_value *value)
{
    return intern_item(&table->texts, value->text);
}

#endif
