#include "ui/terminal/terminal.h"

#include <curses.h>
#include <langinfo.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <term.h>
#include <unistd.h>

#include "base/foreground.h"
#include "base/process.h"
#include "base/signals.h"

/* How long an Esc waits for the rest of a sequence. */
#define ESCAPE_DELAY_MS 25
#define COPY_SECONDS 2

static const char *const fallback_entry[] = {
#include "fallback_terminfo.h"
};

static struct {
    SCREEN *screen;
    int input;
    struct termios modes;
    int theme; /* that the colour pairs were made for */
    attr_t attributes[ROLE_COUNT];
    bool cursor_shown;
} terminal;

/* A newterm that fails leaks, so it is not the way to ask. */
static bool terminal_is_known(void)
{
    int status;

    if (setupterm(NULL, STDOUT_FILENO, &status) != OK)
        return false;
    del_curterm(cur_term);
    return true;
}

static SCREEN *open_with_fallback_entry(FILE *keys)
{
    const char *previous = getenv("TERMINFO");
    char *saved = previous ? xstrdup(previous) : NULL;
    text_buffer entry = {0};

    for (size_t i = 0; i < COUNT_OF(fallback_entry); i++)
        text_add(&entry, fallback_entry[i]);
    setenv("TERMINFO", text_of(&entry), 1);

    SCREEN *screen = newterm("xterm-256color", stdout, keys);

    if (saved)
        setenv("TERMINFO", saved, 1);
    else
        unsetenv("TERMINFO");
    free(saved);
    array_free(&entry);
    return screen;
}

/* Curses cannot be called from a signal handler, so what it would send is put together beforehand. */
static void guard(void)
{
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    text_buffer reset = {0};

    if (has_mouse())
        text_add(&reset, "\033[?1006;1000l");
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        const char *text = tigetstr(capabilities[i]);

        if (text)
            text_append(&reset, text, strcspn(text, "$")); /* less any padding */
    }
    signals_guard_terminal(STDOUT_FILENO, &terminal.modes, text_of(&reset));
    array_free(&reset);
}

/* macOS would act on Ctrl-Y, Ctrl-O, Ctrl-V and Ctrl-T itself, even with no lines to edit. */
static void take_all_keys(void)
{
    struct termios modes;

    if (tcgetattr(terminal.input, &modes) != 0)
        return;
    modes.c_lflag &= ~(tcflag_t)IEXTEN;
    tcsetattr(terminal.input, TCSANOW, &modes);
    def_prog_mode();
}

static void leave(void);
static void come_back(void);

bool terminal_open(FILE *keys, struct error *err)
{
    const char *no_colour = getenv("NO_COLOR");
    struct sigaction on_term;

    terminal.input = fileno(keys);
    terminal.theme = -1;
    terminal.cursor_shown = true;
    tcgetattr(terminal.input, &terminal.modes);
    signals_catch(SIGINT);
    signals_catch(SIGWINCH);
    signals_catch(SIGTSTP);
    /* Or curses would take it, and exit without cleaning up. */
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = SIG_IGN}, &on_term);
    terminal.screen = terminal_is_known() ? newterm(NULL, stdout, keys) : open_with_fallback_entry(keys);
    sigaction(SIGTERM, &on_term, NULL);
    if (!terminal.screen)
        return error_set(err, "cannot draw on this terminal; try -repl");
    if (!(no_colour && *no_colour) && has_colors() && start_color() == OK)
        use_default_colors();
    cbreak();
    noecho();
    nonl();
    take_all_keys();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    idlok(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MS);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    guard();
    foreground_set_screen(leave, come_back);
    return true;
}

void terminal_close(void)
{
    foreground_set_screen(NULL, NULL);
    endwin();
    signals_release_terminal();
    delscreen(terminal.screen);
}

static void follow_size(void)
{
    struct winsize size;

    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    terminal_forget();
}

void terminal_forget(void)
{
    clearok(curscr, TRUE);
}

void terminal_prepare(struct canvas *canvas)
{
    canvas->ascii = !text_equal(nl_langinfo(CODESET), "UTF-8");
    canvas->colours = COLORS;
    canvas_resize(canvas, COLS, LINES);
}

static void use_theme(enum theme theme)
{
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        struct style style = theme_style(theme, COLORS, role);
        unsigned has = style.attributes;

        terminal.attributes[role] = (has & STYLE_BOLD ? A_BOLD : 0) | (has & STYLE_DIM ? A_DIM : 0) |
                                    (has & STYLE_REVERSE ? A_REVERSE : 0) |
                                    (has & STYLE_UNDERLINE ? A_UNDERLINE : 0);
        if ((style.foreground >= 0 || style.background >= 0) &&
            init_pair((short)role, style.foreground, style.background) == OK)
            terminal.attributes[role] |= COLOR_PAIR(role);
    }
    terminal.theme = (int)theme;
}

void terminal_show(const struct canvas *canvas, enum theme theme)
{
    bool cursor = canvas->cursor_x >= 0;

    if (terminal.theme != (int)theme)
        use_theme(theme);
    erase();
    for (int y = 0; y < canvas->height; y++) {
        for (int x = 0; x < canvas->width; x++) {
            const struct cell *cell = &canvas->cells[y * canvas->width + x];
            attr_t attributes = terminal.attributes[cell->role];
            cchar_t character;

            if (cell->text[0] && setcchar(&character, cell->text, attributes & ~A_COLOR,
                                          (short)PAIR_NUMBER(attributes), NULL) == OK)
                mvadd_wch(y, x, &character);
        }
    }
    if (cursor != terminal.cursor_shown)
        curs_set(cursor);
    terminal.cursor_shown = cursor;
    leaveok(stdscr, !cursor);
    if (cursor)
        move(canvas->cursor_y, canvas->cursor_x);
    refresh();
}

static int mouse_key(struct key *key)
{
    MEVENT event;

    if (getmouse(&event) != OK)
        return KEY_CODE_SEQUENCE;
    key->x = event.x;
    key->y = event.y;
    if (event.bstate & BUTTON1_PRESSED)
        return KEY_CODE_CLICK;
    return event.bstate & BUTTON4_PRESSED   ? KEY_CODE_WHEEL_UP
           : event.bstate & BUTTON5_PRESSED ? KEY_CODE_WHEEL_DOWN
                                            : KEY_CODE_SEQUENCE;
}

/* A sequence that the terminal's entry lacks must not be taken for the keys that it is spelled with. */
static int escape_key(struct key *key)
{
    static const int arrows[] = {KEY_CODE_UP, KEY_CODE_DOWN, KEY_CODE_RIGHT, KEY_CODE_LEFT, 0, KEY_CODE_END,
                                 0,           KEY_CODE_HOME};
    int next = getch();
    size_t length = 0;

    if (next != '[' && next != 'O') {
        key->more_follows = next != ERR && ungetch(next) == OK;
        return KEY_CODE_ESCAPE;
    }
    key->sequence[length++] = '\033';
    do {
        if (length < sizeof key->sequence - 1)
            key->sequence[length++] = (char)next;
        next = getch();
    } while (next >= ' ' && next < '@');
    if (next >= '@' && next <= '~' && length < sizeof key->sequence - 1)
        key->sequence[length] = (char)next;
    return length == 2 && next >= 'A' && next <= 'H' && arrows[next - 'A'] ? arrows[next - 'A']
                                                                           : KEY_CODE_SEQUENCE;
}

static int translate(int code, struct key *key)
{
    static const int pairs[][2] = {
        {KEY_UP, KEY_CODE_UP},         {KEY_DOWN, KEY_CODE_DOWN},           {KEY_LEFT, KEY_CODE_LEFT},
        {KEY_RIGHT, KEY_CODE_RIGHT},   {KEY_HOME, KEY_CODE_HOME},           {KEY_END, KEY_CODE_END},
        {KEY_PPAGE, KEY_CODE_PAGE_UP}, {KEY_NPAGE, KEY_CODE_PAGE_DOWN},     {KEY_DC, KEY_CODE_DELETE},
        {KEY_BTAB, KEY_CODE_BACK_TAB}, {KEY_ENTER, KEY_CODE_ENTER},         {'\n', KEY_CODE_ENTER},
        {'\b', KEY_CODE_BACKSPACE},    {KEY_BACKSPACE, KEY_CODE_BACKSPACE},
    };

    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] == code)
            return pairs[i][1];
    if (code == KEY_MOUSE)
        return mouse_key(key);
    if (code >= KEY_F(1) && code <= KEY_F(12))
        return KEY_CODE_F1 + code - KEY_F(1);
    if (code < KEY_MIN)
        return code == KEY_CODE_ESCAPE ? escape_key(key) : code;

    char *sequence = keybound(code, 0);

    snprintf(key->sequence, sizeof key->sequence, "%s", sequence ? sequence : "");
    free(sequence);
    return KEY_CODE_SEQUENCE;
}

static void leave(void)
{
    endwin();
    signals_release_terminal();
}

static void come_back(void)
{
    guard();
    reset_prog_mode();
    follow_size();
}

static void suspend(void)
{
    leave();
    signal(SIGTSTP, SIG_DFL); /* NOLINT(cert-err33-c) */
    raise(SIGTSTP);
    signals_catch(SIGTSTP);
    come_back();
}

/* Signals are held back until the wait begins, or one could slip in before it and go unnoticed. */
static bool wait_for_input(int milliseconds)
{
    struct pollfd input = {.fd = terminal.input, .events = POLLIN};
    struct timespec limit = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    sigset_t all, previous;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    if (!signals_pending(SIGINT) && !signals_pending(SIGWINCH) && !signals_pending(SIGTSTP))
        ppoll(&input, 1, milliseconds < 0 ? NULL : &limit, &previous);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return !(input.revents & (POLLHUP | POLLERR | POLLNVAL));
}

/* The terminal drops its queue at Ctrl-C, so what waits there was typed after it. */
static int next_code(void)
{
    return signals_pending(SIGINT) ? ERR : getch();
}

enum terminal_event terminal_read(struct key *key, int milliseconds)
{
    int code = next_code();

    *key = (struct key){0};
    if (code == ERR && !wait_for_input(milliseconds))
        return TERMINAL_GONE;
    if (code == ERR)
        code = next_code();
    if (code != ERR && code != KEY_RESIZE) {
        key->code = translate(code, key);
        return TERMINAL_KEY;
    }
    if (signals_take(SIGINT)) {
        key->code = CONTROL('c');
        return TERMINAL_KEY;
    }
    if (signals_take(SIGTSTP))
        suspend();
    else if (signals_take(SIGWINCH) || code == KEY_RESIZE)
        follow_size();
    else
        return TERMINAL_NOTHING;
    return TERMINAL_REDRAW;
}

bool terminal_run(char *const *arguments, struct error *err)
{
    leave();
    signal(SIGTSTP, SIG_DFL); /* NOLINT(cert-err33-c): we stop when the program does */

    bool ok = process_run_on_terminal((const char *const *)arguments, terminal.input, err);

    signals_take(SIGINT);
    signals_catch(SIGTSTP);
    come_back();
    return ok;
}

static void copy_with(const char *program, const char *text)
{
    FILE *file = tmpfile();
    struct process *process;
    struct error ignored;
    text_buffer unwanted = {0};

    if (!file)
        return;
    /* The locale tells it how the text is encoded. */
    if (fputs(text, file) >= 0 && fseek(file, 0, SEEK_SET) == 0 &&
        process_start_with(
            (const char *[]){program, NULL},
            &(struct process_options){.input = &(int){fileno(file)},
                                      .timeout = COPY_SECONDS,
                                      .environment = (const char *[]){"LC_ALL=" SYSTEM_UTF8_LOCALE, NULL}},
            &process, &ignored)) {
        process_read_all(process, &unwanted, NULL, &ignored);
        process_free(process);
    }
    array_free(&unwanted);
    fclose(file);
}

void terminal_copy(const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *program = SYSTEM_CLIPBOARD;
    size_t length = strlen(text);

    if (program && system_has_desktop())
        copy_with(program, text);
    fputs("\033]52;c;", stdout);
    for (size_t at = 0; at < length; at += 3) {
        uint32_t group = 0;

        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < length ? (unsigned char)text[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            putchar(at + i <= length ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    fputs("\a", stdout);
    fflush(stdout);
}
