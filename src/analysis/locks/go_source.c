#include "analysis/locks/go_source.h"

#include <ctype.h>
#include <strings.h>

#define LONGEST_FUNCTION 2000

struct scan {
    const struct source_file *file;
    struct interner *names;
    int32_t start; /* the line with the function's signature */
};

static bool is_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter & 0x80;
}

static size_t word_length(const char *text)
{
    size_t length = 0;

    while (is_word(text[length]))
        length++;
    return length;
}

static bool starts_with_word(const char *text, const char *word)
{
    return text_starts_with(text, word) && !is_word(text[strlen(word)]);
}

static size_t indent_of(const struct scan *scan, int32_t line)
{
    return strspn(source_line(scan->file, line), " \t");
}

static const char *code_of(const struct scan *scan, int32_t line)
{
    return source_line(scan->file, line) + indent_of(scan, line);
}

/* Blank lines, comments and labels, whose indentation says nothing. */
static bool is_filler(const char *code)
{
    return !*code || text_starts_with(code, "//") ||
           (text_equal(code + word_length(code), ":") && !starts_with_word(code, "default"));
}

static const char *find_word(const char *text, const char *word)
{
    for (const char *at = text; *word && (at = strstr(at, word)); at++)
        if ((at == text || (!is_word(at[-1]) && at[-1] != '.')) && !is_word(at[strlen(word)]))
            return at;
    return NULL;
}

/* The line that opens the block around this one, or 0. */
static int32_t find_opener(const struct scan *scan, int32_t line)
{
    size_t indent = indent_of(scan, line);

    for (int32_t at = line - 1; at > 0 && line - at < LONGEST_FUNCTION; at--)
        if (indent_of(scan, at) < indent && !is_filler(code_of(scan, at)))
            return at;
    return 0;
}

static bool is_closure(const char *function)
{
    const char *last = strrchr(function, '.');

    return last && isdigit((unsigned char)last[text_starts_with(last, ".func") ? 5 : 1]);
}

static bool declares(const char *code, const char *function)
{
    const char *name = function + strlen(function);

    name -= text_ends_with(function, "[...]") ? strlen("[...]") : 0;
    while (name > function && is_word(name[-1]))
        name--;
    code += strlen("func ");
    if (*code == '(' && strstr(code, ") "))
        code = strstr(code, ") ") + 2;
    return word_length(code) == word_length(name) && strncmp(code, name, word_length(name)) == 0;
}

/* The line of the signature, or 0 if this line is in some other function. */
static int32_t find_start(const struct scan *scan, const char *function, int32_t line)
{
    const char *code = code_of(scan, line);

    if (is_filler(code))
        return 0;
    if (is_closure(function) && find_word(code, "func") && !text_ends_with(code, "{"))
        return line;
    while (line && indent_of(scan, line)) {
        line = find_opener(scan, line);
        if (line && indent_of(scan, line) && find_word(code_of(scan, line), "func"))
            return is_closure(function) ? line : 0;
    }
    while (line > 1 && *code_of(scan, line) == ')') /* the end of a long signature */
        do
            line--;
        while (line > 1 && indent_of(scan, line));
    code = line ? code_of(scan, line) : "";
    if (is_closure(function))
        return !text_starts_with(code, "func ") && find_word(code, "func") ? line : 0;
    return text_starts_with(code, "func ") && declares(code, function) ? line : 0;
}

/* The type in what follows a parameter's name: " *Store) Get(" or ", to *bank.Account)". */
static const char *parameter_type(const char *at)
{
    while (text_starts_with(at, ", "))
        at += 2 + word_length(at + 2);
    return *at == ' ' ? at + strspn(at, " *") : NULL;
}

/* The type in what follows a variable's name: " = &Store{", " := new(Store)" or " *Store". */
static const char *variable_type(const char *at)
{
    at += strspn(at, " ");
    if (*at != '=' && *at != ':')
        return at + strspn(at, "*");
    at += strspn(at, ":= &");
    if (text_starts_with(at, "new("))
        return at + strlen("new(");
    return at[word_length(at)] == '{' ? at : NULL;
}

/* The nearest declaration above the line. */
static const char *find_variable_type(const struct scan *scan, const char *name, int32_t line)
{
    while (--line > 0) {
        const char *code = code_of(scan, line);
        bool is_declared = text_starts_with(code, "var ");

        code += is_declared ? strlen("var ") : 0;
        if (!starts_with_word(code, name) || code[strlen(name)] != ' ')
            continue;
        code += strlen(name);
        if (is_declared || strchr(":=", code[strspn(code, " ")]))
            return variable_type(code);
    }
    return NULL;
}

static void name_mutex(const struct scan *scan, const char *text, size_t length, struct lock_call *call)
{
    char *root = xstrndup(text, word_length(text));
    const char *signature = find_word(code_of(scan, scan->start), "func");
    const char *passed = find_word(signature, root), *path = scan->file->path, *slash = strrchr(path, '/');
    const char *type = passed ? parameter_type(passed + strlen(root)) : NULL;

    call->is_passed = type != NULL;
    call->of_receiver =
        type && text_starts_with(signature, "func (") && passed == signature + strlen("func (");
    type = type ? type : find_variable_type(scan, root, call->line);
    if (type && type[word_length(type)] == '.')
        type += word_length(type) + 1;
    call->text = intern(scan->names, text, length);
    call->folder = intern(scan->names, path, slash ? (size_t)(slash + 1 - path) : 1);
    call->field = NONE;
    if (type && word_length(type)) {
        char *field = xformat("%.*s%.*s", (int)word_length(type), type, (int)(length - strlen(root)),
                              text + strlen(root));

        call->field = intern_string(scan->names, field);
        free(field);
    }
    free(root);
}

/* A statement that is one call of Lock, RLock, Unlock or RUnlock, or of a wrapper that is named so. */
static bool read_call(const struct scan *scan, int32_t line, struct lock_call *call)
{
    const char *code = code_of(scan, line), *end = strstr(code, "()"), *method = end;

    while (method && method > code && is_word(method[-1]))
        method--;
    if (!method || method == code || method[-1] != '.' || strcspn(code, " ") < (size_t)(method - code))
        return false;

    const char *verb = method;

    *call = (struct lock_call){.line = line, .is_read = tolower((unsigned char)*verb) == 'r'};
    verb += call->is_read;
    call->is_release = strncasecmp(verb, "un", 2) == 0;
    if (strncasecmp(verb + (call->is_release ? 2 : 0), "lock()", strlen("lock()")) != 0)
        return false;
    name_mutex(scan, code, (size_t)(method - 1 - code), call);
    return true;
}

/* Whether a statement in a block that has ended cannot have run on the way to what follows the block. */
static bool is_off_the_path(const struct scan *scan, int32_t line, int32_t goal)
{
    size_t indent = indent_of(scan, line);
    int32_t opener = find_opener(scan, line);

    if (opener && text_starts_with(code_of(scan, opener), "defer func"))
        return true;
    for (int32_t at = line + 1; at < goal; at++) {
        const char *code = code_of(scan, at);

        if (!is_filler(code) && indent_of(scan, at) < indent)
            break;
        if (indent_of(scan, at) == indent &&
            (starts_with_word(code, "return") || starts_with_word(code, "continue") ||
             starts_with_word(code, "panic")))
            return true;
    }
    return false;
}

static void note_call(lock_call_list *calls, struct lock_call call)
{
    array_each (later, calls)
        if (later->text == call.text)
            return;
    array_push(calls, call);
}

/* Such as unlockAll(), release(), or an Unlock that shares its line with more. */
static bool may_release(const char *code)
{
    return !starts_with_word(code, "defer") && strchr(code, '(') && strcasestr(code, "unlock");
}

/* Walks back to the signature. A Lock counts only if it must have run, and an Unlock if it may have. */
static void read_path(const struct scan *scan, int32_t goal, lock_call_list *calls)
{
    size_t level = indent_of(scan, goal);
    bool in_other_branch = false;

    for (int32_t line = goal - 1; line > scan->start; line--) {
        const char *code = code_of(scan, line);
        size_t indent = indent_of(scan, line);
        struct lock_call call;

        if (is_filler(code) || (indent > level && in_other_branch))
            continue;
        if (indent < level || (indent == level && in_other_branch))
            in_other_branch = text_starts_with(code, "} else") || starts_with_word(code, "case") ||
                              starts_with_word(code, "default");
        level = MIN(level, indent);
        if (!strcasestr(code, "lock") || (indent > level && is_off_the_path(scan, line, goal)))
            continue;
        if (!read_call(scan, line, &call)) {
            if (may_release(code))
                return;
        } else if (indent == level || call.is_release) {
            note_call(calls, call);
        }
    }
}

struct go_reading go_source_read(const struct source_file *file, const char *function, int32_t line,
                                 struct interner *names)
{
    struct scan scan = {file, names, 0};
    struct go_reading reading = {0};

    if (source_line(file, line))
        scan.start = find_start(&scan, function, line);
    /* Several statements in a line have no order that its number could tell. */
    if (!scan.start || (scan.start == line && strchr(code_of(&scan, line), ';')))
        return reading;
    reading.fits = true;
    reading.is_locking = read_call(&scan, line, &reading.awaited) && !reading.awaited.is_release;
    read_path(&scan, line, &reading.calls);
    return reading;
}

bool lock_calls_match(const struct lock_call *a, const struct lock_call *b)
{
    if (a->folder != b->folder)
        return false;
    if (!a->is_passed && !b->is_passed)
        return a->text == b->text && (a->field == b->field || a->field == NONE || b->field == NONE);
    return a->field == b->field && (a->field != NONE || a->text == b->text);
}
