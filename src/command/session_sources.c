/* The part of a session that loads profiles and swaps them in. */
#include "command/session.h"

#include "source/server/address.h"

/* What is to be loaded from here on. */
struct change {
    const struct loaded *loaded; /* it brings a new side, one more base, or both */
    enum merge_mode new_mode, base_mode;
    bool keeps_bases, subtract;
    const char *sample_index; /* the change fails without this type */
    struct server_times times;
    const struct query *query; /* and if this does not run; may be NULL */
};

static void add_part(part_list *parts, struct profile *profile, enum merge_mode mode)
{
    if (profile)
        array_push(parts, (struct merge_part){profile_retain(profile), mode});
}

/* The loader's notes, and those warnings of the merge that are news. */
static void take_notes(struct session *session, const struct loaded *loaded, const struct profile *profile)
{
    string_list_free(&session->notes);
    session->notes = string_list_copy(&loaded->notes);
    if (profile == loaded->sides[SIDE_NEW])
        return;
    array_each (warning, &profile->warnings)
        if (!string_list_has(&session->notes, *warning) &&
            !(session->profile && string_list_has(&session->profile->warnings, *warning)))
            array_push(&session->notes, xstrdup(*warning));
}

static void take_files(struct session *session, const struct change *change)
{
    const struct loaded *loaded = change->loaded;

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct capture *capture = &session->captures[side];

        if (side == SIDE_NEW ? loaded->sides[SIDE_NEW] != NULL : !change->keeps_bases) {
            file_set_free(&session->source_files[side]);
            capture_free(capture);
        }
        file_set_add_all(&session->source_files[side], &loaded->files[side]);
        capture_add(capture, &loaded->lasting[side]);
        capture->is_in_memory |= loaded->sides[side] && (!loaded->lasting[side].count || capture->folder);
    }
}

static bool try_query(const struct session *session, const struct profile *profile, const struct query *query,
                      struct error *err)
{
    struct result *result = NULL;
    bool ok = !query || result_run(profile, query, &session->progress, &result, err);

    result_release(result);
    return ok;
}

/* The only place where the parts change, and the profile with them. */
static bool make_change(struct session *session, struct change change, struct error *err)
{
    struct profile *const *sides = change.loaded->sides;
    struct profile *profile = NULL;
    part_list parts = {0};
    uint32_t type;

    change.subtract &= !change.times.makes_base;
    add_part(&parts, sides[SIDE_NEW] ? sides[SIDE_NEW] : session->parts.items[0].profile, change.new_mode);
    for (size_t i = 1; change.keeps_bases && i < session->parts.count; i++)
        add_part(&parts, session->parts.items[i].profile, session->parts.items[i].mode);
    add_part(&parts, sides[SIDE_BASE], change.base_mode);
    if (!merge_parts(&parts, change.subtract, session->sources.comment, &profile, err) ||
        !(result_find_type(profile, change.sample_index, &type, err) ||
          error_wrap(err, "%s", profile_string(profile, profile->inputs.items[0].name))) ||
        !try_query(session, profile, change.query, err)) {
        profile_free(profile);
        part_list_free(&parts);
        return false;
    }
    take_notes(session, change.loaded, profile);
    take_files(session, &change);
    cache_clear(&session->cache);
    part_list_free(&session->parts);
    profile_free(session->retired);
    session->parts = parts;
    session->retired = session->profile;
    session->cache.profile = session->profile = profile;
    session->sources.subtract = change.subtract;
    session->times = change.times;
    session->changes++;
    return true;
}

static bool names_servers(const string_list *names)
{
    return names->count && address_is_of_server(names->items[0]);
}

/* Where no base is loaded, `base_time` is another time of the new side's servers. */
static struct server_times times_for(struct server_times times, const struct query *query,
                                     const string_list *new, bool has_base)
{
    times.time = query->time;
    times.base_time = query->base_time;
    times.makes_base = !has_base && *query->base_time && names_servers(new);
    return times;
}

static bool load_afresh(struct session *session, const struct sources *sources, struct load load,
                        const char *sample_index, struct error *err)
{
    struct server_times times =
        times_for((struct server_times){0}, &session->settings.query, &sources->sides[SIDE_NEW],
                  sources->sides[SIDE_BASE].count || sources->commands[SIDE_BASE].count);
    struct sources asked = *sources;
    struct loaded loaded;

    load.times = &times;
    asked.sides[SIDE_BASE] = sources->sides[times.makes_base ? SIDE_NEW : SIDE_BASE];

    bool ok =
        load_sources(&asked, &load, &loaded, err) &&
        make_change(session,
                    (struct change){&loaded, MERGE_KEEP_SIDES, MERGE_AS_BASE, .subtract = sources->subtract,
                                    .sample_index = sample_index, .times = times},
                    err);

    loaded_free(&loaded);
    return ok;
}

/* Options that refer to the sides, or to a sample type that is gone, would mean something else now. */
static void adapt(struct settings *settings, const struct profile *profile)
{
    settings->query.split = settings->query.swapped = false;
    settings->query.normalize &= profile_count_inputs(profile, SIDE_BASE) > 0;
    if (profile_find_type(profile, settings->query.sample_index) == NONE)
        settings->query.sample_index = "";
}

static void adapt_all(struct session *session)
{
    adapt(&session->settings, session->profile);
    adapt(&session->initial, session->profile);
    array_each (settings, &session->undo)
        adapt(settings, session->profile);
    session->redo.count = 0;
}

bool session_open(struct session *session, struct error *err)
{
    struct load load = {&session->progress, &session->choices,
                        session_is_watching(session) ? &session->watch.unsaved : NULL,
                        .copies = &session->copies};

    choices_free(&session->choices);
    session->initial = session->settings;
    return load_afresh(session, &session->sources, load, session->settings.query.sample_index, err);
}

bool session_open_other(struct session *session, const string_list *names, struct error *err)
{
    struct sources sources = sources_with(&session->sources, SIDE_NEW, names);
    choice_list choices = {0};
    fetched_list unsaved = {0};
    struct load load = {&session->progress, &choices, session_is_watching(session) ? &unsaved : NULL,
                        .copies = &session->copies};

    /* After a picker at the start, the rest of the command line still applies. */
    if (session->profile) {
        free(sources.binary);
        sources.binary = NULL;
    } else {
        sources.sides[SIDE_BASE] = string_list_copy(&session->sources.sides[SIDE_BASE]);
        sources.commands[SIDE_BASE] = string_list_copy(&session->sources.commands[SIDE_BASE]);
    }

    bool ok = load_can_repeat(&sources, err) && load_afresh(session, &sources, load, "", err);

    if (choices.count) {
        choices_free(&session->choices);
        session->choices = choices;
        session->picked = 0;
        session->offer_count++;
    }
    if (!ok) {
        fetched_list_free(&unsaved);
        sources_free(&sources);
        return false;
    }
    watch_stop(&session->watch);
    session->watch.unsaved = unsaved;
    sources_free(&session->sources);
    session->sources = sources;
    adapt_all(session);
    return true;
}

bool session_pick(struct session *session, size_t index, struct error *err)
{
    session->picked = index;
    return session_open_other(session, &session->choices.items[index].sources, err);
}

static bool has_loaded_base(const struct session *session)
{
    return session->parts.count > 1 && !session->times.makes_base;
}

static void add_served_base(struct sources *sources, const struct session *session,
                            const struct server_times *times)
{
    const string_list *names = &session->sources.sides[times->makes_base ? SIDE_NEW : SIDE_BASE];

    if (names_servers(names))
        sources->sides[SIDE_BASE] = string_list_copy(names);
}

static bool take_fresh(struct session *session, const struct loaded *fresh, const struct server_times *times,
                       const struct query *query, struct error *err)
{
    /* A base that has replaced the file's own goes on doing so. */
    enum merge_mode mode = session->parts.count > 1 ? session->parts.items[0].mode : MERGE_KEEP_SIDES;

    return make_change(
        session,
        (struct change){fresh, mode, MERGE_AS_BASE,
                        .keeps_bases = has_loaded_base(session) && !fresh->sides[SIDE_BASE],
                        .subtract = session->sources.subtract,
                        .sample_index = query ? query->sample_index : session->settings.query.sample_index,
                        .times = *times, .query = query},
        err);
}

bool session_take_reloaded(struct session *session, const struct loaded *fresh,
                           const struct server_times *times, struct error *err)
{
    return take_fresh(session, fresh, times, NULL, err);
}

struct sources session_plan_reload(const struct session *session, struct server_times *times)
{
    struct sources sources = sources_again(&session->sources);

    *times = session->times;
    if (names_servers(&sources.sides[SIDE_NEW])) {
        times->now = 0;
        add_served_base(&sources, session, times);
    }
    return sources;
}

bool session_reload(struct session *session, struct error *err)
{
    struct server_times times;
    struct sources sources = session_plan_reload(session, &times);
    struct loaded fresh = {0};
    bool ok = load_can_repeat(&sources, err) &&
              load_sources(&sources,
                           &(struct load){&session->progress, .copies = &session->copies, .times = &times},
                           &fresh, err) &&
              session_take_reloaded(session, &fresh, &times, err);

    loaded_free(&fresh);
    sources_free(&sources);
    return ok;
}

bool session_follow_times(struct session *session, const struct query *query, struct error *err)
{
    const string_list *new = &session->sources.sides[SIDE_NEW];
    bool is_served = names_servers(new), has_served_base = profile_is_served(session->profile, SIDE_BASE);
    bool moves = is_served && !text_equal(query->time, session->times.time);

    if (!moves && (!(has_served_base || (is_served && !has_loaded_base(session))) ||
                   text_equal(query->base_time, session->times.base_time)))
        return true;
    if (*query->base_time && has_served_base && has_loaded_base(session) &&
        !session->sources.sides[SIDE_BASE].count)
        return error_set(err, "the base is pinned, so it has no other time: clear it with diff_base=");

    struct server_times times = times_for(session->times, query, new, has_loaded_base(session));
    struct sources sources = sources_with(&session->sources, SIDE_NEW, moves ? new : &(string_list){0});
    struct loaded fresh = {0};

    add_served_base(&sources, session, &times);

    bool ok = load_sources(&sources, &(struct load){&session->progress, .times = &times}, &fresh, err) &&
              take_fresh(session, &fresh, &times, query, err);

    session->has_untold_notes |= ok;
    loaded_free(&fresh);
    sources_free(&sources);
    return ok;
}

static bool change_base(struct session *session, const struct loaded *base, enum merge_mode mode, bool add,
                        bool subtract, struct server_times times, struct error *err)
{
    struct change change = {base,          add ? session->parts.items[0].mode : MERGE_NEW_ONLY,
                            mode,          add && has_loaded_base(session),
                            subtract,      session->settings.query.sample_index,
                            .times = times};

    if (!make_change(session, change, err))
        return false;
    if (!add) {
        string_list_free(&session->sources.sides[SIDE_BASE]);
        string_list_free(&session->sources.commands[SIDE_BASE]);
    }
    adapt_all(session);
    return true;
}

bool session_set_base(struct session *session, const char *source, bool add, bool subtract, struct error *err)
{
    string_list added = {(char *[]){(char *)source}, *source != '\0', 1};
    const string_list *new = &session->sources.sides[SIDE_NEW];
    bool keeps = add && has_loaded_base(session);

    if (keeps && *source &&
        (address_is_of_server(source) ? !names_servers(&session->sources.sides[SIDE_BASE])
                                      : profile_is_served(session->profile, SIDE_BASE)))
        return error_set(err, "a profiling server cannot be merged with other sources");

    struct server_times times = times_for(session->times, &session->settings.query, new, keeps || *source);
    struct sources sources = sources_with(&session->sources, SIDE_BASE, times.makes_base ? new : &added);
    struct loaded base = {0};
    bool ok = load_can_repeat(&sources, err) &&
              load_sources(&sources,
                           &(struct load){&session->progress, .copies = &session->copies, .times = &times},
                           &base, err) &&
              change_base(session, &base, MERGE_AS_BASE, add, subtract, times, err);

    if (ok && *source)
        array_push(&session->sources.sides[SIDE_BASE], xstrdup(source));
    loaded_free(&base);
    sources_free(&sources);
    return ok;
}

bool session_pin_base(struct session *session, struct error *err)
{
    struct loaded pinned = {.sides[SIDE_BASE] = watch_has_series(session) ? session->watch.latest
                                                                          : session->parts.items[0].profile,
                            .files[SIDE_BASE] = session->source_files[SIDE_NEW]};

    if (*session->settings.query.base_time && profile_is_served(session->profile, SIDE_NEW))
        return error_set(err, "base_time chooses the base: clear it with base_time=");
    return change_base(session, &pinned, MERGE_NEW_AS_BASE, false, false, session->times, err);
}
