/*
 * A temporary copy of each side's files. It lies at the checkout's own path below a root of its own, where
 * links stand for all that surrounds the checkout. So a go.work above it, or a module replaced by ../other,
 * is found.
 */
#ifndef RECORD_TREES_H
#define RECORD_TREES_H

#include "record/job.h"

struct trees {
    char *top; /* of the checkout */
    char *roots[SIDE_COUNT];
};

/* For the checkout that holds the folder. The caller frees the trees even after a failure. */
bool trees_make(struct job *job, const char *folder, struct trees *trees, struct error *err);
void trees_free(struct trees *trees);

/* A new string: what stands for an absolute path on one side. */
char *trees_copy_of(const struct trees *trees, enum side side, const char *path);
/* The reverse, or NULL. */
const char *trees_original_of(const struct trees *trees, enum side side, const char *path);
/* What follows the top of the checkout, which is "" or begins with a slash; NULL for a path outside it. */
const char *trees_within(const struct trees *trees, const char *path);

#endif
