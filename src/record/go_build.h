/* Builds the test programs of Go packages, on both sides. */
#ifndef RECORD_GO_BUILD_H
#define RECORD_GO_BUILD_H

#include "record/trees.h"

struct go_package {
    char *name; /* its folder from the top of the checkout, or "." */
    char *folders[SIDE_COUNT];
    char *programs[SIDE_COUNT]; /* the base's is NULL if it has no tests there */
};

struct go_build {
    struct trees trees;
    ARRAY(struct go_package) packages;
};

/* The caller frees the build even after a failure. */
bool go_build(struct job *job, struct go_build *build, struct error *err);
void go_build_free(struct go_build *build);

#endif
