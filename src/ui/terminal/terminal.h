/* The terminal, through curses. Curses has one screen, so there is one terminal. */
#ifndef UI_TERMINAL_TERMINAL_H
#define UI_TERMINAL_TERMINAL_H

#include "base/error.h"
#include "command/keys.h"
#include "ui/terminal/theme.h"

/* Reads from `keys`, and draws on standard output. */
bool terminal_open(FILE *keys, struct error *err);
void terminal_close(void);

/* Gives the canvas the terminal's size, and blanks it. */
void terminal_prepare(struct canvas *canvas);
/* Sends what differs from the last canvas. */
void terminal_show(const struct canvas *canvas, enum theme theme);
/* The next terminal_show sends everything. */
void terminal_forget(void);

enum terminal_event { TERMINAL_NOTHING, TERMINAL_KEY, TERMINAL_REDRAW, TERMINAL_GONE };

/* Waits that many milliseconds at most; for ever if negative. Ctrl-C comes as a key. */
enum terminal_event terminal_read(struct key *key, int milliseconds);

/* Lends the terminal to a program, and waits for it. */
bool terminal_run(char *const *arguments, struct error *err);
/* Asks the terminal to put the text on the clipboard. */
void terminal_copy(const char *text);

#endif
