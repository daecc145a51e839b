#include "command/line.h"

#include <ctype.h>

#include "base/pattern.h"
#include "command/help.h"

#define SPACES " \t"
#define TYPE_WORD "sample_index="

struct word {
    char sign; /* '-', '>' or 0 */
    char *text;
    bool quoted;
    bool appends; /* the sign is >> */
};

/* Splits in place. Backslashes belong to the patterns, so only quotes around a whole word are special. */
static bool next_word(char **cursor, struct word *word, struct error *err)
{
    char *at = *cursor + strspn(*cursor, SPACES);

    *word = (struct word){0};
    if (*at == '>' || (*at == '-' && !isdigit((unsigned char)at[1]))) {
        word->sign = *at++;
        word->appends = word->sign == '>' && *at == '>';
        at += word->appends;
        at += word->sign == '>' ? strspn(at, SPACES) : 0;
    }
    if (word->sign == '>' && *at == '>')
        return error_set(err, "write >FILE to replace a file, or >>FILE to append to it");
    word->quoted = *at == '"' || *at == '\'';
    word->text = at + word->quoted;

    char *end = word->quoted ? strchr(at + 1, *at) : at + strcspn(at, SPACES);

    while (word->quoted && end && end[1] && !strchr(SPACES, end[1]))
        end = strchr(end + 1, *at);
    if (!end)
        return error_set(err, "the quote %c is never closed", *at);
    *cursor = end + (*end != '\0');
    *cursor += strspn(*cursor, SPACES);
    *end = '\0';
    return *word->text || error_set(err, word->sign == '>' ? "> needs a file name" : "an argument is empty");
}

char *line_quote(const char *word)
{
    if (!strpbrk(word, SPACES) && !strchr("-\"'>", *word))
        return xstrdup(word);
    if (!strchr(word, '"') || !strchr(word, '\''))
        return xformat(strchr(word, '"') ? "'%s'" : "\"%s\"", word);

    char *pattern = pattern_quote(word), *escaped = pattern_as_word(pattern);
    char *quoted = xformat("\"%s\"", escaped);

    free(escaped);
    free(pattern);
    return quoted;
}

static bool is_number(const char *text)
{
    text += *text == '-';
    return *text && !text[strspn(text, "0123456789")];
}

static bool set_named(struct session *session, struct settings *settings, const char *name, const char *value,
                      struct error *err)
{
    return option_set(option_find(name), settings, value, false, &session->pool, err);
}

static bool redirect(struct session *session, struct request *request, const struct word *file,
                     struct error *err)
{
    request->redirection = file->appends ? REDIRECT_APPEND : REDIRECT_REPLACE;
    return set_named(session, &request->settings, "output", file->text, err);
}

static bool choose_type(struct session *session, struct settings *settings, const char *name,
                        struct error *err)
{
    uint32_t type;

    return result_find_type(session->profile, name, &type, err) &&
           set_named(session, settings, "sample_index", name, err);
}

/* As in pprof, a mistyped -cum is a pattern to ignore. */
static void spot_typo(struct request *request, const char *flag)
{
    for (const char *const *sort = option_find("sort")->choices; *sort; sort++)
        if (text_distance(flag, *sort) == 1)
            request->likely_meant = *sort;
}

static bool read_filters(struct session *session, char *rest, struct request *request, struct error *err)
{
    bool tags = request->command->arguments == ARGS_TAG_FILTERS,
         stats = request->command->arguments == ARGS_STATS;
    struct settings *settings = &request->settings;
    text_buffer focus = {0}, ignore = {0};
    bool ok = true;

    for (struct word word; ok && *rest && (ok = next_word(&rest, &word, err));) {
        const char *flag = word.sign == '-' && !word.quoted ? word.text + (*word.text == '-') : "";

        if (!word.sign && !word.quoted && *word.text == '|')
            ok = error_set(err, "there are no pipes at this prompt; >FILE writes a report to a file");
        else if (word.sign == '>')
            ok = redirect(session, request, &word, err);
        else if (stats && !word.sign && !word.quoted && text_starts_with(word.text, "by="))
            ok = set_named(session, settings, "by", word.text + strlen("by="), err);
        else if (!word.sign && !word.quoted && text_starts_with(word.text, TYPE_WORD))
            ok = choose_type(session, settings, word.text + strlen(TYPE_WORD), err);
        else if (stats && option_has_choice(option_find("stats_sort"), flag))
            ok = set_named(session, settings, "stats_sort", flag, err);
        else if (text_equal(flag, "cum") || text_equal(flag, "flat"))
            ok = set_named(session, settings, request->command->compares ? "measure" : "sort", flag, err);
        else if (!word.sign && !word.quoted && is_number(word.text))
            ok = request->counted = set_named(session, settings, "nodecount", word.text, err);
        else
            text_join(word.sign ? &ignore : &focus, "|", word.text);
        spot_typo(request, flag);
    }
    ok =
        ok &&
        (!focus.count || set_named(session, settings, tags ? "tagfocus" : "focus", text_of(&focus), err)) &&
        (!ignore.count || set_named(session, settings, tags ? "tagignore" : "ignore", text_of(&ignore), err));
    array_free(&focus);
    array_free(&ignore);
    return ok;
}

/* Also takes the forms that `options` prints: "" for nothing, and a remark after //: */
static const char *clean_value(char *value)
{
    char *remark = strstr(value, "//:");

    if (remark)
        *remark = '\0';
    value = text_trim(value);

    size_t length = strlen(value);

    if (length < 2 || (*value != '"' && *value != '\'') || value[length - 1] != *value)
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

/* A command that begins a comparison may end in the type to compare. */
static bool read_text(struct session *session, char *rest, struct request *request, struct error *err)
{
    char *last = strrchr(rest, ' ') ? strrchr(rest, ' ') + 1 : rest;

    if (request->command->view == VIEW_WHY && text_starts_with(last, TYPE_WORD)) {
        if (!choose_type(session, &request->settings, last + strlen(TYPE_WORD), err))
            return false;
        *last = '\0';
    }
    request->argument = pool_keep(&session->pool, text_trim(rest));
    return true;
}

static bool read_arguments(struct session *session, char *rest, struct request *request, struct error *err)
{
    const struct command *command = request->command;
    struct word word;

    switch (command->arguments) {
    case ARGS_NONE:
        return !*rest || error_set(err, "%s takes no arguments", command->name);
    case ARGS_PATHS:
    case ARGS_SOURCE:
        request->argument = pool_keep(&session->pool, clean_value(rest));
        return true;
    case ARGS_TEXT:
        return read_text(session, rest, request, err);
    case ARGS_SUBJECT:
    case ARGS_FUNCTION:
        if (command->arguments == ARGS_SUBJECT && (strchr("->", *rest) || text_starts_with(rest, TYPE_WORD)))
            return read_filters(session, rest, request, err);
        if (!*rest || *rest == '>')
            return error_set(err, "%s needs a function, as in: %s main.main", command->name, command->name);
        if (!next_word(&rest, &word, err))
            return false;
        array_push(&session->pool, xformat("%s%s", word.sign ? "-" : "", word.text));
        request->argument = array_last(&session->pool);
        return read_filters(session, rest, request, err);
    default:
        return read_filters(session, rest, request, err);
    }
}

static bool choose(struct session *session, struct settings *next, const char *choice, const char *value,
                   struct error *err)
{
    bool chosen = true;

    return (!value || !*value || option_parse_bool(value, &chosen, err) || error_wrap(err, "%s", choice)) &&
           option_set(option_of_choice(choice), next, chosen ? choice : "", false, &session->pool, err);
}

/* "alloc_space" selects that type, and "mean_delay" and "total_delay" also say whether to take the mean. */
static bool select_type(struct session *session, struct settings *next, const char *word)
{
    bool mean = text_starts_with(word, "mean_"), total = text_starts_with(word, "total_");

    for (uint32_t type = 0; type < session->profile->types.count; type++) {
        const char *name = profile_type_name(session->profile, type);
        bool plain = text_equal(word, name);

        if (plain || ((mean || total) && text_equal(strchr(word, '_') + 1, name))) {
            next->query.sample_index = pool_keep(&session->pool, name);
            next->query.mean = plain ? next->query.mean : mean;
            return true;
        }
    }
    return false;
}

/* `value` is NULL for a bare name. */
static bool run_setting(struct session *session, const char *name, const char *value, bool add,
                        struct error *err)
{
    const struct option *option = option_find(name);
    struct settings next = session->settings;
    bool ok;

    if (option && !value && option->kind != OPTION_BOOL) /* "time" is a sample type too */
        ok = select_type(session, &next, name) || error_set(err, "%s needs a value: %s=...", name, name);
    else if (option)
        ok = option_set(option, &next, value ? value : "", add, &session->pool, err);
    else if (option_of_choice(name))
        ok = choose(session, &next, name, value, err);
    else
        ok = (!value && select_type(session, &next, name)) ||
             help_unknown(value ? "option" : "command", "", name, err);
    return ok && session_apply(session, &next, err);
}

/* "top10" is "top 10". */
static const struct command *find_with_count(char *name, const char **count)
{
    size_t length = strlen(name);

    while (length && isdigit((unsigned char)name[length - 1]))
        length--;

    char *bare = xstrndup(name, length);
    const struct command *command = command_find(bare);

    free(bare);
    *count = name + length;
    return command && (!**count || command->report) ? command : NULL;
}

static bool run_trimmed(struct session *session, char *line, const struct console *console,
                        struct request *request, struct error *err)
{
    size_t length = strcspn(line, SPACES "=+>");
    char *rest = line + length + strspn(line + length, SPACES);
    char *name = xstrndup(line, length);
    const char *count;
    bool add = text_starts_with(rest, "+="), ok;

    request->option = option_find(name) ? option_find(name) : option_of_choice(name);

    if ((add || *rest == '=') && command_find(name) && command_find(name)->arguments == ARGS_SOURCE) {
        request->command = command_find(name);
        request->adds = add;
        ok = read_arguments(session, rest + add + 1, request, err) &&
             command_run(session, request, console, err);
    } else if (add || *rest == '=') {
        ok = run_setting(session, name, clean_value(rest + add + 1), add, err);
    } else if ((request->command = find_with_count(name, &count))) {
        request->counted = *count;
        ok = (!*count || set_named(session, &request->settings, "nodecount", count, err)) &&
             read_arguments(session, rest, request, err);
        if (request->settings.trimming.node_count < 0 && request->command->prompt_rows &&
            !(request->command->compares && request->settings.format != FORMAT_TEXT))
            request->settings.trimming.node_count = request->command->prompt_rows;
        ok = ok && command_run(session, request, console, err);
    } else if (*rest && option_find(name)) {
        ok = error_set(err, "an option is set with =, as in: %s=%s", name, rest);
    } else {
        ok = run_setting(session, *rest && (!length || option_of_choice(name)) ? line : name, NULL, false,
                         err);
    }
    free(name);
    return ok;
}

bool line_run(struct session *session, const char *line, const struct console *console,
              struct request *request, struct error *err)
{
    char *copy = xstrdup(line);
    char *text = text_trim(text_line_content(copy));

    if (*text == ':' && text[1])
        text = text_trim(text + 1);
    *request = (struct request){.settings = session->settings, .argument = ""};

    bool ok = !*text || *text == '#' || run_trimmed(session, text, console, request, err);

    for (size_t i = 0; session->has_untold_notes && i < session->notes.count; i++)
        console_notef(console, "%s", session->notes.items[i]);
    session->has_untold_notes = false;
    free(copy);
    return ok;
}
