/*
 * What a sample type means follows from its name, whatever the format, since the name is all that a saved
 * profile keeps. So a reader says what a type means by naming it.
 */
#ifndef PROFILE_MEANING_H
#define PROFILE_MEANING_H

#include "profile/profile.h"

/* Sets the traits and the partner of each type. */
void meaning_assign(struct profile *profile);
/* The type that counts the samples behind this one: the first, unless the profile mixes kinds of sample. */
uint32_t meaning_counter(const struct profile *profile, uint32_t type);
bool meaning_mixes_kinds(const struct profile *profile);

#endif
