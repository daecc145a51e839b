/* What each side of a comparison has sampled, whatever the filters and the sample type. */
#ifndef QUERY_IDENTITY_CENSUS_H
#define QUERY_IDENTITY_CENSUS_H

#include "query/result.h"

/* The functions of one side that share a stable name. */
struct symbol {
    enum side side;
    uint32_t name;              /* in the census's names */
    uint32_t function, mapping; /* the first that it was seen as, and in */
    bool many_spellings;
};

struct census {
    const struct profile *profile;
    uint32_t *stack_samples[SIDE_COUNT]; /* for each stack, how many samples have it */
    bool *has_location[SIDE_COUNT];
    bool *has_mapping[SIDE_COUNT];
    uint32_t *symbol_of[SIDE_COUNT]; /* for each function, or NONE */
    struct interner names;
    struct interner keys; /* side and name; numbered like the symbols */
    ARRAY(struct symbol) symbols;
};

/* With match=exact, names count as they are. */
bool census_take(struct census *census, const struct result *result, const struct progress *progress,
                 struct error *err);
void census_free(struct census *census);
/* The side's symbol of that name, or NONE. */
uint32_t census_find(const struct census *census, enum side side, uint32_t name);

static inline const struct function *census_function(const struct census *census, uint32_t symbol)
{
    return profile_function(census->profile, census->symbols.items[symbol].function);
}

static inline const char *census_name(const struct census *census, uint32_t symbol)
{
    return intern_item(&census->names, census->symbols.items[symbol].name);
}

#endif
