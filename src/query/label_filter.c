#include "query/label_filter.h"

#include <ctype.h>
#include <math.h>

#include "base/pattern.h"
#include "base/units.h"
#include "profile/goroutines.h"

/* One term of tagfocus or tagignore: [key=]range or [key=]pattern,pattern... */
struct label_test {
    char *key;              /* NULL for any */
    const char *exact_text; /* of a range that also matches this text; or NULL */
    bool numeric;
    double low, high;
    char unit[32];
    ARRAY(struct pattern *) patterns;
};

/* Reads a whole number with an optional unit, such as 128kB. */
static bool read_bound(const char **cursor, double *value, char unit[static 32])
{
    const char *at = *cursor + (**cursor == '+' || **cursor == '-');
    size_t letters = 0;
    char *end;

    if (!isdigit((unsigned char)*at))
        return false;
    *value = (double)strtoll(*cursor, &end, 10);
    while (isalpha((unsigned char)end[letters]))
        letters++;
    snprintf(unit, 32, "%.*s", (int)MIN(letters, 31), end);
    *cursor = end + letters;
    return true;
}

static bool read_range(const char *text, struct label_test *test)
{
    bool open_below = *text == ':';
    char unit[32];
    double value;

    text += open_below;
    if (!read_bound(&text, &value, unit))
        return false;

    struct quantity first = units_convert(value, unit, unit);

    snprintf(test->unit, sizeof test->unit, "%s", first.unit);
    test->low = open_below ? -HUGE_VAL : first.value;
    test->high = first.value;
    if (*text != ':' || open_below)
        return !*text;
    test->high = HUGE_VAL;
    if (!*++text)
        return true;
    if (!read_bound(&text, &value, unit) || *text)
        return false;

    struct quantity second = units_convert(value, unit, test->unit);

    test->high = second.value;
    return text_equal(second.unit, test->unit);
}

static bool test_init(struct label_test *test, const struct profile *profile, const char *term,
                      struct error *err)
{
    const char *equals = strchr(term, '=');
    const char *value = equals ? equals + 1 : term;
    bool ok = true;

    *test =
        (struct label_test){.key = equals && equals > term ? xstrndup(term, (size_t)(equals - term)) : NULL};
    test->numeric = read_range(value, test);
    /* A request's id, such as 7abc, or an address may look like a range. Elsewhere pprof's rule holds. */
    if (test->numeric && test->key &&
        (profile_has_events(profile) ||
         (text_equal(test->key, MUTEX_LABEL) && profile_counts_goroutines(profile))))
        test->exact_text = value;
    for (const char *piece = value; ok && piece && !test->numeric;) {
        const char *comma = strchr(piece, ',');
        char *source = xstrndup(piece, comma ? (size_t)(comma - piece) : strlen(piece));
        struct pattern *pattern;

        ok = pattern_compile(source, &pattern, err);
        if (ok)
            array_push(&test->patterns, pattern);
        free(source);
        piece = comma ? comma + 1 : NULL;
    }
    return ok;
}

static bool test_finish(struct label_test *test, bool ok, struct error *err)
{
    array_each (pattern, &test->patterns) {
        ok = ok && pattern_check(*pattern, err);
        pattern_free(*pattern);
    }
    array_free(&test->patterns);
    free(test->key);
    return ok;
}

/* `pattern` is NULL for a range. */
static bool label_matches(const struct profile *profile, const struct label *label,
                          const struct label_test *test, struct pattern *pattern)
{
    const char *key = profile_string(profile, label->key);

    if (test->key && !text_equal(key, test->key))
        return false;
    if ((label->text == NONE) != test->numeric)
        return test->exact_text && text_equal(profile_string(profile, label->text), test->exact_text);
    if (test->numeric) {
        struct quantity value = units_convert(
            (double)label->number, profile_string(profile, profile->label_units[label->key]), test->unit);

        return text_equal(value.unit, test->unit) && value.value >= test->low && value.value <= test->high;
    }
    if (test->key)
        return pattern_matches(pattern, profile_string(profile, label->text));

    char *both = xformat("%s:%s", key, profile_string(profile, label->text));
    bool matches = pattern_matches(pattern, both);

    free(both);
    return matches;
}

static bool any_label_matches(const struct profile *profile, struct label_set set,
                              const struct label_test *test, struct pattern *pattern)
{
    array_each (label, &set)
        if (label_matches(profile, label, test, pattern))
            return true;
    return false;
}

/* With a key, any pattern will do; without one, each must find a label. */
static bool set_matches(const struct profile *profile, struct label_set set, const struct label_test *test)
{
    size_t found = 0;

    if (test->numeric)
        return any_label_matches(profile, set, test, NULL);
    array_each (pattern, &test->patterns)
        found += any_label_matches(profile, set, test, *pattern);
    return test->key ? found > 0 : found == test->patterns.count;
}

static bool reject_sets(struct result *result, enum filter filter, bool *rejected, struct error *err)
{
    const struct profile *profile = result->profile;
    string_list terms = query_terms(&result->query, filter);
    bool ok = true;

    for (size_t i = 0; ok && i < terms.count; i++) {
        struct label_test test;
        bool matched = false;

        ok = test_init(&test, profile, terms.items[i], err);
        for (uint32_t set = 0; ok && set < intern_count(&profile->label_sets); set++) {
            bool matches = set_matches(profile, profile_labels(profile, set), &test);

            matched |= matches;
            rejected[set] |= matches == (filter == FILTER_TAGIGNORE);
        }
        result->unmatched[filter] |= !matched;
        ok = test_finish(&test, ok, err);
    }
    string_list_free(&terms);
    return ok || error_wrap(err, "%s", filter_name(filter));
}

static bool hide_keys(struct result *result, enum filter filter, struct error *err)
{
    const struct profile *profile = result->profile;
    struct pattern *pattern = NULL;

    if (!query_has(&result->query, filter))
        return true;

    char *source = query_alternatives(&result->query, filter);
    bool ok = pattern_compile(source, &pattern, err);

    result->unmatched[filter] = true;
    for (uint32_t index = 0; ok && index < intern_count(&profile->label_sets); index++) {
        struct label_set set = profile_labels(profile, index);

        array_each (label, &set) {
            bool matches = pattern_matches(pattern, profile_string(profile, label->key));

            result->unmatched[filter] &= !matches;
            result->hidden_keys[label->key] |= matches == (filter == FILTER_TAGHIDE);
        }
    }
    ok = ok && pattern_check(pattern, err);
    pattern_free(pattern);
    free(source);
    return ok || error_wrap(err, "%s", filter_name(filter));
}

bool label_filter_run(struct result *result, bool *rejected, struct error *err)
{
    result->hidden_keys = xcalloc(intern_count(&result->profile->strings), sizeof *result->hidden_keys);
    /* A dump's arguments are for Locks. They show only for one who asks, and stay in a saved profile. */
    if (!query_has(&result->query, FILTER_TAGSHOW) && !result->query.keeps_lines &&
        profile_has_goroutine_ids(result->profile)) {
        uint32_t key = intern_find_string(&result->profile->strings, ARGUMENT_LABEL);

        if (key != NONE)
            result->hidden_keys[key] = true;
    }
    return reject_sets(result, FILTER_TAGFOCUS, rejected, err) &&
           reject_sets(result, FILTER_TAGIGNORE, rejected, err) && hide_keys(result, FILTER_TAGSHOW, err) &&
           hide_keys(result, FILTER_TAGHIDE, err);
}
