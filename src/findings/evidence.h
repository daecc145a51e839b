/* Looks for signs in the stacks of one sample type, and charges each to the nearest own caller. */
#ifndef FINDINGS_EVIDENCE_H
#define FINDINGS_EVIDENCE_H

#include "base/units.h"
#include "findings/finding.h"

enum measure { MEASURE_CPU, MEASURE_WALL, MEASURE_ALLOCATED, MEASURE_DELAY, MEASURE_COUNT };

/* Lists for frame_name_in. */
struct sign {
    const char *frames;
    const char *through; /* all that may lie between the own caller and such a frame */
    const char *unless;  /* anywhere above the own caller */
    const char *within;  /* if set, one of these must be above the own caller */
    bool indirect;       /* something must lie between */
};

#define MAX_SIGNS 64

/* What one function spends under one sign. */
struct charge {
    uint32_t sign;
    uint32_t node; /* its heaviest line */
    bool is_own;   /* if not, the stacks have no own frame, and this is the sign's */
    double value;
    double in_use; /* of allocated bytes */
};

struct evidence {
    struct result *result;        /* NULL if the profile has no such measure */
    double quantum;               /* the value of one sample */
    ARRAY(struct charge) charges; /* the heaviest first */
    double totals[MAX_SIGNS];
};

/* Work at start-up, and in a benchmark's own body, is charged to nobody. Free it even if it fails. */
bool evidence_gather(struct evidence *evidence, const struct inspection *inspection, enum measure measure,
                     const struct sign *const *signs, size_t count, struct error *err);
void evidence_free(struct evidence *evidence);

/* Whether enough samples lie behind the value to be sure that it is this share of the total, or more. */
bool evidence_shows(const struct evidence *evidence, double value, double share);
/* The own function that has most of a sign, or NULL. */
const struct charge *evidence_heaviest(const struct evidence *evidence, uint32_t sign);
/* Such as "1.20s" or "35 samples". */
struct short_text evidence_amount(const struct evidence *evidence, double value);
/* Adds a finding at the node, with all but its detail. */
struct finding *evidence_report(const struct evidence *evidence, const struct inspection *inspection,
                                enum finding_kind kind, uint32_t node, double value, const char *summary);

#endif
