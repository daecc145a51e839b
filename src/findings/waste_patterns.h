/* The known ways to waste time or memory. doc/findings.md lists them. */
#ifndef FINDINGS_WASTE_PATTERNS_H
#define FINDINGS_WASTE_PATTERNS_H

#include "findings/evidence.h"

enum request_kind { SURE_REQUEST, LIKELY_REQUEST, ANY_REQUEST, REQUEST_KINDS };

struct waste_pattern {
    const char *summary, *advice; /* rows with one summary give one finding for a function */
    /* The least share of each measure, in percent, that is worth a finding; 0 where it says nothing. */
    double least[MEASURE_ALLOCATED + 1];
    struct sign sign;
    struct sign reuse; /* the healthy form; beside enough of that, the pattern is only a pool filling up */
    /* For work that a library does on another goroutine: how own code asks for it. */
    struct sign requests[REQUEST_KINDS];
};

extern const struct waste_pattern waste_patterns[];
extern const size_t waste_pattern_count;

#endif
