/* Tells the user what a bundle holds. Those that return bool fail, with that as the error. */
#ifndef SOURCE_BUNDLE_OFFER_H
#define SOURCE_BUNDLE_OFFER_H

#include "source/bundle/selection.h"

/* Leaves `choices` empty for a pipe or a download, which cannot be opened again. */
bool offer_captures(const struct bundle *bundle, const struct selection *selection, choice_list *choices,
                    struct error *err);
/* For a pattern that fits nothing. */
bool offer_instead(const struct bundle *bundle, const char *pattern, struct error *err);
bool offer_before_fault(const struct bundle *bundle, struct error *err);

/* A new string that counts the members that were passed over, or NULL if there were none. */
char *offer_passed_over(const struct bundle *bundle, const struct selection *selection);

#endif
