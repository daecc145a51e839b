/* What each role looks like. The background stays the user's own, except in blocks. */
#ifndef UI_TERMINAL_THEME_H
#define UI_TERMINAL_THEME_H

#include "command/options.h"
#include "ui/terminal/canvas.h"

enum { STYLE_BOLD = 1, STYLE_DIM = 2, STYLE_REVERSE = 4, STYLE_UNDERLINE = 8 };

struct style {
    short foreground, background; /* -1 for the terminal's own */
    unsigned attributes;
};

/* `colours` is how many the terminal has. */
struct style theme_style(enum theme theme, int colours, enum role role);

#endif
