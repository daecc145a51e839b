#include "command/run_report.h"

#include <unistd.h>

#include "command/destination.h"
#include "profile/series.h"
#include "query/emptiness.h"
#include "report/gate.h"
#include "report/pprof/list.h"

/* Samples without stacks still count in tags, and events that took no time in stats. */
static bool keeps_nothing(const struct result *result)
{
    return pair_is_zero(result->kept) && (!result->rows.count || !profile_has_events(result->profile) ||
                                          profile_type_is_all_zero(result->profile, result->type));
}

/* The report's own result is the latest in the cache. A view says for itself why it is empty. */
static void note_why_empty(const struct session *session, const struct request *request,
                           const struct console *console)
{
    const struct result *result = session->cache.recent[0];

    if (!result || request->command->report == report_comments)
        return;

    struct emptiness why =
        keeps_nothing(result) ? emptiness_find(result, NULL, &session->progress) : (struct emptiness){0};
    string_list misses = why.way_back ? (string_list){0} : emptiness_list_misses(result);
    bool is_shown = console->has_views && request->command->view && !*request->settings.output;

    if (why.way_back && !is_shown && *why.hint)
        console_notef(console, "%s%s", why.reason, why.hint);
    else if (why.way_back && !is_shown)
        console_notef(console, text_equal(why.option, "sample_index") ? "%s; try %s" : "%s; try without %s",
                      why.reason, text_equal(why.option, "sample_index") ? why.way_back : why.option);
    array_each (miss, &misses)
        console_notef(console, "%s", *miss);
    string_list_free(&misses);
    emptiness_free(&why);
}

/* NULL unless the result adds up what may be no sum. */
static const char *describe_sum(const struct session *session, const struct result *result)
{
    if (!result->query.last_snapshot && session_shows_last(session, &result->query))
        return "this adds up snapshots that were taken one after another, as pprof does; "
               "timeline shows how they change, and time= or input= chooses one";
    if (profile_type_is(result->profile, result->type, TYPE_SNAPSHOT) &&
        !result_has_base(result->profile, &result->query) &&
        series_judge(result->profile, NULL) == INPUTS_UNDATED)
        return "this adds up snapshots that have no dates; if they are of one process, input= chooses one";
    return NULL;
}

static void note_sum(const struct session *session, const struct request *request,
                     const struct console *console)
{
    const struct result *result = session->cache.recent[0];

    if (!result || result->profile->inputs.count < 2 || request->command->view == VIEW_TIMELINE ||
        request->command->view == VIEW_INPUTS || request->command->compares ||
        request->command->report == report_comments)
        return;

    const char *text = describe_sum(session, result);

    if (!text)
        return;
    if (console->has_views && !*request->settings.output &&
        !request->command->extension) /* the view does not */
        fprintf(console->out, "(%s)\n", text);
    else
        console_notef(console, "%s", text);
}

/* In the UI, Source says the same. */
static void note_missing_source(const struct report *report, const struct console *console)
{
    char *text = console->has_views ? NULL : list_explain_missing(report);

    if (text)
        console_notef(console, "%s", text);
    free(text);
}

/* The Log is no place for a file's contents, nor a terminal for binary ones. */
static bool needs_file(const struct command *command, const struct console *console)
{
    return command->extension && (console->has_views || (command->is_binary && isatty(fileno(console->out))));
}

static bool write_file(struct session *session, const struct request *request, struct report report,
                       const struct console *console, struct error *err)
{
    const struct command *command = request->command;
    const char *chosen = request->settings.output;
    bool is_taken = destination_is_taken(session, request);
    struct output output;

    if (!destination_open(session, request, &output, err))
        return false;
    report.out = output.file;
    report.row_limit = 0;

    char *name = xstrdup(*chosen && !is_taken ? chosen : output.path);
    bool ok = (!command->is_binary || !isatty(fileno(output.file)) ||
               error_set(err, "%s is a terminal, and %s writes binary data", name, command->name)) &&
              command->report(&report, err);

    if (!ok)
        output_discard(&output);
    ok = ok && output_commit(&output, err);
    if (ok)
        destination_remember(session, request, name);
    if (ok && is_taken)
        console_notef(console,
                      "wrote %s, as %s holds an earlier report and binary data needs a file to itself", name,
                      chosen);
    else if (ok)
        console_notef(console, "wrote %s", name);
    free(name);
    return ok;
}

static bool check_gate(struct session *session, const struct report *report, const struct console *console,
                       struct error *err)
{
    bool tripped;

    if (!gate_check(report, &tripped, err))
        return false;
    if (*err->message)
        console_notef(console, "%s", err->message);
    session->gate_tripped |= tripped;
    return true;
}

bool run_report(struct session *session, const struct request *request, const struct console *console,
                struct error *err)
{
    const struct command *command = request->command;
    const struct profile *profile = session->profile;
    struct settings settings = request->settings;
    struct report report = {console->out,      &session->cache,         &settings,
                            request->argument, session->sources.binary, console->row_limit};
    bool gated = settings.fail_above >= 0 && (command->compares || request->is_flag);
    bool splits = (command->compares || gated) && profile->inputs.count == 2 &&
                  !result_has_base(profile, &settings.query);

    if (settings.format != FORMAT_TEXT && !command->has_formats)
        return error_set(err, "%s has no other format than text", command->name);
    settings.query.split |= splits && command->compares;
    settings.query.last_snapshot =
        (command->shows_last || command->compares || result_has_base(profile, &settings.query)) &&
        session_shows_last(session, &settings.query);
    if (!(*settings.output || needs_file(command, console)
              ? write_file(session, request, report, console, err)
              : command->report(&report, err)))
        return false;
    note_why_empty(session, request, console);
    note_sum(session, request, console);
    if (command->report == report_list)
        note_missing_source(&report, console);
    if (request->likely_meant)
        console_notef(console, "did you mean -%s? Any other word after a dash is a pattern to ignore",
                      request->likely_meant);
    settings.query.split |= splits;
    if (splits && console->has_views) { /* all views show both sides from now on */
        struct settings next = session->settings;

        next.query.split = true;
        return session_apply(session, &next, err);
    }
    return !gated || check_gate(session, &report, console, err);
}
