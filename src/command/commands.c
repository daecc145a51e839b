#include "command/commands.h"

#include <stdarg.h>

#include "command/destination.h"
#include "command/handover/handover.h"
#include "command/help.h"
#include "command/keys.h"
#include "command/run_report.h"
#include "command/source_commands.h"
#include "command/time_commands.h"
#include "command/web.h"
#include "report/export/export.h"
#include "report/graph/graphs.h"

static bool run_quit(struct session *session, const struct request *request, const struct console *console,
                     struct error *err)
{
    session->finished = true;
    return true;
}

static bool run_undo(struct session *session, const struct request *request, const struct console *console,
                     struct error *err)
{
    return session_undo(session, err);
}

static bool run_redo(struct session *session, const struct request *request, const struct console *console,
                     struct error *err)
{
    return session_redo(session, err);
}

static bool run_reset(struct session *session, const struct request *request, const struct console *console,
                      struct error *err)
{
    return session_apply(session, &session->initial, err);
}

static bool run_clear(struct session *session, const struct request *request, const struct console *console,
                      struct error *err)
{
    struct settings next = session->settings, defaults = settings_default();

    array_each (option, &options)
        if (option->is_cleared)
            option_copy(option, &next, &defaults);
    return session_apply(session, &next, err);
}

static bool run_swap(struct session *session, const struct request *request, const struct console *console,
                     struct error *err)
{
    struct settings next = session->settings;

    next.query.swapped = !next.query.swapped;
    return session_apply(session, &next, err);
}

static bool run_help(struct session *session, const struct request *request, const struct console *console,
                     struct error *err)
{
    return help_print(console->out, request->argument, err);
}

static bool run_options(struct session *session, const struct request *request, const struct console *console,
                        struct error *err)
{
    help_print_options(console->out, session);
    return true;
}

static bool run_flame(struct session *session, const struct request *request, const struct console *console,
                      struct error *err)
{
    struct result *result = NULL;
    bool ok = ((console->has_views && !*request->settings.output) ||
               error_set(err, "flame is a view of the terminal UI; outline prints the same tree")) &&
              cache_get(&session->cache, &request->settings.query, &result, err);

    result_release(result);
    return ok;
}

static bool run_bind(struct session *session, const struct request *request, const struct console *console,
                     struct error *err)
{
    size_t length = strcspn(request->argument, " \t");
    const char *command = request->argument + length + strspn(request->argument + length, " \t");
    char *name = xstrndup(request->argument, length);
    int code = key_parse(name);
    bool ok = *command || error_set(err, "bind needs a key and a command, as in: bind F2 top 20 -cum");

    ok = ok &&
         (code >= 0 ||
          error_set(err, "bind: there is no key '%s'; names look like x, C-x, F2, Space or Enter", name));
    ok = ok && ((code != ':' && code != CONTROL('c') && code != CONTROL('d')) ||
                error_set(err, "bind: %s is needed to get out", name));
    if (ok)
        array_push(&session->bindings, (struct key_binding){code, command});
    free(name);
    return ok;
}

static const struct command rows[] = {
    {"top", "text", ARGS_FILTERS, "The heaviest functions", report_top, .view = VIEW_TOP, .prompt_rows = 10,
     .has_formats = true},
    {"findings", NULL, ARGS_FILTERS, "What deserves attention, and what to change", report_findings,
     .view = VIEW_FINDINGS, .shows_last = true, .has_formats = true},
    {"report", NULL, ARGS_SUBJECT, "Markdown for a ticket, on a function, the selection or the first finding",
     .run = run_ticket, .is_flag = true},
    {"tree", NULL, ARGS_FILTERS, "Each function with its callers and callees", report_tree,
     .view = VIEW_TREE},
    {"outline", NULL, ARGS_FILTERS, "The whole call tree as indented text", .report = report_outline,
     .shows_last = true},
    {"flame", NULL, ARGS_FILTERS, "Open the flame graph", .run = run_flame, .view = VIEW_FLAME},
    {"peek", NULL, ARGS_FUNCTION, "The callers and callees of matching functions", report_peek,
     .view = VIEW_CALLS},
    {"list", NULL, ARGS_FUNCTION, "The source of matching functions, with the cost of each line", report_list,
     .view = VIEW_SOURCE},
    {"disasm", NULL, ARGS_FUNCTION, "The instructions of matching functions, with the cost of each",
     report_disasm, .view = VIEW_INSTRUCTIONS},
    {"traces", NULL, ARGS_FILTERS, "Every sample with its stack", report_traces, .view = VIEW_STACKS},
    {"tags", NULL, ARGS_TAG_FILTERS, "The total by the values of each label", report_tags, .view = VIEW_TAGS,
     .has_formats = true},
    {"stats", NULL, ARGS_STATS, "Count, rate, percentiles and failures of single events", report_stats,
     .view = VIEW_STATS, .has_formats = true},
    {"slowest", NULL, ARGS_FILTERS, "The single events that took longest", report_slowest,
     .view = VIEW_EVENTS, .has_formats = true},
    {"compare", NULL, ARGS_FILTERS, "Base and new side by side, with change told from noise", report_compare,
     .view = VIEW_COMPARE, .prompt_rows = 20, .has_formats = true, .compares = true},
    {"why", NULL, ARGS_FILTERS, "The few call paths that explain the change", report_why, .view = VIEW_WHY,
     .has_formats = true, .compares = true},
    {"timeline", NULL, ARGS_STATS, "Functions over time, with bursts and what keeps growing", report_timeline,
     .view = VIEW_TIMELINE, .has_formats = true},
    {"during", NULL, ARGS_TEXT, "during FROM..TO: what ran in that time; nothing returns to all of it",
     .run = run_during},
    {"burst", NULL, ARGS_TEXT, "Compare the largest burst, or FROM..TO, with the rest of the time",
     .run = run_burst, .view = VIEW_WHY},
    {"inputs", NULL, ARGS_FILTERS, "Each file or URL, and which of them differ from the others",
     report_inputs, .view = VIEW_INPUTS, .has_formats = true},
    {"versus", NULL, ARGS_TEXT, "Compare the inputs that match with the rest", .run = run_against_rest,
     .view = VIEW_WHY},
    {"locks", NULL, ARGS_FILTERS, "The mutexes of a goroutine dump, with likely holders and deadlocks",
     report_locks, .view = VIEW_LOCKS, .shows_last = true, .has_formats = true},
    {"dot", NULL, ARGS_FILTERS, "The call graph in Graphviz's language", report_dot, .extension = "dot"},
    {"svg", NULL, ARGS_FILTERS, "The call graph as SVG", report_svg, .extension = "svg", .is_binary = true},
    {"png", NULL, ARGS_FILTERS, "The call graph as PNG", report_png, .extension = "png", .is_binary = true},
    {"pdf", NULL, ARGS_FILTERS, "The call graph as PDF", report_pdf, .extension = "pdf", .is_binary = true},
    {"gif", NULL, ARGS_FILTERS, "The call graph as GIF", report_gif, .extension = "gif", .is_binary = true},
    {"ps", NULL, ARGS_FILTERS, "The call graph as PostScript", report_ps, .extension = "ps",
     .is_binary = true},
    {"web", NULL, ARGS_FILTERS, "Open the call graph in a browser", report_svg, .run = run_web,
     .extension = "svg", .is_binary = true},
    {"flamesvg", NULL, ARGS_FILTERS, "A flame graph as SVG, coloured by change if there is a base",
     report_flamesvg, .extension = "svg", .shows_last = true, .is_binary = true},
    {"swap", NULL, ARGS_NONE, "Exchange the base and the new side", .run = run_swap},
    {"diff_base", NULL, ARGS_SOURCE, "Compare with this file, folder or glob; nothing clears it",
     .run = run_base},
    {"base", NULL, ARGS_SOURCE, "Subtract this profile; nothing clears it", .run = run_base},
    {"comments", NULL, ARGS_FILTERS, "The profile's comments", .report = report_comments},
    {"proto", NULL, ARGS_FILTERS, "Export the filtered profile in pprof's format", report_proto,
     .extension = "pb.gz", .is_binary = true},
    {"topproto", NULL, ARGS_FILTERS, "Export the rows of top in pprof's format", report_topproto,
     .extension = "pb.gz", .is_binary = true},
    {"raw", NULL, ARGS_FILTERS, "Export every record of the filtered profile as text", report_raw,
     .extension = "txt"},
    {"folded", NULL, ARGS_FILTERS, "Export folded stacks, as flamegraph.pl reads them", report_folded,
     .extension = "folded", .shows_last = true},
    {"callgrind", NULL, ARGS_FILTERS, "Export the call graph for KCachegrind", report_callgrind,
     .extension = "callgrind"},
    {"open", NULL, ARGS_PATHS, "Open other files, a folder or a URL", .run = run_open},
    {"pick", NULL, ARGS_TEXT, "Open the Nth profile that a folder, bundle or server offered, or list them",
     .run = run_pick},
    {"reload", NULL, ARGS_NONE, "Read or fetch the sources again", .run = run_reload},
    {"pin", NULL, ARGS_NONE, "Make the present capture the base", .run = run_pin},
    {"pause", NULL, ARGS_NONE, "Pause a watch, or resume it", .run = run_pause},
    {"save", NULL, ARGS_NONE, "Save the present capture of a watched URL", .run = run_save},
    {":", NULL, ARGS_NONE, "Clear focus, ignore, hide, tagfocus and tagignore", .run = run_clear,
     .clears_filters = true},
    {"undo", NULL, ARGS_NONE, "Take back the last change of an option", .run = run_undo},
    {"redo", NULL, ARGS_NONE, "Make that change again", .run = run_redo},
    {"reset", NULL, ARGS_NONE, "Return to the options at the start", .run = run_reset,
     .clears_filters = true},
    {"cmdline", NULL, ARGS_NONE, "Print the shell command that reopens this view and selection",
     .run = run_cmdline},
    {"bind", NULL, ARGS_TEXT, "bind KEY COMMAND: give a key a command; {} is the selection", .run = run_bind},
    {"options", "o", ARGS_NONE, "List the options and their values", .run = run_options},
    {"help", "?", ARGS_TEXT, "List the commands and options, explain one, or list the keys", .run = run_help},
    {"quit", "q exit", ARGS_NONE, "Leave", .run = run_quit},
};

const struct command_table commands = {rows, COUNT_OF(rows)};

const struct command *command_find(const char *name)
{
    array_each (command, &commands) {
        string_list aliases = text_split(command->aliases ? command->aliases : "", " ");
        bool found = text_equal(command->name, name) || string_list_has(&aliases, name);

        string_list_free(&aliases);
        if (found)
            return command;
    }
    return NULL;
}

void console_notef(const struct console *console, const char *format, ...)
{
    char text[sizeof(struct error)];
    va_list args;

    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    console->note(console->context, text);
}

bool command_run(struct session *session, const struct request *request, const struct console *console,
                 struct error *err)
{
    command_fn *run = request->command->run ? request->command->run : run_report;
    bool ok = destination_check_descriptor(session, fileno(console->out), err) &&
              run(session, request, console, err);

    command_tell_copies(session, console);
    return ok;
}

void command_tell_copies(struct session *session, const struct console *console)
{
    while (session->copies_told < session->copies.count)
        console_notef(console, "%s", session->copies.items[session->copies_told++]);
}

bool command_print_header(struct session *session, FILE *out, struct error *err)
{
    return report_header(
        &(struct report){out, &session->cache, &session->settings, "", session->sources.binary, 0}, err);
}
