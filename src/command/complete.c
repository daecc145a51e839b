#include "command/complete.h"

#include <glob.h>

#include "command/line.h"

#define MAX_CANDIDATES 500

struct completer {
    struct session *session;
    const char *typed;
    struct interner offered;
    string_list candidates;
};

static void offer_any(struct completer *completer, const char *text)
{
    /* What is offered gets typed, so it must not act as keys. */
    char *safe = text_escaped(text);

    if (*text && !strchr(text, '\t') && completer->candidates.count < MAX_CANDIDATES &&
        intern_string(&completer->offered, safe) == completer->candidates.count)
        array_push(&completer->candidates, safe);
    else
        free(safe);
}

static void offer(struct completer *completer, const char *first, const char *second)
{
    char *text = xformat("%s%s", first, second);

    if (text_starts_with(text, completer->typed))
        offer_any(completer, text);
    free(text);
}

static void offer_types(struct completer *completer)
{
    for (uint32_t type = 0; type < completer->session->profile->types.count; type++)
        offer(completer, profile_type_name(completer->session->profile, type), "");
}

static void offer_names(struct completer *completer, bool for_help)
{
    array_each (command, &commands)
        if (*command->name != ':')
            offer(completer, command->name,
                  for_help || command->arguments == ARGS_NONE ? ""
                  : command->arguments == ARGS_SOURCE         ? "="
                                                              : " ");
    array_each (option, &options) {
        offer(completer, option->name, for_help || option->kind == OPTION_BOOL ? "" : "=");
        for (const char *const *choice = option->choices; option->bare_choices && *choice; choice++)
            offer(completer, *choice, "");
    }
    if (!for_help)
        offer_types(completer);
}

static void offer_files(struct completer *completer)
{
    char *pattern = xformat("%s*", completer->typed);
    glob_t found = {0};

    if (glob(pattern, GLOB_MARK | GLOB_TILDE, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            offer_any(completer, found.gl_pathv[i]);
    globfree(&found);
    free(pattern);
    /* Only from the bundle on offer: listing another could take seconds. */
    array_each (choice, &completer->session->choices)
        if (choice->kind && choice->sources.count == 1 && strchr(completer->typed, ':'))
            offer(completer, choice->sources.items[0], "");
}

/* The heaviest first. Filters are set aside, since the name may be for replacing one. */
static void offer_functions(struct completer *completer, bool quote)
{
    struct query query = query_default();
    struct result *result;
    struct error ignored;

    query.sample_index = completer->session->settings.query.sample_index;
    if (!cache_get(&completer->session->cache, &query, &result, &ignored))
        return;

    struct ranking ranking = ranking_make(result, &(struct trimming){.sort = SORT_CUM});
    const char *part = completer->typed + (*completer->typed == '"');

    array_each (node, &ranking.nodes) {
        const char *name = result_function(result, *node);
        char *word = !*name || !strcasestr(name, part) ? NULL : quote ? line_quote(name) : xstrdup(name);

        if (word)
            offer_any(completer, word);
        free(word);
    }
    ranking_free(&ranking);
    result_release(result);
}

static void offer_labels(struct completer *completer, bool with_values)
{
    const struct profile *profile = completer->session->profile;

    for (uint32_t index = 0; index < intern_count(&profile->label_sets); index++) {
        struct label_set set = profile_labels(profile, index);

        array_each (label, &set) {
            char *key = xformat("%s%s", profile_string(profile, label->key), with_values ? "=" : "");

            offer(completer, key,
                  with_values && label->text != NONE ? profile_string(profile, label->text) : "");
            free(key);
        }
    }
}

static void offer_values(struct completer *completer, const struct option *option)
{
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        offer(completer, *choice, "");
    if (option->kind == OPTION_BOOL) {
        offer(completer, "true", "");
        offer(completer, "false", "");
    } else if (option->kind == OPTION_SAMPLE_TYPE) {
        offer_types(completer);
    } else if (option->kind == OPTION_PATH) {
        offer_files(completer);
    } else if (option->kind == OPTION_NAME_PATTERN) {
        offer_functions(completer, false);
    } else if (option->kind == OPTION_LABEL_KEYS || option->kind == OPTION_LABEL_PATTERN) {
        offer_labels(completer,
                     text_equal(option->name, "tagfocus") || text_equal(option->name, "tagignore"));
    }
}

static const char *after_last(const char *text, const char *marks)
{
    const char *at = text + strlen(text);

    while (at > text && !strchr(marks, at[-1]))
        at--;
    return at;
}

static void offer_arguments(struct completer *completer, const struct command *command, const char *rest)
{
    const char *word = completer->typed = after_last(rest, " >");
    const char *before = word;

    while (before > rest && before[-1] == ' ')
        before--;
    if (command->arguments == ARGS_SOURCE) {
        completer->typed = rest + strspn(rest, " +=");
        offer_files(completer);
    } else if (command->arguments == ARGS_PATHS || (before > rest && before[-1] == '>')) {
        offer_files(completer);
    } else if (text_equal(command->name, "help")) {
        offer_names(completer, true);
    } else if (command->arguments != ARGS_TEXT && text_starts_with(word, "sample_index=")) {
        completer->typed += strlen("sample_index=");
        offer_types(completer);
    } else if (command->arguments == ARGS_TAG_FILTERS) {
        completer->typed += *word == '-';
        offer_labels(completer, true);
    } else if (command->arguments == ARGS_STATS && text_starts_with(word, "by=")) {
        completer->typed += strlen("by=");
        offer_labels(completer, false);
    } else if (command->arguments == ARGS_FILTERS || command->arguments == ARGS_FUNCTION ||
               command->arguments == ARGS_SUBJECT || command->arguments == ARGS_STATS) {
        if (*word == '-') {
            offer(completer, "-cum", "");
            offer(completer, "-flat", "");
        }
        if (!completer->candidates.count) {
            completer->typed += *word == '-';
            offer_functions(completer, true);
        }
        if (!completer->candidates.count && *word && *word != '-')
            offer(completer, "sample_index=", "");
    }
}

struct completion complete_line(struct session *session, const char *line)
{
    struct completer completer = {.session = session, .typed = line + strspn(line, " :")};
    size_t length = strcspn(completer.typed, " +=");
    const char *rest = completer.typed + length;
    char *name = xstrndup(completer.typed, length);
    const struct option *option = option_find(name);

    if (!*rest) {
        offer_names(&completer, false);
    } else if (option && strchr(rest, '=')) {
        rest = strchr(rest, '=') + 1;
        completer.typed = after_last(rest, option->kind == OPTION_PATH         ? ":"
                                           : option->kind == OPTION_LABEL_KEYS ? ","
                                                                               : "|");
        offer_values(&completer, option);
    } else if (command_find(name)) {
        offer_arguments(&completer, command_find(name), rest);
    }
    free(name);
    intern_free(&completer.offered);
    return (struct completion){(size_t)(completer.typed - line), completer.candidates};
}

size_t completion_shared(const struct completion *completion)
{
    const string_list *all = &completion->candidates;
    size_t shared = all->count ? strlen(all->items[0]) : 0;

    array_each (candidate, all) {
        size_t same = 0;

        while (same < shared && (*candidate)[same] == all->items[0][same])
            same++;
        shared = same;
    }
    while (shared && (all->items[0][shared] & 0xc0) == 0x80) /* never half a character */
        shared--;
    return shared;
}
