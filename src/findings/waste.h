/* What the other rules ask about the waste that was found. */
#ifndef FINDINGS_WASTE_H
#define FINDINGS_WASTE_H

#include "findings/finding.h"

/* Whether a summary ends in these words, which may be none. `function` is NULL for any. */
bool waste_is_reported(const finding_list *findings, const char *function, const char *summary);

#endif
