/* Scripted keys against the screens in saved/. UPDATE_SCREENS=1 rewrites those: read the diff afterwards. */
#ifndef TESTS_SAVED_H
#define TESTS_SAVED_H

#include "driver.h"

struct screen {
    const char *name;
    const char *command_line; /* NULL if the profile is `made_up` */
    int width, height;
    const char *keys;
    const char *made_up;
    bool ascii;
    struct profile *(*simulate)(void); /* in place of both */
};

/* Runs a group with one test for each screen, and returns how many failed. */
int saved_check(const struct screen *screens, size_t count);

#endif
