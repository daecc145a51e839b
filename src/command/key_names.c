#include "command/key_names.h"

#include <strings.h>

#include "base/text.h"

static const struct {
    int code;
    const char *name, *bytes;
} named[] = {
    {' ', "Space", " "},
    {KEY_CODE_TAB, "Tab", "\t"},
    {KEY_CODE_ENTER, "Enter", "\r"},
    {KEY_CODE_ESCAPE, "Escape", "\033"},
    {KEY_CODE_BACKSPACE, "Backspace", "\177"},
    {KEY_CODE_UP, "Up", "\033[A"},
    {KEY_CODE_DOWN, "Down", "\033[B"},
    {KEY_CODE_RIGHT, "Right", "\033[C"},
    {KEY_CODE_LEFT, "Left", "\033[D"},
    {KEY_CODE_HOME, "Home", "\033[H"},
    {KEY_CODE_END, "End", "\033[F"},
    {KEY_CODE_DELETE, "Delete", "\033[3~"},
    {KEY_CODE_PAGE_UP, "PageUp", ""},
    {KEY_CODE_PAGE_DOWN, "PageDown", ""},
    {KEY_CODE_BACK_TAB, "BackTab", ""},
    {KEY_CODE_WHEEL_UP, "WheelUp", ""},
    {KEY_CODE_WHEEL_DOWN, "WheelDown", ""},
};

int key_parse(const char *name)
{
    char *end;

    if (name[0] > ' ' && name[0] <= '~' && !name[1])
        return name[0];
    if (strlen(name) == 3 && text_starts_with(name, "C-") && name[2] >= 'a' && name[2] <= 'z')
        return CONTROL(name[2]);
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (strcasecmp(name, named[i].name) == 0)
            return named[i].code;

    long number = *name == 'F' ? strtol(name + 1, &end, 10) : 0;

    return number >= 1 && number <= 12 && !*end ? KEY_CODE_F1 + (int)number - 1 : -1;
}

const char *key_named_bytes(int code)
{
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i].code == code)
            return named[i].bytes;
    return NULL;
}
