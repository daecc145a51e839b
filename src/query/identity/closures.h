/* Compilers number closures, so a name says little. This pairs them across builds by how they behave. */
#ifndef QUERY_IDENTITY_CLOSURES_H
#define QUERY_IDENTITY_CLOSURES_H

#include "query/identity/census.h"

/* `partners` is by symbol. Closures without a convincing partner stay NONE, as does everything else. */
void closures_pair(const struct census *census, uint32_t *partners);

#endif
