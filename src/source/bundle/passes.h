/* The two passes over a bundle. */
#ifndef SOURCE_BUNDLE_PASSES_H
#define SOURCE_BUNDLE_PASSES_H

#include "source/bundle/bundle.h"

/* Makes the entries, and loads those that are named, or small and likely to be wanted. Sets `fault` if need
 * be. */
void passes_list(struct bundle *bundle);
/* Loads the entries that are wanted, if the listing has not. They may turn out to be faulty. */
bool passes_load(struct bundle *bundle, struct error *err);

#endif
