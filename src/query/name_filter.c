#include "query/name_filter.h"

#include "query/subject.h"

static bool add_test(struct name_filter *filter, const char *option, const char *source, uint32_t mark,
                     struct error *err)
{
    char *exact = mark == MARK_PRUNE ? pattern_exact_text(source) : NULL;
    struct name_test test = {.option = option,
                             .mark = mark,
                             .sees_arguments =
                                 mark == MARK_PRUNE && intern_find_string(&filter->profile->strings,
                                                                          exact ? exact : source) != NONE};

    free(exact);
    if (!subject_compile(filter->profile, source, &test.pattern, err))
        return error_wrap(err, "%s", option);
    array_push(&filter->tests, test);
    filter->in_use |= mark;
    return true;
}

static bool add_terms(struct name_filter *filter, const struct query *query, enum filter kind, uint32_t mark,
                      struct error *err)
{
    string_list terms = query_terms(query, kind);
    bool ok = kind != FILTER_FOCUS || terms.count <= MAX_FOCUS_TERMS ||
              error_set(err, "focus: at most %d terms", MAX_FOCUS_TERMS);

    for (size_t i = 0; ok && i < terms.count; i++)
        ok =
            add_test(filter, filter_name(kind), terms.items[i], kind == FILTER_FOCUS ? mark << i : mark, err);
    string_list_free(&terms);
    return ok;
}

/* A bad pattern in the file is not the user's to mend, so it is passed over, as in pprof. */
static bool add_file_pattern(struct name_filter *filter, const char *field, uint32_t source, uint32_t mark)
{
    if (source == EMPTY_STRING)
        return true;

    char *anchored = xformat("^(?:%s)$", profile_string(filter->profile, source));
    struct error ignored;
    /* Unbalanced parentheses could undo the anchors, and have every position of a name tried. */
    bool ok = pattern_is_valid(profile_string(filter->profile, source)) &&
              add_test(filter, field, anchored, mark, &ignored);

    if (ok)
        pattern_distrust(array_last(&filter->tests).pattern);
    free(anchored);
    return ok;
}

bool name_filter_init(struct name_filter *filter, const struct profile *profile, const struct query *query,
                      struct error *err)
{
    *filter =
        (struct name_filter){.profile = profile, .memory = indices_new(intern_count(&profile->strings))};
    if (add_file_pattern(filter, "keep_frames", profile->keep_frames, MARK_KEEP))
        add_file_pattern(filter, "drop_frames", profile->drop_frames, MARK_DROP);
    return add_terms(filter, query, FILTER_FOCUS, MARK_FOCUS, err) &&
           add_terms(filter, query, FILTER_IGNORE, MARK_IGNORE, err) &&
           add_terms(filter, query, FILTER_HIDE, MARK_HIDE, err) &&
           add_terms(filter, query, FILTER_SHOW, MARK_SHOW, err) &&
           add_terms(filter, query, FILTER_SHOW_FROM, MARK_SHOW_FROM, err) &&
           add_terms(filter, query, FILTER_PRUNE_FROM, MARK_PRUNE, err);
}

/* Up to the first parenthesis that is not part of a C++ name. */
static char *without_arguments(const char *name)
{
    const char *start = name + (*name == '.'); /* PowerPC symbols begin with a dot */
    const char *end = start;

    for (;; end++) {
        end += strcspn(end, "(");

        bool call_operator = end - start >= 8 && text_starts_with(end - 8, "operator()");

        if (!call_operator && !text_starts_with(end, "(anonymous namespace)"))
            return xstrndup(start, (size_t)(end - start));
    }
}

uint32_t name_filter_text(struct name_filter *filter, const char *text)
{
    char *bare = filter->in_use & FUNCTION_MARKS ? without_arguments(text) : NULL;
    uint32_t marks = 0;

    array_each (test, &filter->tests) {
        bool cuts = test->mark & FUNCTION_MARKS;

        if (!(marks & test->mark) && (!cuts || *text) &&
            ((cuts && pattern_matches(test->pattern, bare)) ||
             ((!cuts || test->sees_arguments) && pattern_matches(test->pattern, text))))
            marks |= test->mark;
    }
    free(bare);
    return marks & MARK_KEEP ? marks & ~(uint32_t)(MARK_KEEP | MARK_DROP) : marks;
}

uint32_t name_filter_string(struct name_filter *filter, uint32_t string)
{
    if (filter->memory[string] == NONE)
        filter->memory[string] = name_filter_text(filter, profile_string(filter->profile, string));
    return filter->memory[string];
}

bool name_filter_check(const struct name_filter *filter, struct error *err)
{
    array_each (test, &filter->tests)
        if (!pattern_check(test->pattern, err))
            return error_wrap(err, "%s", test->option);
    return true;
}

void name_filter_free(struct name_filter *filter)
{
    array_each (test, &filter->tests)
        pattern_free(test->pattern);
    array_free(&filter->tests);
    free(filter->memory);
}
