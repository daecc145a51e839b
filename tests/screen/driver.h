/* Drives the UI with no terminal. Whatever goes wrong in here fails the test. */
#ifndef TESTS_DRIVER_H
#define TESTS_DRIVER_H

#include "../unit/support.h"
#include "ui/app.h"

/* Command lines, for driver_session. */
#define DEMO_SOURCE "-source_path=data/demo -trim_path=example.com/demo "
#define CPU DEMO_SOURCE "data/cpu-before.pb.gz"
#define HEAP DEMO_SOURCE "data/heap-before.pb.gz"

struct driver {
    struct session *session;
    struct app app;
    struct canvas canvas;
};

/*
 * The fixtures of a cmocka group. Between them, the working folder and HOME are a temporary folder in which
 * "data" leads to the sample profiles, and the environment leads to no other source code.
 */
int driver_enter_scratch(void **unused);
int driver_leave_scratch(void **unused);
/* The absolute path of the top of the source tree. */
const char *driver_source_tree(void);

/* Opens the profiles that a command line names. Its words are separated by spaces. */
struct session *driver_session(const char *command_line);

/* Takes the session. Like a terminal, a driver draws at the start and after each key and resize. */
struct driver *driver_start(struct session *session, int width, int height, bool ascii);
/* Also forgets the saved history, so that no test depends on another. */
void driver_stop(struct driver *driver);
void driver_resize(struct driver *driver, int width, int height);
void driver_press(struct driver *driver, struct key key);
/* Types the text. A newline is Enter; other keys are as in <Escape>, <C-r>, <Down*3> and <Click 10,4>. */
void driver_type(struct driver *driver, const char *keys);

#endif
