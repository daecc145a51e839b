/* Sorts the profiles of a folder by what they measure. */
#ifndef SOURCE_KINDS_H
#define SOURCE_KINDS_H

#include "base/error.h"
#include "profile/profile.h"
#include "source/choices.h"

/* A new string, the same for profiles that measure the same. */
char *kinds_name(const struct profile *profile);
/* Returns how many kinds there are now. */
size_t kinds_add(choice_list *kinds, const struct profile *profile, const char *file);
/* Fills in the details, and an error that lists the kinds. */
void kinds_explain(choice_list *kinds, const char *folder, struct error *err);

#endif
