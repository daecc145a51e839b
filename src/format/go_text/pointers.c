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
        if (!goroutine->caller && !goroutine->mutex)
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

struct labelling {
    struct builder *builder;
    struct interner families, mutexes; /* that have waiters */
    struct interner pointers;          /* those seen, numbered like their labels */
    ARRAY(struct label) labels;        /* with no key, if the pointer is of no use */
};

static void find_contended(struct labelling *labelling, const struct snapshot *snapshot)
{
    array_each (goroutine, &snapshot->goroutines) {
        const char *caller = profile_string(labelling->builder->profile, goroutine->caller);

        if (goroutine->is_locking)
            intern(&labelling->families, caller, family_length(caller));
        if (goroutine->mutex)
            intern(&labelling->mutexes, &goroutine->mutex, sizeof goroutine->mutex);
    }
}

/* A pointer without a function is the awaited mutex. */
static struct label make_label(const struct labelling *labelling, struct pointer pointer)
{
    struct builder *builder = labelling->builder;
    const char *function = profile_string(builder->profile, pointer.function);

    if (intern_find(&labelling->families, function, family_length(function)) == NONE &&
        intern_find(&labelling->mutexes, &pointer.value, sizeof pointer.value) == NONE)
        return (struct label){0};

    char *text = pointer.function
                     ? xformat("%s#%" PRIu32 "=0x%" PRIx64, function, pointer.position, pointer.value)
                     : xformat("0x%" PRIx64, pointer.value);
    struct label label = {.key = builder_string(builder, pointer.function ? ARGUMENT_LABEL : MUTEX_LABEL)};

    label.text = builder_string(builder, text);
    free(text);
    return label;
}

static struct label label_of(struct labelling *labelling, struct pointer pointer)
{
    uint32_t index = intern(&labelling->pointers, &pointer, sizeof pointer);

    if (index >= labelling->labels.count)
        array_push(&labelling->labels, make_label(labelling, pointer));
    return labelling->labels.items[index];
}

void pointers_label(struct snapshot *snapshot, struct builder *builder)
{
    uint32_t id_key = builder_string(builder, GOROUTINE_LABEL);
    struct labelling labelling = {.builder = builder};
    ARRAY(struct label) labels = {0};

    find_contended(&labelling, snapshot);
    intern_expect(&builder->profile->label_sets, snapshot->goroutines.count);
    array_each (goroutine, &snapshot->goroutines) {
        struct label_set known = profile_labels(builder->profile, goroutine->sample.labels);

        labels.count = 0;
        array_each (label, &known)
            array_push(&labels, *label);
        array_push(&labels, (struct label){.key = id_key, .text = NONE, .number = goroutine->id});
        if (goroutine->mutex)
            array_push(&labels, label_of(&labelling, (struct pointer){.value = goroutine->mutex}));
        for (size_t i = 0; intern_count(&labelling.families) && i < goroutine->pointer_count; i++) {
            struct label label = label_of(&labelling, snapshot->pointers.items[goroutine->first_pointer + i]);

            if (label.key)
                array_push(&labels, label);
        }
        goroutine->sample.labels = builder_labels(builder, labels.items, labels.count);
    }
    intern_free(&labelling.families);
    intern_free(&labelling.mutexes);
    intern_free(&labelling.pointers);
    array_free(&labelling.labels);
    array_free(&labels);
}
