#include "command/handover/handover.h"

#include "command/destination.h"
#include "command/handover/reopen.h"
#include "command/line.h"
#include "findings/findings.h"
#include "query/subject.h"
#include "report/ticket/ticket.h"

/* A ticket while it is decided what it is about. */
struct draft {
    struct session *session;
    struct settings settings;
    struct bookmark place; /* borrows its strings */
    finding_list findings;
    string_list matches;
    struct ticket ticket;
    char *printed, line[16];
};

static const struct bookmark *place_of(const struct session *session, const struct console *console)
{
    return console->here ? console->here : &session->opening;
}

bool run_cmdline(struct session *session, const struct request *request, const struct console *console,
                 struct error *err)
{
    if (!captures_save(session, err))
        return false;

    char *line = reopen_spell(session, console->shown ? console->shown : &request->settings,
                              place_of(session, console));

    command_tell_copies(session, console);
    if (console->has_views) /* a note is wrapped, where a line of Log would be cut off */
        console->note(console->context, line);
    else
        fprintf(console->out, "%s\n", line);
    free(line);
    return true;
}

static FILE *open_text(char **text, size_t *size)
{
    FILE *out = open_memstream(text, size);

    if (!out)
        memory_exhausted();
    return out;
}

static void drop_note(void *context, const char *text)
{
}

/* Only the finding's command knows what its evidence is, so that is run, and then taken back. */
static bool run_evidence(struct draft *draft, const struct finding *finding, struct error *err)
{
    struct session *session = draft->session;
    struct settings settings = session->settings;
    size_t undo_count = session->undo.count, redo_count = session->redo.count, size;
    struct console console = {open_text(&draft->printed, &size), .note = drop_note};
    struct request request;

    session->settings = draft->settings;

    bool ok = line_run(session, finding->command, &console, &request, err);

    fclose(console.out);
    if (ok) {
        draft->settings.query =
            request.command && request.command->report ? request.settings.query : session->settings.query;
        draft->place.view = request.command && request.command->view ? request.command->view : VIEW_TOP;
    }
    session->settings = settings;
    session->undo.count = undo_count;
    session->redo.count = redo_count;
    return ok || err->kind != ERROR_CANCELLED;
}

static bool take_finding(struct draft *draft, const struct finding *finding, struct error *err)
{
    const struct profile *profile = draft->session->profile;
    struct query *query = &draft->settings.query;

    draft->place = (struct bookmark){VIEW_FINDINGS, .select = *finding->name ? finding->name : NULL};
    if (!run_evidence(draft, finding, err))
        return false;
    if (profile_find_type(profile, finding->type) != NONE &&
        profile_find_type(profile, finding->type) != profile_find_type(profile, query->sample_index))
        query->sample_index = pool_keep(&draft->session->pool, finding->type);
    snprintf(draft->line, sizeof draft->line, "%d", finding->line);
    draft->place.at = draft->place.view == VIEW_SOURCE && finding->line ? draft->line : NULL;
    draft->ticket.finding = finding;
    draft->ticket.function = finding->name;
    draft->ticket.printed = draft->place.view == VIEW_LOCKS ? draft->printed : NULL;
    return true;
}

static bool take_match(struct draft *draft, const char *pattern, struct error *err)
{
    struct query query = query_at(&draft->settings.query, BY_FUNCTIONS);
    struct result *result = NULL;
    bool ok = cache_get(&draft->session->cache, &query, &result, err) &&
              subject_rank(result, pattern, &draft->matches, err);

    if (ok)
        draft->ticket.function = draft->matches.items[0];
    result_release(result);
    return ok;
}

static bool is_selected(const struct finding *finding, const struct bookmark *here)
{
    return text_equal(finding->name, here->function ? here->function
                                     : here->select ? here->select
                                                    : "") &&
           (!here->finding || text_equal(finding->summary, here->finding));
}

static bool choose_subject(struct draft *draft, const struct bookmark *here, const char *subject,
                           struct error *err)
{
    bool wants_finding = here->view == VIEW_FINDINGS;

    if (*subject)
        return take_match(draft, subject, err);
    /* A selection in the UI that is no function, such as a tag, is passed over. */
    if (!wants_finding && (here->function || (here->select && here == &draft->session->opening))) {
        draft->place = *here;
        draft->ticket.function = here->function;
        return here->function || take_match(draft, here->select, err);
    }
    if (!findings_gather(&draft->findings, &draft->session->cache, &draft->settings.query, err))
        return false;
    array_each (finding, &draft->findings)
        if (wants_finding && is_selected(finding, here))
            return take_finding(draft, finding, err);
    draft->ticket.others = &draft->findings;
    return !draft->findings.count || take_finding(draft, draft->findings.items, err);
}

bool handover_write_ticket(struct session *session, const struct settings *settings,
                           const struct bookmark *here, const char *subject, char **text, struct error *err)
{
    struct draft draft = {session, .settings = *settings};
    struct query *query = &draft.settings.query;
    struct report report = {NULL, &session->cache, &draft.settings, "", session->sources.binary, 0};
    char *heaviest = NULL;

    draft.settings.output = "";
    draft.settings.format = FORMAT_TEXT;
    draft.settings.fail_above = -1;
    draft.settings.compact_labels = true;
    query->comparing = query->last_snapshot = false;

    bool ok = choose_subject(&draft, here, subject, err);

    query->last_snapshot = session_shows_last(session, query);
    if (ok && !draft.ticket.function) {
        ok = ticket_find_heaviest(&report, &heaviest, err);
        draft.ticket.function = heaviest;
        draft.place.view = VIEW_NONE;
    }
    if (ok && !draft.place.view)
        draft.place = (struct bookmark){VIEW_CALLS, .select = (char *)draft.ticket.function};
    if (ok) {
        struct error unsaved;
        char *line =
            captures_save(session, &unsaved) ? reopen_spell(session, &draft.settings, &draft.place) : NULL;
        size_t size;

        draft.ticket.command = line;
        draft.ticket.why_no_command = unsaved.message;
        report.out = open_text(text, &size);
        ok = ticket_print(&report, &draft.ticket, err);
        fclose(report.out);
        if (!ok)
            free(*text);
        free(line);
    }
    free(heaviest);
    free(draft.printed);
    string_list_free(&draft.matches);
    findings_free(&draft.findings);
    return ok;
}

static bool write_file(struct session *session, const struct request *request, const char *text,
                       const struct console *console, struct error *err)
{
    struct output output;

    if (!destination_open(session, request, &output, err))
        return false;

    char *name = xstrdup(destination_is_taken(session, request) ? output.path : request->settings.output);

    fputs(text, output.file);

    bool ok = output_commit(&output, err);

    if (ok) {
        destination_remember(session, request, name);
        command_tell_copies(session, console);
        console_notef(console, "wrote %s", name);
    }
    free(name);
    return ok;
}

bool run_ticket(struct session *session, const struct request *request, const struct console *console,
                struct error *err)
{
    struct settings settings = console->shown ? *console->shown : request->settings;
    char *text;

    array_each (option, &options) /* the arguments go on top of what the views show */
        if (!option_equal(option, &request->settings, &session->settings))
            option_copy(option, &settings, &request->settings);
    if (!handover_write_ticket(session, &settings, place_of(session, console), request->argument, &text, err))
        return false;

    bool ok = !*request->settings.output || write_file(session, request, text, console, err);

    if (!*request->settings.output)
        fputs(text, console->out);
    free(text);
    return ok;
}
