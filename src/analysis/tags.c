#include "analysis/tags.h"

#include <inttypes.h>

#include "base/pattern.h"
#include "base/units.h"
#include "profile/goroutines.h"

/* More ids of a dump than this are one value, since each has one goroutine; tagshow lists them all. */
#define MOST_IDS 20

struct sorting {
    const struct result *result;
    const struct tag_table *table;
};

static int compare_values(const void *left, const void *right, void *context)
{
    const struct sorting *sorting = context;
    const struct result *result = sorting->result;
    const struct tag_value *a = left, *b = right;
    int order = a->key != b->key
                    ? strcmp(profile_string(result->profile, a->key), profile_string(result->profile, b->key))
                    : ORDER(llabs(result_net(result, b->value)), llabs(result_net(result, a->value)));

    return order ? order : strcmp(tags_text(sorting->table, a), tags_text(sorting->table, b));
}

/* A sample may repeat a key any number of times, so these sums are the only ones that can still overflow. */
static void add_saturating(struct pair *sum, struct pair more)
{
    const int64_t most = (INT64_C(1) << 62) - 1;

    for (int side = 0; side < SIDE_COUNT; side++) {
        __extension__ __int128 exact = (__int128)sum->of[side] + more.of[side];

        sum->of[side] = (int64_t)CLAMP(exact, -most, most);
    }
}

static void add_label(struct tag_table *table, struct interner *known, const struct result *result,
                      const struct label *label, struct pair amount, const char *shared_text)
{
    const struct profile *profile = result->profile;
    const char *unit = profile_string(profile, profile->label_units[label->key]);
    bool numeric = label->text == NONE;
    uint32_t text = intern_string(
        &table->texts, shared_text ? shared_text
                       : numeric   ? units_format((double)label->number, unit, result->query.unit).text
                                   : profile_string(profile, label->text));
    uint32_t index = intern_pair(known, label->key, text);

    if (index >= table->values.count)
        array_push(&table->values,
                   (struct tag_value){label->key, text, numeric, label->number, label->number, {{0}}});

    struct tag_value *value = &table->values.items[index];

    value->low = MIN(value->low, label->number);
    value->high = MAX(value->high, label->number);
    add_saturating(&value->value, amount);
}

static void group_by_key(struct tag_table *table, const struct result *result, const struct pair *labelled)
{
    array_each (value, &table->values) {
        if (!table->keys.count || array_last(&table->keys).key != value->key) {
            struct tag_key key = {.key = value->key, .first = (size_t)(value - table->values.items)};

            for (int side = 0; side < SIDE_COUNT; side++)
                key.unlabelled.of[side] = result->kept.of[side] - labelled[value->key].of[side];
            array_push(&table->keys, key);
        }
        array_last(&table->keys).count++;
        add_saturating(&array_last(&table->keys).sum, value->value);
    }
}

bool tags_gather(struct tag_table *table, const struct result *result, const struct progress *progress,
                 struct error *err)
{
    const struct profile *profile = result->profile;
    uint32_t set_count = intern_count(&profile->label_sets), string_count = intern_count(&profile->strings);
    struct pair *sums = xcalloc(set_count, sizeof *sums);
    bool *used = xcalloc(set_count, sizeof *used);
    struct pair *labelled = xcalloc(string_count, sizeof *labelled);
    uint32_t *last_set = indices_new(string_count);
    struct interner known = {0};
    bool folds_ids = result->rows.count > MOST_IDS && !query_has(&result->query, FILTER_TAGSHOW) &&
                     profile_has_goroutine_ids(profile);
    uint32_t folded = folds_ids ? intern_find_string(&profile->strings, GOROUTINE_LABEL) : NONE;
    bool ok = true;

    *table = (struct tag_table){0};
    array_each (row, &result->rows) {
        pair_add(&sums[row->labels], row->value);
        used[row->labels] = true;
    }
    for (uint32_t index = 0; ok && index < set_count; index++) {
        struct label_set set = profile_labels(profile, used[index] ? index : NO_LABELS);

        array_each (label, &set) {
            if (result->hidden_keys[label->key])
                continue;
            add_label(table, &known, result, label, sums[index], label->key == folded ? "(any id)" : NULL);
            if (last_set[label->key] != index)
                pair_add(&labelled[label->key], sums[index]);
            last_set[label->key] = index;
        }
        ok = progress_step(progress, "Counting labels", index, set_count, err);
    }
    ok = ok &&
         progress_sort(&table->values, compare_values, (&(struct sorting){result, table}), progress, err);
    if (ok)
        group_by_key(table, result, labelled);
    else
        tags_free(table);
    intern_free(&known);
    free(sums);
    free(used);
    free(labelled);
    free(last_set);
    return ok;
}

void tags_free(struct tag_table *table)
{
    array_free(&table->keys);
    array_free(&table->values);
    intern_free(&table->texts);
}

/* `text` is NULL for a range of numbers. */
static char *make_term(const struct profile *profile, uint32_t key, const char *text, int64_t low,
                       int64_t high)
{
    const char *unit = profile_string(profile, profile->label_units[key]);
    text_buffer term = {0};

    unit = units_is_size(unit) || units_is_time(unit) ? unit : "";
    text_addf(&term, "%s=", profile_string(profile, key));
    if (!text) {
        text_addf(&term, "%" PRId64 "%s%s", low, unit, high > low ? ":" : "");
        if (high > low && high < INT64_MAX)
            text_addf(&term, "%" PRId64 "%s", high, unit);
        return text_take(&term);
    }

    char *quoted = pattern_quote(text);

    text_add(&term, "^");
    for (const char *at = quoted; *at; at++) /* a comma would start another pattern */
        text_addf(&term, *at == ',' ? "\\x%x" : "%c", *at);
    text_add(&term, "$");
    free(quoted);
    return text_take(&term);
}

char *tags_term_for_any(const struct profile *profile, uint32_t key, bool numeric)
{
    return numeric ? make_term(profile, key, NULL, INT64_MIN, INT64_MAX)
                   : xformat("%s=", profile_string(profile, key));
}

char *tags_term_for_label(const struct profile *profile, const struct label *label)
{
    return make_term(profile, label->key, label->text == NONE ? NULL : profile_string(profile, label->text),
                     label->number, label->number);
}

char *tags_term(const struct tag_table *table, const struct result *result, const struct tag_key *key,
                const struct tag_value *value)
{
    if (!value)
        return tags_term_for_any(result->profile, key->key, table->values.items[key->first].numeric);
    return make_term(result->profile, key->key, value->numeric ? NULL : tags_text(table, value), value->low,
                     value->high);
}

const struct label *tags_find_label(const struct profile *profile, uint32_t labels, const char *key)
{
    struct label_set set = profile_labels(profile, labels);

    array_each (label, &set)
        if (text_equal(profile_string(profile, label->key), key))
            return label;
    return NULL;
}

char *tags_spell_label(const struct profile *profile, const struct label *label)
{
    const char *unit = profile_string(profile, profile->label_units[label->key]);

    if (label->text != NONE)
        return xstrdup(profile_string(profile, label->text));
    return xformat("%" PRId64 "%s", label->number,
                   units_is_size(unit) || units_is_time(unit) ? units_convert(1, unit, unit).unit : "");
}

static bool set_has(const struct tag_table *table, const struct profile *profile, uint32_t labels,
                    const struct tag_key *key, const struct tag_value *value)
{
    struct label_set set = profile_labels(profile, labels);

    array_each (label, &set)
        if (label->key == key->key &&
            (!value || (label->text == NONE
                            ? value->numeric && label->number >= value->low && label->number <= value->high
                            : text_equal(profile_string(profile, label->text), tags_text(table, value)))))
            return true;
    return false;
}

enum verdict tags_judge(const struct tag_table *table, const struct result *result, const struct tag_key *key,
                        const struct tag_value *value, bool has_key)
{
    if (!result->comparison)
        return VERDICT_UNTESTED;

    int64_t *by_run = xcalloc(result->profile->inputs.count, sizeof *by_run);

    array_each (row, &result->rows)
        if (set_has(table, result->profile, row->labels, key, value) == (value || has_key))
            by_run[row->input] += pair_either(row->value);

    enum verdict verdict = comparison_judge(result->comparison, by_run, true);

    free(by_run);
    return verdict;
}
