#include "command/flags.h"

#include <unistd.h>

#include "command/fetch_flags.h"
#include "command/help.h"
#include "command/record_flags.h"
#include "format/request_log/scalars.h"

static bool choose_subtraction(struct sources *sources, const char *flag, struct error *err)
{
    bool subtract = text_starts_with(flag, "base");

    if ((sources->sides[SIDE_BASE].count || sources->commands[SIDE_BASE].count) &&
        sources->subtract != subtract)
        return error_set(err, "-base and -diff_base cannot be used together");
    sources->subtract = subtract;
    return true;
}

static bool add_base(struct invocation *invocation, const char *name, const char *value, struct error *err)
{
    struct sources *sources = &invocation->session->sources;

    if (!*value)
        return true;
    if (!choose_subtraction(sources, name, err))
        return false;
    array_push(&sources->sides[SIDE_BASE], xstrdup(value));
    return true;
}

static bool add_command(struct invocation *invocation, const char *name, const char *value, struct error *err)
{
    struct sources *sources = &invocation->session->sources;
    enum side side = text_equal(name, "command") ? SIDE_NEW : SIDE_BASE;

    if (!value[strspn(value, " \t\n")])
        return error_set(err, "-%s needs a shell command that prints a profile", name);
    if (side == SIDE_BASE && !choose_subtraction(sources, name, err))
        return false;
    array_push(&sources->commands[side], xstrdup(value));
    return true;
}

static bool select_type(struct invocation *invocation, const char *name, const char *value, struct error *err)
{
    struct session *session = invocation->session;

    session->settings.query.sample_index =
        pool_keep(&session->pool, text_ends_with(name, "_delay") ? "delay" : name);
    session->settings.query.mean |= text_equal(name, "mean_delay");
    return true;
}

static bool set_symbolize(struct invocation *invocation, const char *name, const char *value,
                          struct error *err)
{
    struct session *session = invocation->session;
    struct symbolize_mode mode;

    session->sources.symbolize = pool_keep(&session->pool, value);
    return symbolize_parse_mode(value, &mode, err) || error_wrap(err, "-%s", name);
}

static bool set_build_id(struct invocation *invocation, const char *name, const char *value,
                         struct error *err)
{
    struct session *session = invocation->session;

    session->sources.build_id = *value ? pool_keep(&session->pool, value) : NULL;
    return true;
}

static bool set_comment(struct invocation *invocation, const char *name, const char *value, struct error *err)
{
    struct session *session = invocation->session;

    session->sources.comment = *value ? pool_keep(&session->pool, value) : NULL;
    return true;
}

static bool set_log_field(struct invocation *invocation, const char *name, const char *value,
                          struct error *err)
{
    struct session *session = invocation->session;
    const char *kept = *value ? pool_keep(&session->pool, value) : NULL;
    struct duration_field field;

    if (text_equal(name, "log_name")) {
        session->sources.log.name = kept;
    } else if (text_equal(name, "log_status")) {
        session->sources.log.status = kept;
    } else if (text_equal(name, "log_labels")) {
        session->sources.log.labels = kept;
    } else {
        if (!log_parse_duration_field(value, &field, err))
            return error_wrap(err, "-%s", name);
        free(field.key);
        session->sources.log.duration = kept;
    }
    return true;
}

static bool set_log_dump(struct invocation *invocation, const char *name, const char *value,
                         struct error *err)
{
    invocation->session->sources.log.wants_dump = true;
    return true;
}

static bool set_place(struct invocation *invocation, const char *name, const char *value, struct error *err)
{
    struct bookmark *opening = &invocation->session->opening;
    char **field = text_equal(name, "select") ? &opening->select
                   : text_equal(name, "at")   ? &opening->at
                                              : &opening->within;

    if (text_equal(name, "view"))
        return bookmark_parse_view(opening, value, err) || error_wrap(err, "-view");
    free(*field);
    *field = *value ? xstrdup(value) : NULL;
    return true;
}

static bool set_mode(struct invocation *invocation, const char *name, const char *value, struct error *err)
{
    invocation->repl |= text_equal(name, "repl");
    invocation->help |= text_equal(name, "help");
    invocation->version |= text_equal(name, "version");
    return true;
}

static bool replace_http(struct invocation *invocation, const char *name, const char *value,
                         struct error *err)
{
    invocation->notice = "-http starts no server: the terminal views replace the web pages";
    return true;
}

static const struct flag rows[] = {
    {"diff_base", true, "A profile to compare with; percentages are of its total", add_base},
    {"base", true, "A profile to subtract, such as an earlier reading of a counter", add_base},
    {"ssh", true, "The host whose URLs and paths are meant; local:FILE is a file here", fetch_flag_ssh},
    {"command", true, "A shell command, run here, whose output is the profile", add_command},
    {"diff_base_command", true, "The same for -diff_base", add_command},
    {"base_command", true, "The same for -base", add_command},
    {"view", true, "The view to open: tree, flame, calls, source, stacks, findings...", set_place},
    {"select", true, "The function, or other row, to put the cursor on", set_place},
    {"at", true, "Where exactly: a line of Source, a route in Tree or Flame, or a row's number", set_place},
    {"within", true, "The function in the middle of Calls, the zoom of Flame, or the group of Events",
     set_place},
    {"bench", true, "Record the Go benchmarks that match, in the working tree and in a revision",
     record_flag_text},
    {"against", true, "That revision; by default the one before your latest work", record_flag_text},
    {"record_base", true, "Record with this shell command, which writes a profile of the base to {}",
     record_flag_text},
    {"record_new", true, "The same for the new side", record_flag_text},
    {"budget", true, "How long a recording may add runs, such as 30s; by default 2m", record_flag_budget},
    {"runs", true, "Record exactly this many runs a side", record_flag_runs},
    {"record_dir", true, "An empty folder to keep a recording in", record_flag_text},
    {"inuse_space", false, "Short for -sample_index=inuse_space", select_type},
    {"inuse_objects", false, "Short for -sample_index=inuse_objects", select_type},
    {"alloc_space", false, "Short for -sample_index=alloc_space", select_type},
    {"alloc_objects", false, "Short for -sample_index=alloc_objects", select_type},
    {"contentions", false, "Short for -sample_index=contentions", select_type},
    {"total_delay", false, "Short for -sample_index=delay", select_type},
    {"mean_delay", false, "Short for -sample_index=delay -mean", select_type},
    {"seconds", true, "How long a server captures; for a heap, the change over that time",
     fetch_flag_duration},
    {"timeout", true,
     "Seconds to wait for a server, by default a minute more than the capture; or for a command, 300",
     fetch_flag_duration},
    {"header", true, "A request header, 'Name: value', or @file with one on each line", fetch_flag_header},
    {"tls_ca", true, "A PEM file of the authorities to trust", fetch_flag_path},
    {"tls_cert", true, "A PEM file with a client certificate", fetch_flag_path},
    {"tls_key", true, "A PEM file with the key of -tls_cert", fetch_flag_path},
    {"unix_socket", true, "Connect to this socket in place of the URL's host", fetch_flag_path},
    {"max_input", true, "The most that one input may hold once inflated, such as 500MB; by default 2GB",
     fetch_flag_max_input},
    {"log_name", true, "The field of a JSON log that names a request; dots reach nested ones", set_log_field},
    {"log_duration", true, "The field with a request's duration, and its unit: took:ms, or took_ms",
     set_log_field},
    {"log_status", true, "The field with a request's HTTP status, gRPC code or job status", set_log_field},
    {"log_labels", true, "Further fields of a JSON log to keep as labels, separated by commas",
     set_log_field},
    {"log_dump", false, "Open the goroutine dump in a log, not its requests", set_log_dump},
    {"add_comment", true, "A comment to add to the profile, which proto saves", set_comment},
    {"symbolize", true,
     "none, local, fastlocal, remote, force, demangle=none|templates|full; join with colons", set_symbolize},
    {"buildid", true, "The program's build id, in place of the one in the profile", set_build_id},
    {"http", true, "Accepted for pprof's sake; opens the terminal views", replace_http},
    {"repl", false, "Use a plain line prompt in place of the views", set_mode},
    {"help", false, "Print this text", set_mode},
    {"version", false, "Print the version", set_mode},
};

const struct flag_table flags = {rows, COUNT_OF(rows)};

struct parser {
    struct invocation *invocation;
    char *const *next, *const *end;
    const char *chosen[64]; /* for each option: the choice that a flag such as -cum made */
};

static const struct flag *flag_find(const char *name)
{
    array_each (flag, &flags)
        if (text_equal(flag->name, text_equal(name, "h") ? "help" : name))
            return flag;
    return NULL;
}

static bool set_report(struct invocation *invocation, const struct command *command, const char *value,
                       struct error *err)
{
    if (command->arguments == ARGS_FUNCTION && !*value)
        return error_set(err, "-%s needs a function", command->name);
    if (invocation->report && invocation->report != command)
        return error_set(err, "-%s and -%s are both reports; choose one", invocation->report->name,
                         command->name);
    invocation->report = command;
    invocation->argument = value;
    return true;
}

static bool set_choice(struct parser *parser, const struct option *option, const char *name,
                       struct error *err)
{
    struct session *session = parser->invocation->session;
    const char **chosen = &parser->chosen[option - options.items];

    if (*chosen && !text_equal(*chosen, name))
        return error_set(err, "-%s and -%s contradict each other", *chosen, name);
    *chosen = pool_keep(&session->pool, name);
    if (text_equal(option->name, "sort")) /* -compare -flat */
        option_set(option_find("measure"), &session->settings, name, false, &session->pool, err);
    return option_set(option, &session->settings, name, false, &session->pool, err);
}

/* Whether the word is one of our flags, and so hardly meant as the value of another. */
static bool is_flag(const char *word)
{
    if (*word != '-')
        return false;
    word += word[1] == '-' ? 2 : 1;

    char *name = xstrndup(word, strcspn(word, "+="));
    const struct command *command = command_find(name);
    bool found = flag_find(name) || option_find(name) || option_of_choice(name) || command_is_flag(command);

    free(name);
    return found;
}

/* `value` is NULL when the word had no "=". */
static bool parse_flag(struct parser *parser, const char *name, const char *value, bool add,
                       struct error *err)
{
    struct invocation *invocation = parser->invocation;
    const struct flag *flag = flag_find(name);
    const struct option *option = option_find(name), *group = option_of_choice(name);
    const struct command *command = command_find(name);
    bool enabled = true;

    if (!command_is_flag(command))
        command = NULL;
    if (!flag && !option && !group && !command)
        return help_unknown("flag", "-", name, err);
    if ((flag && flag->takes_value) || (option && option->kind != OPTION_BOOL) ||
        (command && command->arguments == ARGS_FUNCTION)) {
        if (!value && parser->next == parser->end)
            return error_set(err, "-%s needs a value", name);
        if (!value && is_flag(*parser->next))
            return error_set(
                err, "-%s needs a value, but the flag %.*s follows it; a value like that needs -%s=VALUE",
                name, (int)strcspn(*parser->next, "+="), *parser->next, name);
        value = value ? value : *parser->next++;
    } else if (value && !option && !(command && command->arguments == ARGS_SUBJECT) &&
               !option_parse_bool(value, &enabled, err)) {
        return error_wrap(err, "-%s", name);
    }
    value = value ? value : "";
    invocation->compact_labels_given |= text_equal(name, "compact_labels");
    if (!enabled)
        return true;
    if (option)
        return option_set(option, &invocation->session->settings, value, add, &invocation->session->pool,
                          err);
    if (flag)
        return flag->apply(invocation, flag->name, value, err);
    return command ? set_report(invocation, command, value, err) : set_choice(parser, group, name, err);
}

static bool parse_word(struct parser *parser, const char *word, struct error *err)
{
    word += word[1] == '-' ? 2 : 1;

    const char *equals = strchr(word, '=');
    bool add = equals && equals > word && equals[-1] == '+';
    char *name = xstrndup(word, equals ? (size_t)(equals - word) - add : strlen(word));
    bool ok = parse_flag(parser, name, equals ? equals + 1 : NULL, add, err);

    free(name);
    return ok;
}

static bool check(struct invocation *invocation, struct error *err)
{
    struct sources *sources = &invocation->session->sources;
    string_list *names = &sources->sides[SIDE_NEW];

    if (invocation->help || invocation->version)
        return true;
    if (sources->fetch.tls_key && !sources->fetch.tls_cert)
        return error_set(err, "-tls_key needs -tls_cert");
    if (sources->fetch.ssh && sources->fetch.unix_socket && *sources->fetch.unix_socket != '/')
        return error_set(err, "with -ssh, -unix_socket needs the whole path on that host");
    if (!record_flags_check(invocation, err))
        return false;

    const struct settings *settings = &invocation->session->settings;
    bool records = record_is_planned(&invocation->plan);
    size_t command_count = sources->commands[SIDE_NEW].count;

    if (records && (sources->fetch.ssh || sources_have_command(sources)))
        return error_set(err, "a recording makes both sides here, so it takes no -ssh or -command");

    /* Minutes of recording should end in an answer, even where no view can open. */
    if (records && !invocation->report && !invocation->repl &&
        (settings->fail_above >= 0 || settings->format != FORMAT_TEXT || !isatty(STDIN_FILENO) ||
         !isatty(STDOUT_FILENO)))
        invocation->report = command_find("why");
    if (!invocation->report && settings->fail_above >= 0)
        invocation->report = command_find("compare");
    if (invocation->report && settings->format != FORMAT_TEXT && !invocation->report->has_formats)
        return error_set(err, "-%s has no other format than text", invocation->report->name);
    if (names->count && names->count + command_count > 1 && load_is_executable(names->items[0])) {
        sources->binary = names->items[0];
        memmove(names->items, names->items + 1, --names->count * sizeof *names->items);
    }
    return names->count || command_count || records ||
           error_set(err, "no profile given; try pproftui cpu.pb.gz, or --help");
}

/* "-stats by=path", as at the prompt. */
static bool follows_stats(const struct invocation *invocation, const char *word)
{
    return invocation->report && invocation->report->arguments == ARGS_STATS && text_starts_with(word, "by=");
}

bool flags_parse(struct invocation *invocation, int count, char *const *words, struct error *err)
{
    struct parser parser = {invocation, words, words + count, {0}};
    bool only_sources = false;

    while (parser.next < parser.end) {
        const char *word = *parser.next++;

        if (!only_sources && follows_stats(invocation, word))
            invocation->session->settings.by = pool_keep(&invocation->session->pool, word + strlen("by="));
        else if (only_sources || word[0] != '-' || !word[1])
            array_push(&invocation->session->sources.sides[SIDE_NEW], xstrdup(word));
        else if (text_equal(word, "--"))
            only_sources = true;
        else if (!parse_word(&parser, word, err))
            return false;
    }
    return check(invocation, err);
}

bool flags_open(const struct invocation *invocation, struct error *err)
{
    struct session *session = invocation->session;

    if (!session_open(session, err))
        return false;

    const struct profile *profile = session->profile;

    if (invocation->notice)
        array_push(&session->notes, xstrdup(invocation->notice));
    if (!invocation->report && profile->inputs.count == 2 &&
        !result_has_base(profile, &session->settings.query))
        array_push(&session->notes,
                   xstrdup("two profiles are merged; \"compare\" sets them against each other"));
    return true;
}
