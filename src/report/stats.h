/* The figures of `stats` and the events of `slowest` as text, for the reports and the views alike. */
#ifndef REPORT_STATS_H
#define REPORT_STATS_H

#include "analysis/stats.h"
#include "report/values.h"

/* Gathers and sorts as the settings say. Free `stats` even after a failure. */
bool stats_open(struct stats *stats, struct result_cache *cache, const struct settings *settings,
                struct error *err);
/* The figure that the rows are sorted by: the one asked for, if the capture can tell it. */
enum figure stats_order(const struct stats *stats, const struct settings *settings);
/* The lines above a report. */
void stats_describe(text_buffer *lines, const struct report *report, const struct stats *stats);
/* What the capture cannot tell, as a sentence; or NULL. */
const char *stats_caveat(const struct stats *stats);

const char *stats_title(enum figure figure);
/* To three digits, unless the settings name a unit. "-" for NAN. */
struct short_text stats_spell(const struct settings *settings, enum figure figure, long double value);
struct short_text stats_spell_ratio(long double ratio);

/* Exact, so that it can be looked up in the capture; a date is in UTC. "" if the event has no time. */
struct short_text slowest_time(const struct stats *stats, const struct timed_event *event, bool with_date);
/* Each is "key=value". */
string_list slowest_labels(const struct stats *stats, const struct timed_event *event);
/* From the root to the leaf. */
string_list slowest_stack(const struct stats *stats, const struct timed_event *event);
const char *slowest_name(const struct stats *stats, const struct timed_event *event);

#endif
