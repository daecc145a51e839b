#include "command/handover/reopen.h"

#include "base/path.h"
#include "base/pattern.h"
#include "profile/series.h"
#include "source/remote/mirror.h"

/* What a terminal would act on can be printed and pasted only as $'\033'. */
static char *quote(const char *word)
{
    char *escaped = text_escaped(word);
    bool is_safe = text_equal(escaped, word) && !strchr(word, '\t');
    text_buffer quoted = {0};

    free(escaped);
    if (is_safe)
        return text_for_shell(word);
    text_add(&quoted, "$'");
    for (const unsigned char *at = (const unsigned char *)word; *at; at++)
        text_addf(&quoted, *at < ' ' || *at > '~' || strchr("'\\!", *at) ? "\\%03o" : "%c", *at);
    text_add(&quoted, "'");
    return text_take(&quoted);
}

/* A word that is NULL is left out. */
static void add_word(text_buffer *line, const char *prefix, const char *word)
{
    if (!word)
        return;

    char *quoted = quote(word);

    text_join(line, " ", prefix);
    text_add(line, quoted);
    free(quoted);
}

static void add_option(text_buffer *line, const struct option *option, char *value)
{
    if (option->kind == OPTION_BOOL && text_equal(value, "true")) {
        add_word(line, "-", option->name);
        return;
    }
    for (const char *sign = "="; value; sign = "+=") {
        char *prefix = xformat("-%s%s", option->name, sign);

        add_word(line, prefix, strsep(&value, TERM_SEPARATOR));
        free(prefix);
    }
}

static bool is_renamed(const struct fetched *source)
{
    return !text_equal(source->name, source->path);
}

/* A saved copy has another name than its input had, so a pattern for inputs must name the copies. */
static char *follow_renaming(const struct session *session, const char *text)
{
    struct pattern *pattern = NULL;
    text_buffer copies = {0};
    bool keeps_text = false;

    if (!*text || text_equal(text, CUT_REST) || !pattern_compile(text, &pattern, &(struct error){0}))
        return xstrdup(text);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        array_each (source, &session->captures[side].sources) {
            keeps_text |= !is_renamed(source);
            if (is_renamed(source) && pattern_matches(pattern, source->name)) {
                char *quoted = pattern_quote(path_base(source->path));

                text_addf(&copies, "%s/%s$", copies.count ? "|" : "", quoted);
                free(quoted);
            }
        }
    }
    if (keeps_text || !copies.count)
        text_join(&copies, "|", text);
    pattern_free(pattern);
    return text_take(&copies);
}

static void add_options(text_buffer *line, const struct session *session, struct settings settings)
{
    char *input = follow_renaming(session, settings.query.input),
         *base_input = follow_renaming(session, settings.query.base_input);

    settings.query.input = input;
    settings.query.base_input = base_input;
    settings.watch = 0;
    array_each (option, &options) {
        char *value = option_get(option, &settings);

        if (option_was_changed(option, &settings))
            add_option(line, option, value);
        free(value);
    }
    free(base_input);
    free(input);
}

static void add_place(text_buffer *line, const struct session *session, const struct bookmark *place)
{
    char *view = place->view ? bookmark_view_name(place) : NULL;
    const char *select = place->select;

    array_each (source, &session->captures[SIDE_NEW].sources)
        if (place->view == VIEW_INPUTS && place->select && text_equal(place->select, source->name))
            select = source->path;
    add_word(line, "-view=", view);
    add_word(line, "-within=", place->within);
    add_word(line, "-select=", select);
    add_word(line, "-at=", place->at);
    free(view);
}

/* Nothing is fetched again, so no flag for fetching is needed, and none of their secrets. */
static void add_reading_flags(text_buffer *line, const struct sources *sources)
{
    if (sources->fetch.max_input)
        text_addf(line, " -max_input=%zu", sources->fetch.max_input);
    add_word(line, "-log_name=", sources->log.name);
    add_word(line, "-log_duration=", sources->log.duration);
    add_word(line, "-log_status=", sources->log.status);
    add_word(line, "-log_labels=", sources->log.labels);
    add_word(line, "-", sources->log.wants_dump ? "log_dump" : NULL);
    add_word(line, "-add_comment=", sources->comment);
    add_word(line, "-symbolize=", sources->symbolize);
    add_word(line, "-buildid=", sources->build_id);
}

/* A watch shows its last capture where a series of files would show all. */
static bool wants_only_latest(const struct session *session, const struct query *query, enum view_id view)
{
    return watch_has_series(session) && view != VIEW_TIMELINE && view != VIEW_FINDINGS && !*query->time &&
           session_shows_last(session, query) &&
           (result_has_base(session->profile, query) ||
            !series_has_readings(session->profile, profile_find_type(session->profile, query->sample_index)));
}

static string_list list_files(const struct session *session, enum side side, bool only_latest)
{
    const struct capture *capture = &session->captures[side];
    string_list files = {0};

    if (!capture->sources.count)
        return string_list_copy(&session->sources.sides[side]);
    if (capture->folder && !only_latest)
        array_push(&files, xstrdup(capture->folder));
    else
        for (size_t i = capture->latest; i < capture->sources.count; i++)
            array_push(&files, xstrdup(capture->sources.items[i].path));
    return files;
}

static bool has_remote_file(const struct ssh *ssh, const string_list *files)
{
    array_each (file, files)
        if (ssh && mirror_path_in(ssh, *file))
            return true;
    return false;
}

static void mark_local_files(const struct ssh *ssh, string_list *files)
{
    array_each (file, files) {
        if (!mirror_path_in(ssh, *file)) {
            char *marked = xformat(LOCAL_PREFIX "%s", *file);

            free(*file);
            *file = marked;
        }
    }
}

char *reopen_spell(const struct session *session, const struct settings *settings,
                   const struct bookmark *place)
{
    string_list base = list_files(session, SIDE_BASE, false),
                new =
                    list_files(session, SIDE_NEW, wants_only_latest(session, &settings->query, place->view));
    const struct ssh *ssh = session->sources.fetch.ssh;
    struct settings wanted = session_settings_for_copies(session, *settings);
    text_buffer line = {0};

    if (place->view == VIEW_TIMELINE && session_is_watching(session) &&
        base.count) { /* only a watch has both */
        string_list_free(&base);
        wanted.query.swapped = wanted.query.normalize = false;
    }
    if (place->view) /* a gate would print a report in its place */
        wanted.fail_above = -1;
    text_add(&line, PACKAGE_NAME);
    add_options(&line, session, wanted);
    add_place(&line, session, place);
    add_reading_flags(&line, &session->sources);
    if (has_remote_file(ssh, &base) ||
        has_remote_file(ssh, &new)) { /* a file stays where it is, there as here */
        add_word(&line, "-ssh=", ssh_host(ssh));
        mark_local_files(ssh, &base);
        mark_local_files(ssh, &new);
    }
    array_each (name, &base)
        add_word(&line, session->sources.subtract ? "-base=" : "-diff_base=", *name);
    add_word(&line, "", session->sources.binary);
    array_each (name, &new)
        add_word(&line, **name == '-' && (*name)[1] ? "./" : "", *name);
    string_list_free(&base);
    string_list_free(&new);
    return text_take(&line);
}
