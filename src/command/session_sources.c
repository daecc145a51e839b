/* The part of a session that loads profiles and swaps them in. */
#include "command/session.h"

#include "profile/merge.h"

static struct load usual_load(struct session *session)
{
    choices_free(&session->choices);
    return (struct load){&session->progress, &session->choices,
                         session_is_watching(session) ? &session->watch.unsaved : NULL};
}

/* Takes the profile, and fails unless the settings can go on with it. */
static bool swap_in(struct session *session, struct profile *profile, struct error *err)
{
    uint32_t type;

    if (!result_find_type(profile, session->settings.query.sample_index, &type, err)) {
        error_prefix(err, "%s", profile_string(profile, profile->inputs.items[0].name));
        profile_free(profile);
        return false;
    }
    cache_clear(&session->cache);
    profile_free(session->retired);
    session->retired = session->profile;
    session->cache.profile = session->profile = profile;
    return true;
}

/* Options that refer to the sides, or to a sample type that is gone, would mean something else now. */
static void adapt(struct settings *settings, const struct profile *profile)
{
    settings->query.split = settings->query.swapped = false;
    settings->query.normalize &= profile_count_inputs(profile, SIDE_BASE) > 0;
    if (profile_find_type(profile, settings->query.sample_index) == NONE)
        settings->query.sample_index = "";
}

static void adapt_all(struct session *session, const struct profile *profile)
{
    adapt(&session->settings, profile);
    adapt(&session->initial, profile);
    array_each (settings, &session->undo)
        adapt(settings, profile);
    session->redo.count = 0;
}

bool session_open(struct session *session, struct error *err)
{
    struct load load = usual_load(session);
    struct profile *profile;

    session->initial = session->settings;
    return load_sources(&session->sources, &load, &profile, err) && swap_in(session, profile, err);
}

bool session_open_other(struct session *session, const string_list *names, struct error *err)
{
    struct sources sources = sources_with(&session->sources, SIDE_NEW, names);
    choice_list choices = {0};
    fetched_list unsaved = {0};
    struct load load = {&session->progress, &choices, session_is_watching(session) ? &unsaved : NULL};
    struct profile *profile;

    /* After a picker at the start, the rest of the command line still applies. */
    if (session->profile) {
        free(sources.binary);
        sources.binary = NULL;
    } else {
        sources.sides[SIDE_BASE] = string_list_copy(&session->sources.sides[SIDE_BASE]);
    }

    bool ok = load_can_repeat(&sources, err) && load_sources(&sources, &load, &profile, err);

    if (choices.count) {
        choices_free(&session->choices);
        session->choices = choices;
        session->picked = 0;
        session->offer_count++;
    }
    if (!ok) {
        sources_free(&sources);
        return false;
    }
    watch_stop(&session->watch);
    session->watch.unsaved = unsaved;
    sources_free(&session->sources);
    session->sources = sources;
    session->has_pinned_base = false;
    adapt_all(session, profile);
    return swap_in(session, profile, err);
}

bool session_pick(struct session *session, size_t index, struct error *err)
{
    session->picked = index;
    return session_open_other(session, &session->choices.items[index].sources, err);
}

bool session_replace_new_side(struct session *session, const struct profile *fresh, struct error *err)
{
    bool keeps_base = session->has_pinned_base || session->sources.sides[SIDE_BASE].count;
    struct profile *profile;

    if (!merge_two(fresh, MERGE_KEEP_SIDES, keeps_base ? session->profile : NULL, MERGE_BASE_ONLY, &profile,
                   err))
        return false;
    profile->merged = keeps_base || fresh->merged;
    profile->subtracted = session->profile->subtracted;
    return swap_in(session, profile, err);
}

bool session_reload(struct session *session, struct error *err)
{
    struct sources sources = sources_with(&session->sources, SIDE_NEW, &session->sources.sides[SIDE_NEW]);
    struct profile *fresh = NULL;
    bool ok = load_can_repeat(&sources, err) &&
              load_sources(&sources, &(struct load){.progress = &session->progress}, &fresh, err) &&
              session_replace_new_side(session, fresh, err);

    profile_free(fresh);
    sources_free(&sources);
    return ok;
}

bool session_set_base(struct session *session, const char *source, bool add, bool subtract, struct error *err)
{
    string_list added = {(char *[]){(char *)source}, *source != '\0', 1},
                *names = &session->sources.sides[SIDE_BASE];
    struct sources sources = sources_with(&session->sources, SIDE_BASE, &added);
    struct profile *profile;

    sources.subtract = subtract;

    bool ok = load_can_repeat(&sources, err) &&
              load_with_base(session->profile, &sources, add, &(struct load){.progress = &session->progress},
                             &profile, err) &&
              swap_in(session, profile, err);

    sources_free(&sources);
    if (!ok)
        return false;
    if (!add)
        string_list_free(names);
    if (*source)
        array_push(names, xstrdup(source));
    session->sources.subtract = subtract;
    session->has_pinned_base &= add;
    adapt_all(session, profile);
    return true;
}

bool session_pin_base(struct session *session, struct error *err)
{
    struct profile *profile;

    if (!merge_two(session->profile, MERGE_NEW_ONLY, session->profile, MERGE_NEW_AS_BASE, &profile, err) ||
        !swap_in(session, profile, err))
        return false;
    string_list_free(&profile->warnings);
    string_list_free(&session->sources.sides[SIDE_BASE]);
    session->sources.subtract = false;
    session->has_pinned_base = true;
    adapt_all(session, profile);
    return true;
}
