/* Which rows are unfolded, by keys that outlive any result. All zeros is the empty set. */
#ifndef UI_WIDGETS_FOLDS_H
#define UI_WIDGETS_FOLDS_H

#include "base/intern.h"

struct folds {
    struct interner keys;
    ARRAY(bool) open;
};

static inline bool folds_is_open(const struct folds *folds, uint64_t key)
{
    uint32_t index = intern_find(&folds->keys, &key, sizeof key);

    return index < folds->open.count && folds->open.items[index];
}

static inline void folds_set(struct folds *folds, uint64_t key, bool open)
{
    uint32_t index = intern(&folds->keys, &key, sizeof key);

    if (index >= folds->open.count)
        array_push(&folds->open, open);
    else
        folds->open.items[index] = open;
}

static inline void folds_free(struct folds *folds)
{
    intern_free(&folds->keys);
    array_free(&folds->open);
}

#endif
