#include "command/time_commands.h"

#include "command/run_report.h"
#include "report/timeline.h"

bool run_during(struct session *session, const struct request *request, const struct console *console,
                struct error *err)
{
    struct settings next = session->settings;
    const char *running = timeline_running_type(session->profile);

    next.query.time = request->argument;
    next.query.swapped &= !*next.query.base_time;
    next.query.base_time = "";
    if (*request->argument && running)
        next.query.sample_index = running;
    return session_apply(session, &next, err);
}

static bool find_largest(struct session *session, struct query *query, struct error *err)
{
    struct timeline timeline;
    bool ok = timeline_open(&timeline, session->profile, query, false, &session->progress, err);
    burst_list bursts = ok ? bursts_find(&timeline) : (burst_list){0};
    const struct burst *largest = bursts_largest(&bursts, (struct interval){0, INT64_MAX});

    ok =
        ok && (largest || error_set(err, "there is no burst; select a range in Timeline, or give one, as in: "
                                         "burst 12s..14s"));
    if (ok)
        query->time = pool_keep(&session->pool, timeline_spell_range(&timeline, largest->range).text);
    bursts_free(&bursts);
    timeline_free(&timeline);
    return ok;
}

/* Where no view opens, the causes are printed. */
static bool begin_comparison(struct session *session, const struct settings *next,
                             const struct console *console, struct error *err)
{
    return session_apply(session, next, err) &&
           (console->has_views ||
            run_report(session,
                       &(struct request){command_find("why"), .settings = session->settings, .argument = ""},
                       console, err));
}

bool run_burst(struct session *session, const struct request *request, const struct console *console,
               struct error *err)
{
    struct settings next = request->settings;
    struct query *query = &next.query;

    query->time = *request->argument ? request->argument : query->time;
    query->sample_index = timeline_query(session->profile, query).sample_index;
    query->base_time = CUT_REST;
    query->base_input = "";
    query->split = query->swapped = false;
    return (*query->time || find_largest(session, query, err)) &&
           begin_comparison(session, &next, console, err);
}

bool run_against_rest(struct session *session, const struct request *request, const struct console *console,
                      struct error *err)
{
    struct settings next = request->settings;

    next.query.input = request->argument;
    next.query.base_input = CUT_REST;
    next.query.base_time = "";
    next.query.split = next.query.swapped = false;
    return (*request->argument ||
            error_set(err, "versus needs the name of an input, as in: versus web-09")) &&
           begin_comparison(session, &next, console, err);
}
