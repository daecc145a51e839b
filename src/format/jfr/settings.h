/* How the samples were taken. async-profiler says so only in the first chunk of a recording. */
#ifndef FORMAT_JFR_SETTINGS_H
#define FORMAT_JFR_SETTINGS_H

#include "format/jfr/samples.h"

struct jfr_settings {
    int64_t period; /* the JDK's, in nanoseconds; 0 if unknown */

    struct jfr_profiler_settings {
        bool is_known;
        enum { JFR_OF_CPU, JFR_OF_WALL, JFR_OF_OTHER } engine; /* what makes its execution samples */
        uint32_t event;                                        /* a string: the name of that */
        bool has_wall;                                         /* beside that */
        int64_t interval, wall;                                /* 0 for the default */
    } profiler;
};

/* Takes in one setting of the event that makes this measure, or of none with JFR_MEASURES. */
void jfr_settings_set(struct jfr_settings *settings, enum jfr_measure of, const char *name, const char *value,
                      struct builder *builder, struct jfr_total *totals);
/* The nanoseconds between async-profiler's looks at the wall clock, or 0 if it is not known to take any. */
int64_t jfr_settings_wall_interval(const struct jfr_settings *settings);
/* Between execution samples, in the unit of the period type; 0 if unknown. */
int64_t jfr_settings_period(const struct jfr_settings *settings);
/* Gives the profile its period type. */
void jfr_settings_describe(const struct jfr_settings *settings, struct builder *builder);

#endif
