#include "command/session.h"

void session_init(struct session *session)
{
    *session = (struct session){.settings = settings_default(), .cache.progress = &session->progress};
}

bool session_open(struct session *session, struct error *err)
{
    uint32_t type;

    if (!load_sources(&session->sources, &session->progress, &session->profile, err))
        return false;
    session->cache.profile = session->profile;
    session->initial = session->settings;
    return result_find_type(session->profile, session->settings.query.sample_index, &type, err) ||
           error_wrap(err, "%s", session->sources.sides[SIDE_NEW].items[0]);
}

void session_free(struct session *session)
{
    cache_clear(&session->cache);
    profile_free(session->profile);
    profile_free(session->retired);
    sources_free(&session->sources);
    array_free(&session->undo);
    array_free(&session->redo);
    array_free(&session->bindings);
    string_list_free(&session->pool);
}

static void replace_profile(struct session *session, struct profile *profile)
{
    cache_clear(&session->cache);
    profile_free(session->retired);
    session->retired = session->profile;
    session->cache.profile = session->profile = profile;
}

/* What refers to the sides would mean something else with other sides. */
static void forget_sides(struct settings *settings, bool has_base)
{
    settings->query.split = settings->query.swapped = false;
    settings->query.normalize &= has_base;
}

bool session_set_base(struct session *session, const char *source, bool add, bool subtract, struct error *err)
{
    string_list *names = &session->sources.sides[SIDE_BASE];
    struct profile *profile;
    uint32_t type;

    if (text_equal(source, "-"))
        return error_set(err, "standard input is not available at the prompt");
    if (!load_with_base(session->profile, source, add, &session->progress, &profile, err))
        return false;
    if (!result_find_type(profile, session->settings.query.sample_index, &type, err)) {
        profile_free(profile);
        return error_wrap(err, "%s", source);
    }
    profile->subtracted = session->sources.subtract = subtract;
    replace_profile(session, profile);
    if (!add)
        string_list_free(names);
    if (*source)
        array_push(names, xstrdup(source));
    forget_sides(&session->settings, names->count);
    forget_sides(&session->initial, names->count);
    array_each (settings, &session->undo)
        forget_sides(settings, names->count);
    session->redo.count = 0;
    return true;
}

/* Running the query is the only complete check, and the next report finds it in the cache. */
static bool check(struct session *session, const struct settings *settings, struct error *err)
{
    struct result *result = NULL;
    bool ok = query_equal(&settings->query, &session->settings.query) ||
              cache_get(&session->cache, &settings->query, &result, err);

    result_release(result);
    return ok;
}

bool session_apply(struct session *session, const struct settings *settings, struct error *err)
{
    if (settings_equal(settings, &session->settings))
        return true;
    if (!check(session, settings, err))
        return false;
    array_push(&session->undo, session->settings);
    session->redo.count = 0;
    session->settings = *settings;
    return true;
}

static bool step(struct session *session, settings_list *from, settings_list *to, struct error *err)
{
    if (!check(session, &array_last(from), err))
        return false;
    array_push(to, session->settings);
    session->settings = from->items[--from->count];
    return true;
}

bool session_undo(struct session *session, struct error *err)
{
    return session->undo.count ? step(session, &session->undo, &session->redo, err)
                               : error_set(err, "nothing to undo");
}

bool session_redo(struct session *session, struct error *err)
{
    return session->redo.count ? step(session, &session->redo, &session->undo, err)
                               : error_set(err, "nothing to redo");
}

void session_start_from(struct session *session, const struct settings *flagged)
{
    struct settings defaults = settings_default();
    struct error ignored;

    defaults.compact_labels = true;
    array_each (option, &options) {
        char *given = option_get(option, flagged), *usual = option_get(option, &defaults);

        if (!text_equal(given, usual))
            option_set(option, &session->settings, given, false, &session->pool, &ignored);
        free(given);
        free(usual);
    }
    session->initial = session->settings;
    session->undo.count = session->redo.count = 0;
}

const char *session_binding(const struct session *session, int code)
{
    for (size_t i = session->bindings.count; i-- > 0;)
        if (session->bindings.items[i].code == code)
            return session->bindings.items[i].command;
    return NULL;
}
