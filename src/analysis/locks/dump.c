#include "analysis/locks/dump.h"

#include <strings.h>

#include "profile/goroutines.h"
#include "query/subject.h"

/* Go prints 100 frames at most. */
#define MOST_FRAMES 200

void dump_init(struct dump *dump, const struct result *result)
{
    struct pattern *mine = NULL;
    struct error unused = {0}; /* the result has compiled it before */

    *dump = (struct dump){.result = result};
    if (*result->query.mine_pattern)
        subject_compile(result->profile, result->query.mine_pattern, &mine, &unused);
    ownership_init(&dump->ownership, result->profile, mine);
}

static uint32_t find_spot(struct dump *dump, const struct line *line, uint32_t mapping)
{
    uint32_t index = intern_pair(&dump->spot_keys, line->function, (uint32_t)line->number);

    if (index < dump->spots.count)
        return index;

    const struct profile *profile = dump->result->profile;
    const struct function *function = profile_function(profile, line->function);
    const char *name = profile_string(profile, function->name);
    size_t type_length = go_receiver_length(name);

    array_push(&dump->spots,
               (struct spot){.place = {name, profile_string(profile, function->file), line->number},
                             .function = function->name,
                             .file = function->file,
                             .type = type_length ? intern(&dump->names, name, type_length) : NONE,
                             .is_own = ownership_of_function(&dump->ownership, line->function, mapping),
                             .is_plumbing = go_is_lock_plumbing(name)});
    return index;
}

static void read_argument(struct dump *dump, struct routine *routine, const char *text)
{
    const char *mark = strrchr(text, '#'), *equals = mark ? strchr(mark, '=') : NULL;

    if (!equals || routine->argument_count >= (size_t)MOST_FRAMES * ARGUMENTS_KEPT)
        return;

    char *function = xstrndup(text, (size_t)(mark - text));

    array_push(&dump->arguments,
               (struct argument){intern_find_string(&dump->result->profile->strings, function),
                                 (uint32_t)strtoul(mark + 1, NULL, 10), strtoull(equals + 1, NULL, 16)});
    routine->argument_count++;
    free(function);
}

static void read_labels(struct dump *dump, struct routine *routine, uint32_t labels)
{
    const struct profile *profile = dump->result->profile;
    struct label_set set = profile_labels(profile, labels);

    array_each (label, &set) {
        const char *key = profile_string(profile, label->key);
        const char *text = label->text == NONE ? "" : profile_string(profile, label->text);

        if (text_equal(key, GOROUTINE_LABEL))
            routine->shown.id = label->number;
        else if (text_equal(key, WAITED_LABEL))
            routine->shown.minutes = label->number;
        else if (text_equal(key, STATE_LABEL))
            routine->shown.state = text;
        else if (text_equal(key, MUTEX_LABEL))
            routine->address = strtoull(text, NULL, 16);
        else if (text_equal(key, ARGUMENT_LABEL))
            read_argument(dump, routine, text);
    }
}

/* Such as (*Store).lock, which returns with the mutex held. */
static bool is_wrapper(const char *function)
{
    const char *last = strrchr(function, '.');

    return last && (strcasecmp(last, ".lock") == 0 || strcasecmp(last, ".rlock") == 0);
}

static void read_wish(const struct dump *dump, struct routine *routine)
{
    const char *state = routine->shown.state;

    for (; routine->site < routine->depth; routine->site++) {
        const struct spot *spot = dump_spot(dump, routine, routine->site);
        const char *name = spot->place.function;

        if (!spot->is_plumbing && !(routine->wish && is_wrapper(name)))
            break;
        if (text_ends_with(name, "sync.(*Mutex).Lock") || text_ends_with(name, "sync.(*Mutex).lockSlow"))
            routine->wish = routine->wish ? routine->wish : WANTS_MUTEX;
        else if (text_equal(name, "sync.(*RWMutex).RLock"))
            routine->wish = WANTS_TO_READ;
        else if (text_equal(name, "sync.(*RWMutex).Lock"))
            routine->wish = routine->wish ? WANTS_TO_WRITE : WANTS_READERS_GONE;
        routine->is_in_cond |= text_equal(name, "sync.(*Cond).Wait");
    }
    if (routine->site == routine->depth)
        routine->site -= routine->depth > 0;
    routine->is_blocked =
        routine->wish && (text_starts_with(state, "sync.") || text_starts_with(state, "semacquire"));
}

static void read_routine(struct dump *dump, uint32_t sample)
{
    const struct profile *profile = dump->result->profile;
    struct stack stack = profile_stack(profile, profile->samples.items[sample].stack);
    struct routine routine = {.shown = {.sample = sample, .state = "", .place = {"", "", 0}},
                              .first_spot = dump->stacks.count,
                              .first_argument = dump->arguments.count,
                              .mutex = NONE};

    for (uint32_t i = 0; i < stack.depth; i++) {
        const struct location *location = profile_location(profile, stack.locations[i]);

        for (uint32_t line = 0;
             line < location->line_count && dump->stacks.count - routine.first_spot < MOST_FRAMES; line++)
            array_push(&dump->stacks, find_spot(dump, &location->lines[line], location->mapping));
    }
    routine.depth = dump->stacks.count - routine.first_spot;
    read_labels(dump, &routine, profile->samples.items[sample].labels);
    read_wish(dump, &routine);

    size_t own = routine.site;

    while (own < routine.depth && !dump_spot(dump, &routine, own)->is_own)
        own++;
    if (routine.depth)
        routine.shown.place = dump_spot(dump, &routine, own < routine.depth ? own : routine.site)->place;
    routine.shown.has_address = routine.address != 0;
    routine.is_dumping = text_equal(routine.shown.state, "running");
    array_push(&dump->routines, routine);
}

static struct dump_file *open_file(struct dump *dump, const struct spot *spot)
{
    const struct query *query = &dump->result->query;
    uint32_t index = intern(&dump->file_keys, &spot->file, sizeof spot->file);

    if (index >= dump->files.count) {
        const char *path = source_trim(spot->place.file, query->trim_path, query->source_path);
        struct dump_file file = {0};
        struct error missing = {0};

        file.fits = *path && source_open(&file.source, path, query->source_path, &missing);
        array_push(&dump->files, file);
    }
    return &dump->files.items[index];
}

/* A file does not fit if a goroutine waits for a mutex in a line that locks none. */
static void read_source(struct dump *dump, const struct routine *routine)
{
    for (size_t depth = routine->site; depth < routine->depth; depth++) {
        struct spot *spot = dump_spot(dump, routine, depth);
        bool is_site = routine->wish && depth == routine->site;

        if (!is_site && (!spot->is_own || spot->is_read))
            continue;

        struct dump_file *file = open_file(dump, spot);

        if (file->fits && !spot->is_read)
            spot->source =
                go_source_read(&file->source, spot->place.function, spot->place.line, &dump->names);
        spot->is_read = true;

        const char *callee = depth ? dump_spot(dump, routine, depth - 1)->place.function : "";
        const char *line = file->fits ? source_line(&file->source, spot->place.line) : NULL;

        if (is_site && text_ends_with(callee, "Lock") &&
            (!line || !(strstr(line, "Lock") || strchr(line, '}') || strstr(line, "return"))))
            file->fits = false;
    }
}

void dump_read(struct dump *dump, const index_list *samples)
{
    struct interner ids = {0};
    bool has_waiters = false;

    dump->routines.count = dump->stacks.count = dump->arguments.count = 0;
    dump->is_mixed = false;
    array_each (sample, samples) {
        read_routine(dump, *sample);

        const struct routine *routine = &array_last(&dump->routines);

        has_waiters |= routine->is_blocked;
        intern(&ids, &routine->shown.id, sizeof routine->shown.id);
        dump->is_mixed |=
            intern_count(&ids) < dump->routines.count || *profile_values(dump->result->profile, *sample) != 1;
    }
    for (size_t i = 0; has_waiters && i < dump->routines.count; i++)
        read_source(dump, &dump->routines.items[i]);
    intern_free(&ids);
}

const struct go_reading *dump_source(const struct dump *dump, const struct spot *spot)
{
    if (!spot->source.fits)
        return NULL;
    return dump->files.items[intern_find(&dump->file_keys, &spot->file, sizeof spot->file)].fits
               ? &spot->source
               : NULL;
}

/* Arguments go by the name of their function, so those of one that recurs cannot be told apart. */
static bool recurs(const struct dump *dump, const struct routine *routine, size_t depth)
{
    for (size_t other = 0; other < routine->depth; other++)
        if (other != depth &&
            dump_spot(dump, routine, other)->function == dump_spot(dump, routine, depth)->function)
            return true;
    return false;
}

uint64_t dump_argument(const struct dump *dump, const struct routine *routine, size_t depth,
                       uint32_t position)
{
    for (size_t i = 0; i < routine->argument_count; i++) {
        const struct argument *argument = &dump->arguments.items[routine->first_argument + i];

        if (argument->function == dump_spot(dump, routine, depth)->function && argument->position == position)
            return recurs(dump, routine, depth) ? 0 : argument->value;
    }
    return 0;
}

uint64_t dump_receiver(const struct dump *dump, const struct routine *routine, size_t depth)
{
    const struct spot *spot = dump_spot(dump, routine, depth);

    /* A closure's first argument is not the receiver, nor need a generic method's be. */
    if (spot->type == NONE || strchr(spot->place.function + intern_size(&dump->names, spot->type) + 1, '.') ||
        strchr(spot->place.function, '['))
        return 0;
    return dump_argument(dump, routine, depth, 0);
}

bool dump_has_argument(const struct dump *dump, const struct routine *routine, size_t depth, uint64_t value)
{
    for (size_t i = 0; i < routine->argument_count; i++) {
        const struct argument *argument = &dump->arguments.items[routine->first_argument + i];

        if (argument->value == value && argument->function == dump_spot(dump, routine, depth)->function)
            return !recurs(dump, routine, depth);
    }
    return false;
}

void dump_free(struct dump *dump)
{
    array_each (spot, &dump->spots)
        array_free(&spot->source.calls);
    array_each (file, &dump->files)
        source_close(&file->source);
    ownership_free(&dump->ownership);
    intern_free(&dump->names);
    intern_free(&dump->spot_keys);
    intern_free(&dump->file_keys);
    array_free(&dump->spots);
    array_free(&dump->files);
    array_free(&dump->routines);
    array_free(&dump->stacks);
    array_free(&dump->arguments);
}
