#include "format/otlp/detect.h"

#include <ctype.h>

#include "format/foreign.h"
#include "format/json_formats.h"
#include "format/otlp/schema.h"
#include "stream/gzip.h"
#include "stream/packing.h"

/* A sample of pprof has the number of a dictionary, and fields 1 to 3 of the same type, but not so many. */
#define CONVINCING_ENTRIES 256

#define BIT(number) (1U << (number))

/* The numbers of the fields that a message has, by their type. */
struct shape {
    uint32_t varints, fixed, bytes;
    bool has_others;
};

static struct shape shape_of(struct wire message)
{
    struct shape shape = {0};
    bool is_cut = false;

    for (struct wire_item item; wire_take(&message, &item); is_cut = item.is_cut) {
        uint32_t bit = BIT(MIN(item.number, 31));

        shape.varints |= item.type == WIRE_VARINT ? bit : 0;
        shape.fixed |= item.type == WIRE_64BIT ? bit : 0;
        shape.bytes |= item.type == WIRE_BYTES ? bit : 0;
        shape.has_others |= item.type == WIRE_32BIT;
    }
    shape.has_others |= !is_cut && wire_size(message) > WIRE_LONGEST_HEAD;
    return shape;
}

static bool has_only_bytes(struct wire message, unsigned last_number)
{
    struct shape shape = shape_of(message);

    return !shape.varints && !shape.fixed && !shape.has_others && shape.bytes < BIT(last_number + 1);
}

static bool is_value_type(struct wire message)
{
    struct shape shape = shape_of(message);

    return shape.varints && shape.varints < BIT(VALUE_TYPE_TEMPORALITY + 1) && !shape.fixed && !shape.bytes &&
           !shape.has_others;
}

/* A profile, a span, a log record or a metric, by fields that the others lack or have with another type. */
static enum otlp_signal judge_record(struct wire record)
{
    const uint32_t log_times = BIT(1) | BIT(11), span_times = BIT(7) | BIT(8), container_start = BIT(2);
    const uint32_t metric_data = BIT(5) | BIT(7) | BIT(9) | BIT(10) | BIT(11);
    struct shape shape = shape_of(record);
    struct wire first = wire_find(record, 1).bytes;

    if (shape.fixed & log_times)
        return OTLP_LOGS;
    if (shape.fixed & span_times)
        return OTLP_TRACES;
    if (shape.fixed & container_start && wire_size(first) == 16) /* up to 1.4, with a profile's id */
        return OTLP_OBSOLETE_PROFILES;
    if (wire_size(first) && isalpha(*first.at) && shape.bytes & metric_data)
        return OTLP_METRICS;
    if (!is_value_type(first))
        return OTLP_UNKNOWN;

    /* Up to 1.7, tables or indices of locations came after the samples, and the rest followed later. */
    bool is_obsolete = shape.bytes & (BIT(PROFILE_START) | BIT(PROFILE_DURATION) | BIT(PROFILE_PERIOD)) ||
                       shape.varints & BIT(PROFILE_PERIOD_TYPE);

    return is_obsolete ? OTLP_OBSOLETE_PROFILES : OTLP_PROFILES;
}

static enum otlp_signal judge_resource(struct wire resource)
{
    enum otlp_signal signal = OTLP_UNKNOWN;

    if (!has_only_bytes(resource, GROUP_SCHEMA_URL))
        return OTLP_UNKNOWN;
    wire_each (scope, resource) {
        if (scope.number != GROUP_MEMBERS || !has_only_bytes(scope.bytes, GROUP_SCHEMA_URL))
            continue;
        wire_each (record, scope.bytes) {
            enum otlp_signal own = record.number == GROUP_MEMBERS ? judge_record(record.bytes) : OTLP_UNKNOWN;

            signal = MAX(signal, own);
        }
    }
    return signal;
}

static bool is_dictionary(const struct wire_item *item)
{
    size_t entries = 0;

    if (!has_only_bytes(item->bytes, TABLE_STACKS))
        return false;
    wire_each (entry, item->bytes) {
        /* Each table begins with an empty entry. */
        if (entry.number > TABLE_FUNCTIONS ? !wire_size(entry.bytes)
                                           : item->is_cut && ++entries == CONVINCING_ENTRIES)
            return true;
    }
    return false;
}

enum otlp_signal otlp_signal_of(struct wire message)
{
    enum otlp_signal signal = OTLP_UNKNOWN;

    wire_each (item, message) {
        if (item.type != WIRE_BYTES || item.number > DATA_DICTIONARY)
            break;

        enum otlp_signal own = item.number == DATA_RESOURCES ? judge_resource(item.bytes)
                               : is_dictionary(&item)        ? OTLP_PROFILES
                                                             : OTLP_UNKNOWN;

        signal = MAX(signal, own);
    }
    return signal;
}

enum otlp_signal otlp_signal_of_key(const char *key)
{
    static const char *const names[] = {[OTLP_METRICS] = "resourcemetrics",
                                        [OTLP_LOGS] = "resourcelogs",
                                        [OTLP_TRACES] = "resourcespans",
                                        [OTLP_PROFILES] = "resourceprofiles"};

    for (enum otlp_signal signal = OTLP_METRICS; signal < COUNT_OF(names); signal++)
        if (otlp_key_is(key, names[signal]))
            return signal;
    return OTLP_UNKNOWN;
}

/* The top has no other members than these, so the first one tells. */
static bool is_json(const char *head, size_t size)
{
    const char *quote = json_begins(head, size) ? memchr(head, '"', size) : NULL;

    if (!quote || memchr(head, '[', (size_t)(quote - head)))
        return false;

    char *key = xstrndup(quote + 1, MIN(size - (size_t)(quote + 1 - head), 32));

    key[strcspn(key, "\"")] = '\0';

    bool is_known = otlp_signal_of_key(key) != OTLP_UNKNOWN ||
                    (text_equal(key, "dictionary") &&
                     (head_mentions(head, size, "Table\"") || head_mentions(head, size, "_table\"")));

    free(key);
    return is_known;
}

/* As much of it as there is. */
static struct wire message_after(struct wire rest, size_t head_size)
{
    size_t size = MIN(otlp_framed_length(rest.at, head_size), wire_size(rest) - head_size);

    return (struct wire){rest.at + head_size, rest.at + head_size + size};
}

static bool is_payload(struct wire message)
{
    struct stream packed = stream_over_memory(message.at, wire_size(message));

    return archive_detect(&packed) || gzip_detect(&packed) ||
           is_json((const char *)message.at, wire_size(message)) || otlp_signal_of(message) != OTLP_UNKNOWN;
}

/* The flag says whether the message is compressed. */
static bool is_grpc(struct wire wire)
{
    return wire_size(wire) > OTLP_GRPC_HEAD_SIZE && *wire.at <= 1 &&
           is_payload(message_after(wire, OTLP_GRPC_HEAD_SIZE));
}

/* The first messages may be empty. */
static bool is_framed(struct wire rest)
{
    while (wire_size(rest) > OTLP_LENGTH_SIZE) {
        struct wire message = message_after(rest, OTLP_LENGTH_SIZE);

        if (is_payload(message))
            return true;
        if (!has_only_bytes(message, DATA_DICTIONARY))
            return false;
        rest.at = message.end;
    }
    return false;
}

enum otlp_form otlp_form_of(const char *head, size_t size)
{
    struct wire wire = {(const uint8_t *)head, (const uint8_t *)head + size};

    if (is_json(head, size))
        return OTLP_JSON;
    if (!foreign_is_binary(head, size))
        return OTLP_NO_FORM;
    if (is_grpc(wire))
        return OTLP_GRPC;
    /* Text would begin with a length of 150 MB or more. */
    if (*wire.at < '\t' && is_framed(wire))
        return OTLP_FRAMED;
    return otlp_signal_of(wire) != OTLP_UNKNOWN ? OTLP_BARE : OTLP_NO_FORM;
}

enum claim otlp_detect(const char *head, size_t size)
{
    return claim_sure_if(otlp_form_of(head, size) != OTLP_NO_FORM);
}
