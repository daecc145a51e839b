#include "format/strace/arguments.h"

#include <ctype.h>

#include "format/text_reading.h"

#define CLONE_THREAD_FLAG 0x10000

/* Their first string is a path. */
static const char path_calls[] =
    " openat newfstatat access stat lstat open statx readlink readlinkat faccessat faccessat2 execve"
    " execveat openat2 creat stat64 lstat64 fstatat64 statfs statfs64 chdir chroot mkdir mkdirat rmdir"
    " unlink unlinkat rename renameat renameat2 link linkat chmod fchmodat fchmodat2 chown lchown chown32"
    " lchown32 fchownat truncate truncate64 mknod mknodat utime utimes utimensat futimesat getxattr"
    " lgetxattr setxattr lsetxattr listxattr llistxattr removexattr lremovexattr inotify_add_watch"
    " fanotify_mark name_to_handle_at umount umount2 pivot_root open_tree move_mount mount_setattr swapon"
    " swapoff acct ";
/* They act on their second. */
static const char second_path_calls[] = " symlink symlinkat mount ";

static int take_digits(const char **at, const char *digits, size_t most, int base)
{
    char number[4] = "";

    for (size_t i = 0; i < most && **at && strchr(digits, **at); i++)
        number[i] = *(*at)++;
    return (int)strtol(number, NULL, base);
}

/* `at` is past the backslash. */
static char take_escape(const char **at)
{
    static const char letters[] = "tnvfr";
    const char *letter = strchr(letters, **at);

    if (**at >= '0' && **at <= '7')
        return (char)take_digits(at, "01234567", 3, 8);
    if (*(*at)++ == 'x')
        return (char)take_digits(at, HEX_DIGITS, 2, 16);
    return (char)(letter ? '\t' + (letter - letters) : (*at)[-1]);
}

/* Returns the place of the first of `stops`, which must include the backslash. */
static const char *add_unescaped(text_buffer *text, const char *at, const char *stops)
{
    for (;;) {
        size_t plain = strcspn(at, stops);

        text_append(text, at, plain);
        at += plain;
        if (*at != '\\' || !at[1])
            return at;
        at++;

        char byte = take_escape(&at);

        text_append(text, &byte, 1);
    }
}

/* With -N, each argument begins with "name=". */
static const char *skip_name(const char *at)
{
    const char *name = at + strspn(at, " "), *end = name;

    while (islower((unsigned char)*end) || isdigit((unsigned char)*end) || *end == '_')
        end++;
    return *end == '=' ? end + 1 : at;
}

/* With -y: 3</etc/passwd>, AT_FDCWD</src>, 4<pipe:[12]>. With -yy: 5<TCP:[a:1->b:2]>, 0</dev/null<char 1:3>>.
 */
static void add_descriptor(text_buffer *path, const char *at)
{
    at = skip_name(at);
    if (!take_text(&at, "AT_FDCWD"))
        at += strspn(at, " " DIGITS);
    if (*at++ != '<')
        return;

    const char *colon = at + strcspn(at, ":>"), *close = strstr(colon, "]>");

    if (*at == '/' || *at == '\\')
        add_unescaped(path, at, "\\<>");
    else if (*colon == ':') /* without one it is the name that -Y gives to a pid */
        text_append(path, at, colon[1] == '[' && close ? (size_t)(close + 1 - at) : strcspn(at, ">"));
}

/* A relative path goes on from the folder that is in the buffer, so that it matches what -y prints later. */
static void add_string(text_buffer *path, const char *quote)
{
    if (!quote || quote[1] == '"')
        return;
    if (quote[1] == '/' || text_starts_with(quote + 1, "\\x2f"))
        path->count = 0;
    if (path->count && text_starts_with(quote, "\".\""))
        return;
    if (path->count && text_starts_with(quote, "\"./"))
        quote += 2;
    if (path->count && array_last(path) != '/')
        text_add(path, "/");
    add_unescaped(path, quote + 1, "\\\"");
}

/* The first `wanted` outside strings and the paths of -y, which may hold commas and escaped quotes; or NULL.
 */
static const char *find_bare(const char *at, char wanted)
{
    for (int closing = 0; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (closing)
            closing = *at == closing ? '\0' : closing;
        else if (*at == wanted)
            return at;
        else if (*at == '"' || (*at == '<' && at[1] == '/'))
            closing = *at == '"' ? '"' : '>';
    }
    return NULL;
}

static const char *skip_arguments(const char *at, int count)
{
    while (count-- && (at = find_bare(at, ',')))
        at++;
    return at ? at : "";
}

void strace_find_path(const struct strace_line *call, text_buffer *path)
{
    const char *at = call->arguments;

    path->count = 0;
    if (strace_is_among(call->name, " mmap mmap2 ")) {
        add_descriptor(path, skip_arguments(at, 4));
    } else if (strace_is_among(call->name, " connect bind ") && strstr(at, "sun_path=\"")) {
        add_string(path, strchr(strstr(at, "sun_path=\""), '"'));
    } else {
        bool is_second = strchr(at, '"') && strace_is_among(call->name, second_path_calls);

        at = skip_arguments(at, is_second);
        if (!text_starts_with(call->name.start, "inotify_add") && !text_starts_with(call->name.start, "fano"))
            add_descriptor(path, at);
        if (is_second || (strchr(at, '"') && strace_is_among(call->name, path_calls)))
            add_string(path, find_bare(at, '"'));
    }
}

void strace_find_program(const struct strace_line *exec, text_buffer *path)
{
    const char *first_argument = strstr(exec->arguments, ", [\"");

    if (!first_argument)
        first_argument = strstr(exec->arguments, ", argv=[\"");
    strace_find_path(exec, path);
    /* /proc/self/exe and a bare descriptor name no program. */
    if (first_argument && (!path->count || text_starts_with(text_of(path), "/proc/"))) {
        path->count = 0;
        add_string(path, strchr(first_argument, '"'));
    }
}

bool strace_starts_thread(const struct strace_line *clone)
{
    const char *flags = strstr(clone->arguments, "flags=");
    uint64_t raw;

    return flags && (strstr(flags, "CLONE_THREAD") ||
                     (take_text(&flags, "flags=") && take_address(&flags, &raw) && raw & CLONE_THREAD_FLAG));
}
