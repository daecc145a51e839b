/* What a source offers when it is not one profile: a server's endpoints, a folder's kinds, a bundle's
 * captures. */
#ifndef SOURCE_CHOICES_H
#define SOURCE_CHOICES_H

#include <stdio.h>

#include "base/memory.h"

struct choice {
    char *name, *detail;
    string_list sources;
    char *typed; /* its source without credentials, if the name does not do for that; else NULL */
    /* These three are set in a bundle only. */
    char *kind;
    int64_t size;
    bool is_faulty; /* `detail` says why */
};

/* Also an ARRAY. */
typedef struct {
    struct choice *items;
    size_t count, capacity;
    char *summary;    /* may be NULL */
    bool is_too_long; /* for the error to name them all */
} choice_list;

void choices_free(choice_list *choices);
/* A new string with the choice's source as a shell needs it, or its name if it has several. */
char *choice_typed(const struct choice *choice);
/* The numbered list, for where there is no picker. */
void choices_print(FILE *out, const choice_list *choices);

#endif
