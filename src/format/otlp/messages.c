#include "format/otlp/messages.h"

#define AS_JSON "; JSON names its fields, so have it written as that"

static const char *const signal_names[] = {
    [OTLP_METRICS] = "metrics", [OTLP_LOGS] = "logs", [OTLP_TRACES] = "traces"};

struct otlp_messages otlp_messages_begin(const struct reading *reading)
{
    return (struct otlp_messages){.reading = reading,
                                  .dictionary = {.builder = reading->builder},
                                  .samples = otlp_samples_new(reading),
                                  .layout = LAYOUT_UNKNOWN};
}

void otlp_messages_free(struct otlp_messages *messages)
{
    otlp_dictionary_free(&messages->dictionary);
    otlp_samples_free(messages->samples);
    array_free(&messages->parts);
    array_each (message, &messages->waiting)
        array_free(message);
    array_free(&messages->waiting);
}

static void add_parts(otlp_parts *parts, struct wire group)
{
    struct wire resource = wire_find(group, GROUP_ORIGIN).bytes;

    wire_each (scope, group)
        if (scope.number == GROUP_MEMBERS)
            wire_each (profile, scope.bytes)
                if (profile.number == GROUP_MEMBERS)
                    array_push(parts, (struct otlp_part){resource, profile.bytes});
}

static bool open_message(struct otlp_messages *messages, struct wire message, struct error *err)
{
    messages->parts.count = 0;
    wire_each (item, message)
        if (item.number == DATA_RESOURCES)
            add_parts(&messages->parts, item.bytes);
    return !messages->parts.count || otlp_dictionary_read(&messages->dictionary, message, err);
}

static bool read_opened(struct otlp_messages *messages, enum otlp_layout layout, struct error *err)
{
    messages->profiles += messages->parts.count > 0;
    return otlp_samples_add(messages->samples, &messages->parts, &messages->dictionary, layout, err);
}

static bool read_waiting(struct otlp_messages *messages, struct error *err)
{
    array_each (bytes, &messages->waiting) {
        struct wire message = {(const uint8_t *)bytes->items, (const uint8_t *)bytes->items + bytes->count};

        if (!open_message(messages, message, err) || !read_opened(messages, messages->layout, err))
            return false;
        array_free(bytes);
    }
    messages->waiting.count = 0;
    return true;
}

/* A file that was appended to after an upgrade has both layouts, and then each message must show its own. */
static bool read_judged(struct otlp_messages *messages, struct wire message, struct error *err)
{
    struct otlp_verdict verdict = otlp_judge_layout(&messages->parts, &messages->dictionary);

    if (verdict.is_moot)
        return read_opened(messages, LAYOUT_1_10, err);
    messages->has_followers |= !verdict.is_plain;
    if (verdict.layout != LAYOUT_UNKNOWN) {
        messages->is_mixed |= messages->layout != LAYOUT_UNKNOWN && messages->layout != verdict.layout;
        messages->layout = verdict.layout;
    }
    if (messages->is_mixed && messages->has_followers)
        return error_set_kind(
            err, ERROR_UNSUPPORTED,
            "it is corrupt, or mixes the layouts of opentelemetry-proto 1.9 and 1.10, and not "
            "all of its messages show which they have" AS_JSON);
    if (messages->layout != LAYOUT_UNKNOWN)
        return read_opened(messages, messages->layout, err) && read_waiting(messages, err);
    array_push(&messages->waiting, (text_buffer){0});
    text_append(&array_last(&messages->waiting), (const char *)message.at, wire_size(message));
    return true;
}

static bool skips_signal(struct otlp_messages *messages, enum otlp_signal signal)
{
    if (signal == OTLP_UNKNOWN || signal >= OTLP_PROFILES)
        return false;
    if (!messages->others++)
        messages->other_signal = signal;
    return true;
}

bool otlp_messages_add(struct otlp_messages *messages, struct wire message, struct error *err)
{
    enum otlp_signal signal = otlp_signal_of(message);

    if (signal == OTLP_OBSOLETE_PROFILES)
        return otlp_refuse_obsolete(err);
    return skips_signal(messages, signal) ||
           (otlp_check_message(message, err) && open_message(messages, message, err) &&
            read_judged(messages, message, err));
}

bool otlp_messages_add_known(struct otlp_messages *messages, struct wire message, enum otlp_signal signal,
                             struct error *err)
{
    return skips_signal(messages, signal) ||
           (open_message(messages, message, err) && read_opened(messages, LAYOUT_1_10, err));
}

bool otlp_messages_finish(struct otlp_messages *messages, struct error *err)
{
    if (messages->waiting.count)
        return error_set_kind(
            err, ERROR_UNSUPPORTED,
            "an OpenTelemetry profile whose layout cannot be told: opentelemetry-proto 1.10 "
            "swapped the values and the attributes of samples, and these read as well either "
            "way, with different results" AS_JSON);
    if (messages->others && !messages->profiles)
        return error_set_kind(err, ERROR_FOREIGN, "not a profile but OpenTelemetry %s",
                              signal_names[messages->other_signal]);
    if (messages->others)
        reading_warn(messages->reading, "skipped %zu message%s of other signals, such as %s",
                     messages->others, text_plural(messages->others), signal_names[messages->other_signal]);
    return otlp_samples_finish(messages->samples, err);
}
