#include "command/keys.h"

#include <strings.h>

static const struct binding rows[] = {
    {"Up k", ACTION_UP, "Move up", .group = "Moving"},
    {"Down j", ACTION_DOWN, .help = "Move down"},
    {"Left h", ACTION_LEFT, .help = "Fold; in Flame, the previous frame; elsewhere, scroll left"},
    {"Right l", ACTION_RIGHT, .help = "Unfold; in Flame, the next frame; elsewhere, scroll right"},
    {"Home g", ACTION_FIRST, .help = "Go to the start"},
    {"End G", ACTION_LAST, .help = "Go to the end"},
    {"PageUp C-b", ACTION_PAGE_UP, .help = "Go up a page"},
    {"PageDown C-f", ACTION_PAGE_DOWN, .help = "Go down a page"},
    {"WheelUp", ACTION_SCROLL_UP, .help = "Scroll up"},
    {"WheelDown", ACTION_SCROLL_DOWN, .help = "Scroll down"},
    {"Enter", ACTION_ENTER, .help = "Go in: to the calls, or the slowest events; unfold; zoom"},
    {"Backspace", ACTION_BACK, .help = "Go back"},
    {"Tab", ACTION_NEXT_HOT, .help = "In Source, the next hottest line"},
    {"[", ACTION_PREVIOUS_MATCH, .help = "The previous burst, or function that peek or list matched"},
    {"]", ACTION_NEXT_MATCH, .help = "The next one"},
    {"*", ACTION_UNFOLD_ALL, .help = "Unfold all below the selection"},
    {"H", ACTION_HOT_PATH, .help = "Follow the hottest path"},
    {"/", ACTION_SEARCH, .help = "Search as you type"},
    {"n", ACTION_SEARCH_NEXT, .help = "The next match"},
    {"N", ACTION_SEARCH_PREVIOUS, .help = "The previous match"},
    {"0", ACTION_COMMAND, "Findings: what deserves attention, and what to change", "findings",
     "Finding the cause"},
    {"L", ACTION_COMMAND, "Locks: who waits for a mutex, and who holds it", .argument = "locks"},
    {"Y", ACTION_COPY_TICKET, .help = "Copy a report on the finding or function, as Markdown for a ticket"},
    {"f", ACTION_FOCUS, "Focus: keep only the samples that pass through the selection", .group = "Filtering"},
    {"i", ACTION_IGNORE, .help = "Ignore those samples"},
    {"x", ACTION_HIDE, .help = "Hide the selection, charging it to its callers"},
    {"r", ACTION_ROOT, .help = "Make the selection the root"},
    {"m", ACTION_CYCLE, "My code only: charge libraries to their nearest own caller", .argument = "mine"},
    {"u", ACTION_COMMAND, "Undo", .argument = "undo"},
    {"U", ACTION_COMMAND, "Redo", .argument = "redo"},
    {"R", ACTION_COMMAND, "Reset to the options at the start", .argument = "reset"},
    {"s", ACTION_SORT, "Sort by the next column", .group = "Showing"},
    {"t", ACTION_SAMPLE_TYPE, .help = "The next sample type"},
    {"a", ACTION_GRANULARITY,
     .help = "Rows are functions, lines, files or packages; in Stats and Timeline, labels"},
    {"I", ACTION_CYCLE, "Invert Tree and Flame: bottom-up", .argument = "invert"},
    {"c", ACTION_CYCLE, "Collapse recursion", .argument = "collapse_recursion"},
    {"%", ACTION_CYCLE, "Percentages of the total, or of what is kept", .argument = "relative_percentages"},
    {"A", ACTION_INSTRUCTIONS, .help = "Instructions in place of source, or back"},
    {"w", ACTION_FULL_NAMES, .help = "Full or short names"},
    {"p", ACTION_SIDE_PANE, .help = "The side pane of source, from 120 columns"},
    {"W", ACTION_WHY, "Why: the causes of the change, or of a burst or range", .group = "Comparing"},
    {"F", ACTION_COMMAND, "Inputs: which file or URL differs from the others", .argument = "inputs"},
    {"d", ACTION_DIFFERENTIAL, .help = "Two flame graphs, or one coloured by change"},
    {"=", ACTION_CYCLE, "The next scale", .argument = "scale"},
    {"S", ACTION_CYCLE, "Compare flat or cum", .argument = "measure"},
    {"X", ACTION_COMMAND, "Swap the sides", .argument = "swap"},
    {"T", ACTION_COMMAND, "Timeline; Left and Right move a range, and Enter applies it", "timeline", "Time"},
    {"- <", ACTION_SHORTER, .help = "Make the range shorter"},
    {"+ >", ACTION_LONGER, .help = "Make it longer; so does a second click"},
    {"M", ACTION_MEANWHILE, .help = "In Stats: what ran meanwhile, during the slowest event"},
    {"Space", ACTION_COMMAND, "Pause or resume", "pause", "Watching"},
    {"b", ACTION_COMMAND, "Pin the present capture as the base", .argument = "pin"},
    {"e", ACTION_EDIT, "Open $EDITOR at the line", .group = "Other"},
    {"y", ACTION_COPY, .help = "Copy the name, through the terminal"},
    {":", ACTION_PROMPT, .help = "Go to the prompt"},
    {"Escape", ACTION_CANCEL, .help = "Leave the prompt, the search or the help"},
    {"? F1", ACTION_HELP, .help = "This help"},
    {"q", ACTION_COMMAND, "Quit", .argument = "quit"},
};

const struct binding_table bindings = {rows, COUNT_OF(rows)};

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

const struct binding *binding_find(int code)
{
    array_each (binding, &bindings) {
        string_list names = text_split(binding->keys, " ");
        bool found = false;

        array_each (name, &names)
            found |= key_parse(*name) == code;
        string_list_free(&names);
        if (found)
            return binding;
    }
    return NULL;
}

const char *key_bytes(struct key *key)
{
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i].code == key->code)
            return named[i].bytes;
    if (key->code < KEY_CODE_UP) {
        key->sequence[0] = (char)key->code;
        key->sequence[1] = '\0';
    }
    return key->sequence;
}

void key_edit(struct key key, text_buffer *text)
{
    if (key.code == KEY_CODE_BACKSPACE) {
        while (text->count && (text->items[--text->count] & 0xc0) == 0x80)
            continue;
    } else if (key.code == CONTROL('u')) {
        text->count = 0;
    } else if (key.code >= ' ' && key.code < KEY_CODE_UP) {
        text_add(text, key_bytes(&key));
    }
}
