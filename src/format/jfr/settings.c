#include "format/jfr/settings.h"

#include "base/units.h"
#include "format/text_reading.h"
#include "symbol/words.h"

/* async-profiler's defaults. */
enum { CPU_INTERVAL = 10 * 1000 * 1000, WALL_INTERVAL = 50 * 1000 * 1000 };

static int64_t number_of(const char *text)
{
    int64_t number;

    return take_number(&text, &number) ? number : 0;
}

/* Of "20 ms". 0 for anything else, such as "everyChunk". */
static int64_t nanos_of(const char *text)
{
    int64_t number;

    if (!take_number(&text, &number) || number > INT32_MAX)
        return 0;
    text += strspn(text, " ");

    double nanos = (double)number * units_duration_nanos(text, strlen(text));

    return nanos < 0x1p62 ? (int64_t)nanos : 0;
}

static void set_event(struct jfr_profiler_settings *profiler, const char *event, struct builder *builder)
{
    bool is_cpu = !*event || is_one_of(event, strlen(event), "cpu itimer ctimer cpu-clock");

    profiler->engine = is_cpu ? JFR_OF_CPU : text_equal(event, "wall") ? JFR_OF_WALL : JFR_OF_OTHER;
    profiler->event = builder_string(builder, event);
}

void jfr_settings_set(struct jfr_settings *settings, enum jfr_measure of, const char *name, const char *value,
                      struct builder *builder, struct jfr_total *totals)
{
    struct jfr_profiler_settings *profiler = &settings->profiler;

    if (of == JFR_MEASURES) {
        if (text_equal(name, "version")) /* the first of a recording's settings */
            *profiler = (struct jfr_profiler_settings){.is_known = true};
        if (text_equal(name, "event") && profiler->is_known)
            set_event(profiler, value, builder);
    } else if (of == JFR_EXECUTION) {
        if (text_equal(name, "period") && nanos_of(value))
            settings->period = nanos_of(value);
        if (text_equal(name, "interval"))
            profiler->interval = number_of(value);
        if (text_equal(name, "wall")) {
            profiler->has_wall = true;
            profiler->wall = number_of(value);
        }
    } else if (text_equal(name, "live")) {
        totals[JFR_LIVE].is_enabled |= text_equal(value, "true");
    } else {
        totals[of].is_enabled |= text_equal(name, "enabled")
                                     ? text_equal(value, "true")
                                     : is_one_of(name, strlen(name), "nativemem nativelock");
    }
}

int64_t jfr_settings_wall_interval(const struct jfr_settings *settings)
{
    const struct jfr_profiler_settings *profiler = &settings->profiler;
    int64_t interval = profiler->has_wall ? profiler->wall : profiler->interval;

    if (!profiler->has_wall && profiler->engine != JFR_OF_WALL)
        return 0;
    return interval ? interval : WALL_INTERVAL;
}

int64_t jfr_settings_period(const struct jfr_settings *settings)
{
    const struct jfr_profiler_settings *profiler = &settings->profiler;

    if (!profiler->is_known || profiler->engine == JFR_OF_WALL)
        return settings->period;
    return profiler->interval || profiler->engine == JFR_OF_OTHER ? profiler->interval : CPU_INTERVAL;
}

void jfr_settings_describe(const struct jfr_settings *settings, struct builder *builder)
{
    struct sample_type *type = &builder->profile->period_type;
    bool is_other = settings->profiler.engine == JFR_OF_OTHER;

    type->name = is_other ? settings->profiler.event : builder_string(builder, "cpu");
    type->unit = builder_string(builder, is_other ? "count" : "nanoseconds");
}
