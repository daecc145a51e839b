#include "format/otlp/layout.h"

/* How badly a sample reads in a layout. */
enum fault {
    FAULT_NONE,
    FAULT_IMPROPER,   /* against the protocol's rules, as some writers are */
    FAULT_IMPOSSIBLE, /* it cannot be read at all */
};

/* A reading of a message in one layout. */
struct trial {
    const struct otlp_dictionary *dictionary;
    size_t samples;
    bool *used_attributes, *used_links;
    struct interner keys;
    ARRAY(size_t) key_seen_in; /* for each of those, the last sample that had it */
};

void otlp_sample_decode(struct otlp_sample *sample, struct wire message, enum otlp_layout layout)
{
    number_list *const lists[][3] = {[LAYOUT_1_8] = {&sample->values, &sample->attributes, &sample->links},
                                     [LAYOUT_1_10] = {&sample->attributes, &sample->links, &sample->values}};

    sample->stack = sample->values.count = sample->attributes.count = 0;
    sample->links.count = sample->times.count = 0;
    sample->has_packed_link = false;
    wire_each (item, message) {
        if (item.number == SAMPLE_STACK) {
            sample->stack = item.value;
        } else if (item.number < SAMPLE_TIMES) {
            number_list *list = lists[layout][item.number - SAMPLE_ATTRIBUTES];

            otlp_add_numbers(list, &item);
            sample->has_packed_link |= list == &sample->links && item.type == WIRE_BYTES;
        } else if (item.number == SAMPLE_TIMES && item.type == WIRE_BYTES) {
            for (const uint8_t *at = item.bytes.at; at < item.bytes.end; at += sizeof(uint64_t))
                array_push(&sample->times, wire_fixed64(at));
        } else if (item.number == SAMPLE_TIMES) {
            array_push(&sample->times, item.value);
        }
    }
}

void otlp_sample_free(struct otlp_sample *sample)
{
    array_free(&sample->values);
    array_free(&sample->attributes);
    array_free(&sample->links);
    array_free(&sample->times);
}

static bool repeats_key(struct trial *trial, uint32_t key)
{
    uint32_t index = intern(&trial->keys, &key, sizeof key);

    if (index == trial->key_seen_in.count)
        array_push(&trial->key_seen_in, 0);

    bool repeats = trial->key_seen_in.items[index] == trial->samples;

    trial->key_seen_in.items[index] = trial->samples;
    return repeats;
}

static enum fault judge_sample(struct trial *trial, const struct otlp_sample *sample)
{
    const struct otlp_dictionary *dictionary = trial->dictionary;
    size_t values = sample->values.count, times = sample->times.count;
    uint64_t link = sample->links.count ? sample->links.items[0] : 0;
    bool is_improper = values ? times && times != values : !times;

    if (sample->has_packed_link || sample->links.count > 1 || (link && link >= dictionary->links.count) ||
        (is_improper && values > 1))
        return FAULT_IMPOSSIBLE;
    trial->used_links[link] = true;
    array_each (index, &sample->attributes) {
        if (*index >= dictionary->attributes.count)
            return *index ? FAULT_IMPOSSIBLE : FAULT_IMPROPER;

        const struct otlp_entry *attribute = &dictionary->attributes.items[*index];

        trial->used_attributes[*index] = true;
        is_improper |= repeats_key(trial, attribute->key) || attribute->is_of_code;
    }
    return is_improper ? FAULT_IMPROPER : FAULT_NONE;
}

/* Which of the two fields holds them depends on the version, and the other is rare. */
static void use_profile_attributes(struct trial *trial, const struct wire_item *item)
{
    number_list indices = {0};

    otlp_add_numbers(&indices, item);
    array_each (index, &indices)
        if (*index < trial->dictionary->attributes.count)
            trial->used_attributes[*index] = true;
    array_free(&indices);
}

static bool uses_all_entries(const struct trial *trial)
{
    const struct otlp_dictionary *dictionary = trial->dictionary;

    for (size_t i = 1; i < dictionary->attributes.count; i++)
        if (!trial->used_attributes[i] && !dictionary->attributes.items[i].is_of_code)
            return false;
    for (size_t i = 1; i < dictionary->links.count; i++)
        if (!trial->used_links[i])
            return false;
    return true;
}

struct outcome {
    size_t samples, faulty, faults;
    bool has_fields, uses_all_entries;
};

static struct outcome try_layout(const otlp_parts *parts, const struct otlp_dictionary *dictionary,
                                 enum otlp_layout layout)
{
    struct trial trial = {.dictionary = dictionary,
                          .used_attributes = xcalloc(dictionary->attributes.count, sizeof(bool)),
                          .used_links = xcalloc(dictionary->links.count, sizeof(bool))};
    struct otlp_sample sample = {0};
    struct outcome outcome = {0};

    array_each (part, parts) {
        wire_each (item, part->profile) {
            if (item.number == PROFILE_ATTRIBUTES || item.number == PROFILE_ATTRIBUTES_1_8)
                use_profile_attributes(&trial, &item);
            if (item.number != PROFILE_SAMPLES)
                continue;
            otlp_sample_decode(&sample, item.bytes, layout);
            outcome.samples = ++trial.samples;

            enum fault fault = judge_sample(&trial, &sample);

            outcome.faults += fault;
            outcome.faulty += fault != FAULT_NONE;
            outcome.has_fields |= sample.values.count || sample.attributes.count || sample.links.count;
        }
    }
    outcome.uses_all_entries = uses_all_entries(&trial);
    otlp_sample_free(&sample);
    free(trial.used_attributes);
    free(trial.used_links);
    intern_free(&trial.keys);
    array_free(&trial.key_seen_in);
    return outcome;
}

/* If all samples read well both ways, the dictionary tells: its entries are there to be referred to. */
static bool beats(const struct outcome *one, const struct outcome *other)
{
    if (other->faults)
        return one->faults * 2 <= other->faults;
    return !one->faults && one->uses_all_entries && !other->uses_all_entries;
}

struct otlp_verdict otlp_judge_layout(const otlp_parts *parts, const struct otlp_dictionary *dictionary)
{
    struct outcome outcomes[] = {try_layout(parts, dictionary, LAYOUT_1_8),
                                 try_layout(parts, dictionary, LAYOUT_1_10)};

    for (enum otlp_layout layout = 0; layout < LAYOUT_UNKNOWN; layout++) {
        const struct outcome *other = &outcomes[!layout];

        if (other->has_fields && beats(&outcomes[layout], other))
            return (struct otlp_verdict){layout, .is_plain = other->faulty * 2 > other->samples};
    }
    return (struct otlp_verdict){LAYOUT_UNKNOWN, .is_moot = !outcomes[0].has_fields};
}
