/* The words for a fleet, shared by the printed report and the view. */
#ifndef REPORT_INPUTS_H
#define REPORT_INPUTS_H

#include "compare/fleet.h"
#include "report/values.h"

struct fleet_words {
    const struct fleet *fleet;
    struct value_format totals, rates;
    size_t shared;    /* bytes of the folder that all names begin with */
    const char *when; /* for strftime: with the day, if they are not all of one */
};

struct fleet_words inputs_words(const struct fleet *fleet, const struct settings *settings);

/* Borrowed. */
const char *inputs_name(const struct fleet_words *words, const struct replica *replica);
/* Each is empty if it is unknown, or does not apply. */
struct short_text inputs_when(const struct fleet_words *words, const struct replica *replica);
struct short_text inputs_length(const struct replica *replica);
struct short_text inputs_rate(const struct fleet_words *words, double rate);
struct short_text inputs_ratio(const struct replica *replica);
struct short_text inputs_change(const struct fleet_words *words, const struct replica *replica);
/* What the verdict means, for one that has no cause. */
const char *inputs_remark(const struct replica *replica);

/* A new string: "1 of 12 differs, 1 is busier; the median is 83ms per second". */
char *inputs_summary(const struct fleet_words *words);
/* What the verdicts cannot tell, or NULL. */
const char *inputs_caveat(const struct fleet *fleet);

#endif
