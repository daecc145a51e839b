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
    sources_free(&session->sources);
    array_free(&session->undo);
    array_free(&session->redo);
    string_list_free(&session->pool);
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
