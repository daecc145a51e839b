#include "format/perf/events.h"

#define MODIFIERS "ukhIGHpPSDWebR"
#define MAX_LISTED 8

/* The length of "cycles" in "cycles:uppp". The colon of a tracepoint is followed by a name instead. */
static size_t length_without_modifiers(struct perf_text name)
{
    const char *colon = memrchr(name.start, ':', name.length);

    return colon && colon + 1 + strspn(colon + 1, MODIFIERS) == name.start + name.length
               ? (size_t)(colon - name.start)
               : name.length;
}

bool perf_event_is_tracepoint(struct perf_text name)
{
    return memchr(name.start, ':', MIN(length_without_modifiers(name), strcspn(name.start, "/")));
}

static bool is_kind_of_core(const char *name)
{
    static const char *const kinds[] = {"cpu_core/", "cpu_atom/", "cpu_lowpower/", "armv7_",
                                        "armv8_",    "armv9_",    "apple_"};

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_starts_with(name, kinds[i]))
            return true;
    return false;
}

/* A code such as event=0x3c or r1a8 means something else on each kind of core. */
static bool is_named(const char *event)
{
    size_t length = strcspn(event, ",:/");

    return length && !memchr(event, '=', length) &&
           !(*event == 'r' && 1 + strspn(event + 1, HEX_DIGITS "x") == length);
}

uint32_t perf_events_find(struct perf_events *events, struct perf_text name, struct perf_text *core)
{
    const char *end = name.start + name.length, *open = memchr(name.start, '/', name.length);
    const char *close = open ? memchr(open + 1, '/', (size_t)(end - open - 1)) : NULL;
    text_buffer *text = &events->scratch;

    *core = (struct perf_text){name.start, 0};
    text->count = 0;
    if (close && is_kind_of_core(name.start) && is_named(open + 1)) {
        core->length = (size_t)(open - name.start);
        text_append(text, open + 1, (size_t)(close - open - 1));
        if (close + 1 < end && close[1] != ':' && !strchr(text_of(text), ':'))
            text_add(text, ":");
        name = (struct perf_text){close + 1, (size_t)(end - close - 1)};
    }
    text_append(text, name.start, name.length);
    return intern_string(&events->names, text->count ? text_of(text) : "period");
}

static struct perf_text short_name(const struct perf_events *events, uint32_t index)
{
    const char *name = intern_item(&events->names, index);

    return (struct perf_text){name, length_without_modifiers((struct perf_text){name, strlen(name)})};
}

static void add_type(const struct perf_events *events, uint32_t index, struct builder *builder)
{
    struct perf_text name = short_name(events, index);
    bool is_clock = text_starts_with(name.start, "cpu-clock") || text_starts_with(name.start, "task-clock");
    size_t alike = 0;

    for (uint32_t i = 0; i < intern_count(&events->names); i++) {
        struct perf_text other = short_name(events, i);

        alike += other.length == name.length && memcmp(name.start, other.start, name.length) == 0;
    }

    char *type = xstrndup(name.start, alike > 1 ? strlen(name.start) : name.length);

    builder_type(builder, type, is_clock && events->has_period[index] ? "nanoseconds" : "count");
    free(type);
}

void perf_events_add_types(struct perf_events *events, const struct reading *reading)
{
    struct profile *profile = reading->builder->profile;
    uint32_t count = intern_count(&events->names);
    text_buffer *list = &events->scratch;

    builder_type(reading->builder, "samples", "count");
    list->count = 0;
    for (uint32_t event = 0; event < count; event++) {
        add_type(events, event, reading->builder);
        if (event <= MAX_LISTED)
            text_join(list, ", ",
                      event < MAX_LISTED ? profile_string(profile, array_last(&profile->types).name) : "...");
    }
    /* A count of the samples of unlike events means nothing. */
    profile->default_type = profile->types.items[count > 1 || events->has_period[0]].name;
    if (count > 1)
        reading_warn(reading, "has %u events (%s); the first is shown unless -sample_index chooses another",
                     count, text_of(list));
}

void perf_events_free(struct perf_events *events)
{
    intern_free(&events->names);
    array_free(&events->scratch);
}
