#include "source/remote/mirror.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/random.h>
#include <unistd.h>

#include "stream/stream.h"

enum { SILENCE_SECONDS = 60, MARK_LENGTH = 32, LONGEST_RECORD = 1 << 14 };

/*
 * This goes to the input of sh, so the user's login shell sees no name. Each record is the mark, a letter, a
 * text and a NUL. A file's bytes follow its record up to the next mark, since one that grows has no size to
 * announce. With IFS empty, a variable out of quotes is only matched as a pattern.
 */
static const char script[] =
    "IFS= last=; export LC_ALL=C; exec 3>&1\n"
    "say() { printf '%s%s%s\\000' \"$mark\" \"$1\" \"$2\"; }\n"
    "send() {\n"
    "  say F \"$1\"\n"
    "  why=$(head -c \"$most\" -- \"$1\" 2>&1 >&3 </dev/null) || { say E \"$why\"; exit; }\n"
    "}\n"
    "resolve() {\n"
    "  name=$1 archive= rest=\n"
    "  case $name in '~' | '~/'*) [ -e \"$name\" ] || name=$HOME${name#?} ;; esac\n"
    "  [ -e \"$name\" ] && return\n"
    "  rest=$name\n"
    "  while [ \"$rest\" != \"${rest#*:}\" ]; do\n"
    "    archive=$archive${rest%%:*} rest=${rest#*:}\n"
    "    [ -f \"$archive\" ] && return\n"
    "    archive=$archive:\n"
    "  done\n"
    "  archive=\n"
    "  return 1\n"
    "}\n"
    "probe() { resolve \"$1\" && say P \"$name\"; }\n"
    "fetch() {\n"
    "  resolve \"$1\"\n"
    "  say P \"$name\"\n"
    "  if [ -n \"$archive\" ]; then\n"
    "    say A \"$archive\"\n"
    "    [ \"$archive\" = \"$last\" ] || send \"$archive\"\n"
    "    last=$archive\n"
    "  elif [ -d \"$name\" ] && [ -r \"$name\" ]; then\n"
    "    say D ''\n"
    "    for file in \"${name%/}\"/*; do [ ! -f \"$file\" ] || send \"$file\"; done\n"
    "  elif [ -e \"$name\" ]; then\n"
    "    send \"$name\"\n"
    "  else\n"
    "    for file in $name; do send \"$file\"; done\n"
    "  fi\n"
    "}\n";

struct receiver {
    struct mirror *mirror;
    remote_path_list *paths;
    const struct fetch_options *options;
    char mark[MARK_LENGTH + 1];
    size_t answered; /* paths */
    bool is_complete;
    int copy; /* that bytes go to, or -1 */
    size_t size;
};

const char *mirror_path_in(const struct ssh *ssh, const char *name)
{
    size_t length = strlen(ssh_host(ssh));

    return text_starts_with(name, ssh_host(ssh)) && name[length] == ':' ? name + length + 1 : NULL;
}

/* It must not read as host:port. */
static char *name_of(const struct ssh *ssh, const char *path)
{
    return xformat("%s:%s%s", ssh_host(ssh), isdigit((unsigned char)*path) ? "./" : "", path);
}

static void add_call(text_buffer *text, const char *function, const char *path)
{
    text_addf(text, "%s '", function);
    for (const char *at = *path ? path : "."; *at; at++)
        text_addf(text, *at == '\'' ? "'\\%c'" : "%c", *at);
    text_add(text, "'\n");
}

static bool write_all(int file, const void *bytes, size_t size)
{
    for (ssize_t count; size; bytes = (const char *)bytes + count, size -= (size_t)count)
        if ((count = write(file, bytes, size)) < 0)
            return false;
    return true;
}

static bool start_script(struct receiver *receiver, const char *function, struct process **out,
                         struct error *err)
{
    const struct fetch_options *options = receiver->options;
    char *name = xformat("%s/XXXXXX", ssh_folder(options->ssh));
    int input = mkostemp(name, O_CLOEXEC);
    uint64_t random[2] = {0};
    text_buffer text = {0};
    bool ok = input >= 0 && unlink(name) == 0 && getentropy(random, sizeof random) == 0;

    free(name);
    snprintf(receiver->mark, sizeof receiver->mark, "%016" PRIx64 "%016" PRIx64, random[0], random[1]);
    text_addf(&text, "mark=%s most=%zu\n%s", receiver->mark, fetch_max_input(options) + 1, script);
    array_each (path, receiver->paths) {
        const char *bare = mirror_path_in(options->ssh, path->typed);

        add_call(&text, function, bare ? bare : path->typed);
    }
    text_add(&text, "say Z ''\n");
    ok = (ok && write_all(input, text.items, text.count) && lseek(input, 0, SEEK_SET) == 0) ||
         error_set(err, "cannot run ssh: %s", strerror(errno));
    ok = ok && ssh_start_shell(
                   options->ssh,
                   (struct process_options){.input = &input,
                                            .activity = "Fetching",
                                            .timeout = options->timeout ? options->timeout : SILENCE_SECONDS,
                                            .timeout_is_for_silence = !options->timeout},
                   out, err);
    if (input >= 0)
        close(input);
    array_free(&text);
    return ok;
}

static struct remote_path *current_path(const struct receiver *receiver)
{
    return &receiver->paths->items[receiver->answered - 1];
}

static bool fail_to_copy(const struct receiver *receiver, struct error *err)
{
    return error_set(err, "cannot keep a copy in %s: %s", ssh_folder(receiver->options->ssh),
                     strerror(errno));
}

static bool begin_copy(struct receiver *receiver, const char *path, struct error *err)
{
    struct mirror *mirror = receiver->mirror;
    char *name = name_of(receiver->options->ssh, path);
    bool is_new = intern_string(&mirror->names, name) == mirror->copies.count;

    array_push(&current_path(receiver)->files, name);
    receiver->size = 0;
    if (!is_new)
        return true;
    array_push(&mirror->copies, xformat("%s/XXXXXX", ssh_folder(receiver->options->ssh)));
    receiver->copy = mkostemp(array_last(&mirror->copies), O_CLOEXEC);
    return receiver->copy >= 0 || fail_to_copy(receiver, err);
}

static bool end_copy(struct receiver *receiver, struct error *err)
{
    int copy = receiver->copy;

    receiver->copy = -1;
    return copy < 0 || close(copy) == 0 || fail_to_copy(receiver, err);
}

/* What belongs to no file is the chatter of a login script. */
static bool take_bytes(struct receiver *receiver, const uint8_t *bytes, size_t count, struct error *err)
{
    size_t limit = fetch_max_input(receiver->options);
    const struct remote_path *path = receiver->answered ? current_path(receiver) : NULL;

    receiver->size += count;
    /* In a folder, only its start can tell whether a huge file matters. */
    if (path && path->files.count && receiver->size > limit + path->is_folder)
        return stream_refuse_size(limit, err) || error_wrap(err, "%s", array_last(&path->files));
    return receiver->copy < 0 || write_all(receiver->copy, bytes, count) || fail_to_copy(receiver, err);
}

static bool fail_to_read(const struct remote_path *path, const char *complaint, struct error *err)
{
    const char *cause = strrchr(complaint, ':');
    bool is_here = strstr(complaint, "No such") && access(path->typed, F_OK) == 0;

    return error_set(err, "%s: %s%s%s", path->files.count ? array_last(&path->files) : path->name,
                     cause ? cause + 1 + (cause[1] == ' ') : complaint,
                     is_here ? "; the one on this machine is " LOCAL_PREFIX : "", is_here ? path->typed : "");
}

static bool take_record(struct receiver *receiver, char letter, const char *text, struct error *err)
{
    struct remote_path *path = receiver->answered ? current_path(receiver) : NULL;

    if (letter == 'Z') {
        receiver->is_complete = true;
    } else if (letter == 'P' && receiver->answered < receiver->paths->count) {
        receiver->paths->items[receiver->answered++].name = name_of(receiver->options->ssh, text);
    } else if (letter == 'D' && path) {
        path->is_folder = true;
    } else if (letter == 'A' && path && !path->archive) {
        path->archive = name_of(receiver->options->ssh, text);
    } else if (letter == 'F' && path) {
        return begin_copy(receiver, text, err);
    } else {
        return letter == 'E' && path
                   ? fail_to_read(path, text, err)
                   : error_set(err, "ssh %s: a garbled answer", ssh_host(receiver->options->ssh));
    }
    return true;
}

/* Takes some bytes, or one record. */
static bool take_next(struct receiver *receiver, struct stream *stream, struct error *err)
{
    size_t size = stream_available(stream);
    const uint8_t *mark = memmem(stream->at, size, receiver->mark, MARK_LENGTH);

    if (mark != stream->at) {
        size_t count = mark ? (size_t)(mark - stream->at) : stream->ended ? size : size - MARK_LENGTH;

        stream->at += count;
        return take_bytes(receiver, stream->at - count, count, err);
    }

    const char *record = (const char *)mark + MARK_LENGTH;
    const uint8_t *end = memchr(record, '\0', size - MARK_LENGTH);

    if (!end || !*record)
        return take_record(receiver, '?', "", err);
    stream->at = end + 1;
    return end_copy(receiver, err) && take_record(receiver, *record, record + 1, err);
}

static bool read_answer(void *context, uint8_t *into, size_t *got, const struct progress *progress,
                        struct error *err)
{
    return process_read(context, into, STREAM_CHUNK, got, progress, err);
}

static bool explain_cut(const struct fetch_options *options, struct process *process, struct error *err)
{
    if (process_timed_out(process))
        return error_set(err, "ssh %s: timed out after %ds; -timeout allows more", ssh_host(options->ssh),
                         options->timeout ? options->timeout : SILENCE_SECONDS);
    if (!ssh_check(options->ssh, &(struct ssh_tunnel){0}, err))
        return false;

    char *words = process_last_words(process);

    error_format(err, "ssh %s: %s%s%s", ssh_host(options->ssh),
                 "the answer is cut off, or this account cannot run sh", *words ? ": " : "", words);
    free(words);
    return false;
}

static bool run_script(struct receiver *receiver, const char *function, const struct progress *progress,
                       struct error *err)
{
    const struct fetch_options *options = receiver->options;
    struct process *process;

    if (!ssh_connect(options->ssh, options->timeout, options->unix_socket, progress, err) ||
        !start_script(receiver, function, &process, err))
        return false;

    struct stream stream = stream_over((struct stream_source){read_answer, NULL, process}, SIZE_MAX);
    bool ok = true;

    stream.progress = progress;
    receiver->copy = -1;
    while (ok && !receiver->is_complete) {
        if (stream_want(&stream, LONGEST_RECORD, err) && stream_available(&stream))
            ok = take_next(receiver, &stream, err);
        else
            ok = !(stream.failed && err->kind == ERROR_CANCELLED) && explain_cut(options, process, err);
    }
    end_copy(receiver, &(struct error){0});
    stream_close(&stream);
    process_free(process);
    return ok;
}

bool mirror_fetch(struct mirror *mirror, remote_path_list *paths, const struct fetch_options *options,
                  const struct progress *progress, struct error *err)
{
    struct receiver receiver = {mirror, paths, .options = options};

    return run_script(&receiver, "fetch", progress, err) &&
           (receiver.answered == paths->count || take_record(&receiver, '?', "", err));
}

bool mirror_probe(const struct fetch_options *options, const char *typed, const struct progress *progress,
                  bool *exists, struct error *err)
{
    struct remote_path path = {.typed = typed};
    struct mirror unused = {0};
    struct receiver receiver = {&unused, &(remote_path_list){&path, 1, 1}, .options = options};
    bool ok = run_script(&receiver, "probe", progress, err);

    *exists = receiver.answered > 0;
    free(path.name);
    return ok;
}

const char *mirror_locate(const struct mirror *mirror, const char *name)
{
    uint32_t index = intern_find_string(&mirror->names, name);

    return index == NONE ? name : mirror->copies.items[index];
}

void mirror_free(struct mirror *mirror)
{
    array_each (copy, &mirror->copies)
        unlink(*copy);
    string_list_free(&mirror->copies);
    intern_free(&mirror->names);
}
