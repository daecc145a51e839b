/* The keys that `bind` can name. */
#ifndef COMMAND_KEY_NAMES_H
#define COMMAND_KEY_NAMES_H

/* A key is a byte, or one of these. */
enum key_code {
    KEY_CODE_TAB = '\t',
    KEY_CODE_ENTER = '\r',
    KEY_CODE_ESCAPE = 0x1b,
    KEY_CODE_BACKSPACE = 0x7f,
    KEY_CODE_UP = 0x100,
    KEY_CODE_DOWN,
    KEY_CODE_LEFT,
    KEY_CODE_RIGHT,
    KEY_CODE_HOME,
    KEY_CODE_END,
    KEY_CODE_PAGE_UP,
    KEY_CODE_PAGE_DOWN,
    KEY_CODE_DELETE,
    KEY_CODE_BACK_TAB,
    KEY_CODE_WHEEL_UP,
    KEY_CODE_WHEEL_DOWN,
    KEY_CODE_CLICK,
    KEY_CODE_SEQUENCE, /* any other escape sequence, which only the editor may know */
    KEY_CODE_F1,       /* to F12 */
};

#define CONTROL(letter) ((letter)&0x1f)

/* "x", "Enter", "C-r", "F5"... Negative for an unknown name. */
int key_parse(const char *name);
/* What a terminal sends for a key that has a name of its own; NULL for the others. */
const char *key_named_bytes(int code);

#endif
