/* What marks a profile of goroutines, and the labels that a dump gives them. */
#ifndef PROFILE_GOROUTINES_H
#define PROFILE_GOROUTINES_H

#include "base/text.h"
#include "profile/profile.h"

#define STATE_LABEL "state"
#define WAITED_LABEL "waited" /* in minutes */
#define CREATOR_LABEL "created_by"
#define GOROUTINE_LABEL "goroutine" /* the id, a number */
#define MUTEX_LABEL "mutex"         /* the address of the one that it asks for */
/* "main.(*Ledger).Append#0=0xb09c60": a pointer that may tell whose mutex a function has. Leaf first. */
#define ARGUMENT_LABEL "argument"

#define ARGUMENTS_KEPT 3

/* Labels that tell one goroutine from its like, and mean nothing in another process. */
static inline bool goroutine_label_identifies(const char *key)
{
    return text_equal(key, GOROUTINE_LABEL) || text_equal(key, MUTEX_LABEL) ||
           text_equal(key, ARGUMENT_LABEL);
}

static inline bool profile_counts_goroutines(const struct profile *profile)
{
    return profile->types.count == 1 && profile_type_is(profile, 0, TYPE_GOROUTINES);
}

/* Whether it has a dump's goroutines, one to a sample. */
static inline bool profile_has_goroutine_ids(const struct profile *profile)
{
    uint32_t key = intern_find_string(&profile->strings, GOROUTINE_LABEL);

    if (!profile_counts_goroutines(profile) || key == NONE ||
        intern_find_string(&profile->strings, STATE_LABEL) == NONE)
        return false;
    array_each (sample, &profile->samples) {
        struct label_set set = profile_labels(profile, sample->labels);

        array_each (label, &set)
            if (label->key == key && label->text == NONE)
                return true;
    }
    return false;
}

/* The length of "main.(*Ledger)" in the name of a method or of a closure in one; else 0. */
static inline size_t go_receiver_length(const char *function)
{
    const char *open = strstr(function, ".(*"), *close = open ? strstr(open, ").") : NULL;

    return close ? (size_t)(close + 1 - function) : 0;
}

/* The frames between a call of Lock and the scheduler. */
static inline bool go_is_lock_plumbing(const char *function)
{
    return text_starts_with(function, "runtime.") || text_starts_with(function, "sync.") ||
           text_starts_with(function, "internal/");
}

#endif
