#include "ui/terminal/editor.h"

#include <errno.h>
#include <readline/history.h>
#include <readline/readline.h>

#include "base/signals.h"
#include "command/complete.h"
#include "ui/terminal/user_files.h"

#define HISTORY_LINES 2000

/* Readline's callbacks take no context. */
static struct {
    struct session *session;
    const char *input, *input_end;
    char *finished;
    FILE *nowhere;
    char *history_path;
} editor;

static void load_history(void)
{
    editor.history_path = user_history_path();
    if (editor.history_path && read_history(editor.history_path) == 0 && history_length > 2 * HISTORY_LINES)
        history_truncate_file(editor.history_path, HISTORY_LINES);
    using_history();
}

/* Each line is saved at once, so that neither a dropped connection nor a second window loses any. */
void editor_remember(const char *typed)
{
    char *line = fetch_redact(typed);
    HIST_ENTRY *last = history_get(history_base + history_length - 1);

    if (line[strspn(line, " \t")] && !(last && text_equal(last->line, line))) {
        add_history(line);
        if (editor.history_path && append_history(1, editor.history_path) == ENOENT)
            write_history(editor.history_path);
    }
    free(line);
    using_history();
}

static char **complete(const char *word, int start, int end)
{
    char *line = xstrndup(rl_line_buffer, (size_t)end);
    struct completion completion = complete_line(editor.session, line);
    size_t count = completion.candidates.count, shared = completion_shared(&completion);
    char **matches = count ? xcalloc(count + 2, sizeof *matches) : NULL;

    /* No character breaks words for readline, so the first match replaces the whole line. */
    if (count == 1 || (count && shared > strlen(line + completion.start)))
        matches[0] =
            xformat("%.*s%.*s", (int)completion.start, line, (int)shared, completion.candidates.items[0]);
    else if (count)
        matches[0] = xstrdup(line);
    for (size_t i = 0; count > 1 && i < count; i++)
        matches[i + 1] = xstrdup(completion.candidates.items[i]);
    rl_attempted_completion_over = 1;
    rl_completion_suppress_append = 1;
    string_list_free(&completion.candidates);
    free(line);
    return matches;
}

static int drop_line_on_interrupt(void)
{
    if (signals_take(SIGINT)) {
        rl_replace_line("", 1);
        rl_crlf();
        rl_on_new_line();
        rl_redisplay();
    }
    return 0;
}

void editor_open_plain(FILE *terminal, struct session *session)
{
    editor.session = session;
    rl_readline_name = PACKAGE_NAME;
    rl_instream = terminal;
    rl_outstream = stderr; /* standard output may be a file of reports */
    rl_attempted_completion_function = complete;
    rl_completer_word_break_characters = "";
    rl_sort_completion_matches = 0;
    rl_signal_event_hook = drop_line_on_interrupt;
    load_history();
}

char *editor_read_line(void)
{
    char *line = readline(PROMPT);

    signals_take(SIGINT);
    if (line)
        editor_remember(line);
    else
        fputc('\n', stderr);
    return line;
}

static int next_byte(FILE *unused)
{
    return editor.input < editor.input_end ? (unsigned char)*editor.input++
                                           : '\a'; /* ^G abandons what waits for more */
}

static int has_byte(void)
{
    return editor.input < editor.input_end;
}

static void do_nothing(void)
{
}

static void take_line(char *line)
{
    free(editor.finished);
    editor.finished = line;
    if (line)
        editor_remember(line);
}

void editor_open_fed(void)
{
    editor.nowhere = fopen("/dev/null", "r+e");
    rl_readline_name = PACKAGE_NAME;
    rl_instream = rl_outstream = editor.nowhere;
    rl_catch_signals = rl_catch_sigwinch = rl_change_environment = 0;
    rl_prep_term_function = NULL;
    rl_deprep_term_function = NULL;
    rl_getc_function = next_byte;
    rl_input_available_hook = has_byte;
    rl_redisplay_function = do_nothing;
    rl_inhibit_completion = 1;
    rl_callback_handler_install(PROMPT, take_line);
    /* Its list of completions would go nowhere, and might wait for a key. */
    rl_unbind_function_in_map(rl_possible_completions, emacs_meta_keymap);
    rl_variable_bind("input-meta", "on");
    rl_variable_bind("convert-meta", "off");
    load_history();
}

char *editor_feed(const char *bytes, size_t length)
{
    editor.input = bytes;
    editor.input_end = bytes + length;
    while (has_byte())
        rl_callback_read_char();

    char *line = editor.finished;

    editor.finished = NULL;
    return line;
}

const char *editor_prompt(void)
{
    return editor_is_busy() && rl_display_prompt ? rl_display_prompt : PROMPT;
}

const char *editor_text(void)
{
    return rl_line_buffer;
}

size_t editor_cursor(void)
{
    return (size_t)CLAMP(rl_point, 0, rl_end);
}

bool editor_is_busy(void)
{
    return RL_ISSTATE(RL_STATE_ISEARCH | RL_STATE_NSEARCH | RL_STATE_NUMERICARG | RL_STATE_MULTIKEY) != 0;
}

void editor_replace(size_t start, const char *text)
{
    rl_delete_text((int)start, rl_point);
    rl_point = (int)start;
    rl_insert_text(text);
}

void editor_clear(void)
{
    if (editor_is_busy())
        free(editor_feed("\a", 1));
    rl_replace_line("", 1);
    rl_point = 0;
    using_history();
}

void editor_close(void)
{
    if (editor.nowhere) {
        editor_clear();
        rl_callback_handler_remove();
        fclose(editor.nowhere);
    }
    rl_clear_history();
    free(editor.history_path);
    editor.history_path = NULL;
    /* It leaves the freed entries in the list, where the next editor's Ctrl-R would find them. */
    if (history_list())
        history_list()[0] = NULL;
    editor.nowhere = NULL;
}
