/* Line editing and history, through readline. Readline has one state, so there is one editor. */
#ifndef UI_TERMINAL_EDITOR_H
#define UI_TERMINAL_EDITOR_H

#include "command/session.h"

#define PROMPT "(pprof) "

/* A prompt that reads the terminal and paints itself. */
void editor_open_plain(FILE *terminal, struct session *session);
/* A new string, or NULL at the end of input. Ctrl-C gives an empty line. */
char *editor_read_line(void);

/* An editor that is fed keys, and that the caller paints. */
void editor_open_fed(void);
/* Returns a new string if the bytes finished a line, else NULL. */
char *editor_feed(const char *bytes, size_t length);
const char *editor_prompt(void);
const char *editor_text(void);
size_t editor_cursor(void);
/* Whether Ctrl-R or the like is under way, so that every key is readline's. */
bool editor_is_busy(void);
/* Replaces the text from `start` to the cursor. */
void editor_replace(size_t start, const char *text);
void editor_clear(void);

/* Adds to the history, without any credentials. */
void editor_remember(const char *typed);
void editor_close(void);

#endif
