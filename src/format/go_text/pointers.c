#include "format/go_text/pointers.h"

#include <inttypes.h>

#include "profile/goroutines.h"

#define LOWEST_ADDRESS 0x10000

/* Where each kind of waiter sleeps, within its mutex. */
static const struct {
    const char *function;
    uint64_t semaphore;
} lockers[] = {
    {"sync.(*Mutex).lockSlow", 4},
    {"sync.(*Mutex).Lock", 4},
    {"sync.(*RWMutex).Lock", 8},
    {"sync.(*RWMutex).RLock", 12},
};

/* Takes one argument. 0 unless it is a single word that Go vouches for: "0xc000?" may be anything. */
static uint64_t take_pointer(const char **at)
{
    const char *start = *at + strspn(*at, "(, ");
    int depth = 0;

    for (*at = start; **at && **at != ')' && (depth || **at != ','); ++*at)
        depth += (**at == '{') - (**at == '}');

    uint64_t value = *start == '0' && (*at)[-1] != '?' ? strtoull(start, NULL, 16) : 0;

    return value < LOWEST_ADDRESS ? 0 : value;
}

static void read_plumbing(struct goroutine *goroutine, const char *function, const char *arguments)
{
    if (text_equal(function, "runtime.semacquire1") || strstr(function, "sync.runtime_Semacquire")) {
        if (!goroutine->semaphore)
            goroutine->semaphore = take_pointer(&arguments);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(lockers) && !goroutine->mutex; i++) {
        if (!text_ends_with(function, lockers[i].function))
            continue;
        goroutine->is_locking = true;
        goroutine->mutex =
            goroutine->semaphore ? goroutine->semaphore - lockers[i].semaphore : take_pointer(&arguments);
    }
}

void pointers_read_call(struct snapshot *snapshot, struct goroutine *goroutine, const char *function,
                        uint32_t name, const char *arguments)
{
    if (go_is_lock_plumbing(function)) {
        if (!goroutine->caller)
            read_plumbing(goroutine, function, arguments);
        return;
    }
    if (!goroutine->caller) {
        goroutine->caller = name;
        goroutine->first_pointer = snapshot->pointers.count;
    }
    /* These are most of a server's frames, and their locks are seldom the trouble. */
    if (text_starts_with(function, "net/http.") || text_starts_with(function, "net."))
        return;
    for (uint32_t position = 0; position < ARGUMENTS_KEPT; position++) {
        uint64_t value = take_pointer(&arguments);

        if (value) {
            array_push(&snapshot->pointers, (struct pointer){value, name, position});
            goroutine->pointer_count++;
        }
    }
}

/* Methods go by their type, and other functions by themselves. */
static size_t family_length(const char *function)
{
    return go_receiver_length(function) ? go_receiver_length(function) : strlen(function);
}

static void find_contended(const struct snapshot *snapshot, const struct profile *profile,
                           struct interner *families, struct interner *mutexes)
{
    array_each (goroutine, &snapshot->goroutines) {
        const char *caller = profile_string(profile, goroutine->caller);

        if (goroutine->is_locking)
            intern(families, caller, family_length(caller));
        if (goroutine->mutex)
            intern(mutexes, &goroutine->mutex, sizeof goroutine->mutex);
    }
}

static struct label text_label(struct builder *builder, const char *key, text_buffer *text)
{
    struct label label = {.key = builder_string(builder, key)};

    label.text = builder_string(builder, text_of(text));
    text->count = 0;
    return label;
}

void pointers_label(struct snapshot *snapshot, struct builder *builder)
{
    const struct profile *profile = builder->profile;
    uint32_t id_key = builder_string(builder, GOROUTINE_LABEL);
    struct interner families = {0}, mutexes = {0};
    ARRAY(struct label) labels = {0};
    text_buffer text = {0};

    find_contended(snapshot, profile, &families, &mutexes);
    array_each (goroutine, &snapshot->goroutines) {
        struct label_set known = profile_labels(profile, goroutine->sample.labels);

        labels.count = 0;
        array_each (label, &known)
            array_push(&labels, *label);
        array_push(&labels, (struct label){.key = id_key, .text = NONE, .number = goroutine->id});
        if (goroutine->mutex) {
            text_addf(&text, "0x%" PRIx64, goroutine->mutex);
            array_push(&labels, text_label(builder, MUTEX_LABEL, &text));
        }
        for (size_t i = 0; intern_count(&families) && i < goroutine->pointer_count; i++) {
            const struct pointer *pointer = &snapshot->pointers.items[goroutine->first_pointer + i];
            const char *function = profile_string(profile, pointer->function);

            if (intern_find(&families, function, family_length(function)) == NONE &&
                intern_find(&mutexes, &pointer->value, sizeof pointer->value) == NONE)
                continue;
            text_addf(&text, "%s#%" PRIu32 "=0x%" PRIx64, function, pointer->position, pointer->value);
            array_push(&labels, text_label(builder, ARGUMENT_LABEL, &text));
        }
        goroutine->sample.labels = builder_labels(builder, labels.items, labels.count);
    }
    intern_free(&families);
    intern_free(&mutexes);
    array_free(&labels);
    array_free(&text);
}
