#include "command/source_commands.h"

#include "source/source.h"

static bool note_warnings(const struct session *session, const struct console *console)
{
    array_each (warning, &session->notes)
        console_notef(console, "%s", *warning);
    return true;
}

bool run_open(struct session *session, const struct request *request, const struct console *console,
              struct error *err)
{
    string_list names = {0};
    size_t offer_count = session->offer_count;
    bool ok = (*request->argument != '-' ||
               error_set(err, "open takes no flags; give them when starting pproftui")) &&
              source_split_typed_for(&session->sources, request->argument, &session->progress, &names, err) &&
              (names.count || error_set(err, "open needs a file, a folder or a URL")) &&
              session_open_other(session, &names, err);

    if (session->offer_count != offer_count && session->choices.is_too_long && !console->has_views)
        choices_print(console->out, &session->choices);
    string_list_free(&names);
    return ok && note_warnings(session, console);
}

bool run_pick(struct session *session, const struct request *request, const struct console *console,
              struct error *err)
{
    char *end;
    size_t number = strtoul(request->argument, &end, 10);

    if (!*request->argument && session->choices.count) {
        if (!console->has_views)
            choices_print(console->out, &session->choices);
        session->offer_count++;
        return true;
    }
    if (*end || number < 1 || number > session->choices.count)
        return session->choices.count
                   ? error_set(err, "pick needs a number from 1 to %zu", session->choices.count)
                   : error_set(
                         err,
                         "nothing is on offer: open a folder, a bundle or a server's /debug/pprof/ first");
    return session_pick(session, number - 1, err) && note_warnings(session, console);
}

bool run_reload(struct session *session, const struct request *request, const struct console *console,
                struct error *err)
{
    return session_reload(session, err) && note_warnings(session, console);
}

bool run_base(struct session *session, const struct request *request, const struct console *console,
              struct error *err)
{
    return session_set_base(session, request->argument, request->adds,
                            text_equal(request->command->name, "base"), err) &&
           note_warnings(session, console);
}

bool run_pin(struct session *session, const struct request *request, const struct console *console,
             struct error *err)
{
    if (!session_pin_base(session, err))
        return false;
    console_notef(console, "this capture is now the base; diff_base= clears it");
    return true;
}

bool run_pause(struct session *session, const struct request *request, const struct console *console,
               struct error *err)
{
    if (!session_is_watching(session))
        return error_set(err, "nothing is being watched; watch=5s begins");
    session->watch.paused = !session->watch.paused;
    return true;
}

bool run_save(struct session *session, const struct request *request, const struct console *console,
              struct error *err)
{
    if (profile_is_served(session->profile, SIDE_NEW))
        return captures_save(session, err);
    array_each (fetched, &session->watch.unsaved) {
        fetch_save(fetched);
        if (!fetched->path)
            return error_set(err, "%s", fetched->save_failure);
        fetch_rename_copy(fetched, session->profile);
        array_push(&session->copies, fetch_describe_copy(fetched));
    }
    return session->watch.unsaved.count ||
           error_set(
               err,
               "there is nothing to save: only a watch of a URL or a command leaves its captures unsaved");
}
