#include "command/session.h"

#include "compare/comparison.h"
#include "profile/series.h"

void session_init(struct session *session)
{
    *session = (struct session){.settings = settings_default(),
                                .times = {.time = "", .base_time = ""},
                                .cache = {.progress = &session->progress, .compare = comparison_attach}};
}

void session_free(struct session *session)
{
    watch_stop(&session->watch);
    bookmark_free(&session->opening);
    choices_free(&session->choices);
    cache_clear(&session->cache);
    part_list_free(&session->parts);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        file_set_free(&session->source_files[side]);
        capture_free(&session->captures[side]);
    }
    file_set_free(&session->text_reports);
    file_set_free(&session->binary_reports);
    string_list_free(&session->notes);
    string_list_free(&session->copies);
    profile_free(session->profile);
    profile_free(session->retired);
    sources_free(&session->sources);
    array_free(&session->undo);
    array_free(&session->redo);
    array_free(&session->bindings);
    string_list_free(&session->pool);
}

/* Running the query is the only complete check, and the next report finds it in the cache. */
static bool check(struct session *session, const struct settings *settings, struct error *err)
{
    struct result *result = NULL;
    bool ok = query_equal(&settings->query, &session->settings.query) ||
              (session_follow_times(session, &settings->query, err) &&
               cache_get(&session->cache, &settings->query, &result, err));

    result_release(result);
    return ok;
}

bool session_apply(struct session *session, const struct settings *settings, struct error *err)
{
    if (settings_equal(settings, &session->settings))
        return true;
    if (settings->watch > 0 && !load_can_repeat(&session->sources, err))
        return false;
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
    struct query configured = session->settings.query;
    struct error ignored;

    array_each (option, &options) {
        char *given = option_get(option, flagged);

        if (option_was_changed(option, flagged))
            option_set(option, &session->settings, given, false, &session->pool, &ignored);
        free(given);
    }
    if (!session_follow_times(session, &session->settings.query, &ignored)) {
        session->settings.query.time = configured.time;
        session->settings.query.base_time = configured.base_time;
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

struct settings session_settings_for_copies(const struct session *session, struct settings settings)
{
    const struct profile *profile = session->profile;
    struct query *query = &settings.query;

    if (!profile) /* a recording is yet to be opened */
        return settings;
    if (profile_is_served(profile, SIDE_NEW))
        query->time = "";
    if (!profile_is_served(profile, SIDE_BASE))
        return settings;
    query->base_time = "";
    if (query->scale == SCALE_AUTO && profile->inputs.items[0].served == SERVED_SUM)
        query->scale = SCALE_SECOND;
    return settings;
}

bool session_shows_last(const struct session *session, const struct query *query)
{
    const struct profile *profile = session->profile;
    uint32_t type = profile_find_type(profile, query->sample_index);

    if (type == NONE || profile->inputs.count < 2 || cut_makes_base(query))
        return false;

    bool has_readings = series_has_readings(profile, type);

    if (watch_has_series(session))
        return has_readings || !*query->time;
    if (!has_readings || result_has_base(profile, query)) /* each is then a run */
        return false;

    bool *chosen = xcalloc(profile->inputs.count, sizeof *chosen);
    bool is_series = cut_choose_inputs(profile, query, chosen, &(struct error){0}) &&
                     series_judge(profile, chosen) == INPUTS_SERIES;

    free(chosen);
    return is_series;
}
