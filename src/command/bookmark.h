/* A place in the UI, in terms that outlast the program, so that flags can lead back to it. */
#ifndef COMMAND_BOOKMARK_H
#define COMMAND_BOOKMARK_H

#include "base/error.h"
#include "command/view_id.h"

/* It owns its strings, and any may be NULL. */
struct bookmark {
    enum view_id view;
    bool differential; /* of Flame */
    char *select;      /* what the row under the cursor is called */
    char *at;          /* which of the rows so called: a line of Source, a route in a call tree, or a row */
    char *within;      /* the middle of Calls, the zoom of Flame, or the row of Stats that Events lists */

    /* What a ticket is about. No flag sets these. */
    char *function;
    char *finding; /* the summary of the one that is selected */
};

/* The value of -view. */
bool bookmark_parse_view(struct bookmark *bookmark, const char *name, struct error *err);
/* A new string. */
char *bookmark_view_name(const struct bookmark *bookmark);
void bookmark_free(struct bookmark *bookmark);

#endif
