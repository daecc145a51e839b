/* Writes a profile in the pprof format. */
#ifndef REPORT_EXPORT_ENCODE_H
#define REPORT_EXPORT_ENCODE_H

#include <stdio.h>

#include "base/progress.h"
#include "profile/profile.h"

/* The profile has one input. Fails only if cancelled; a failure to write shows in ferror. */
bool encode_profile(FILE *out, const struct profile *profile, const struct progress *progress,
                    struct error *err);

#endif
