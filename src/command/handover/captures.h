/* Files that hold what is loaded, for when its sources would give something else the next time. */
#ifndef COMMAND_HANDOVER_CAPTURES_H
#define COMMAND_HANDOVER_CAPTURES_H

#include "source/load.h"

/* Of one side. All zeros means that its sources can be named as they are. */
struct capture {
    fetched_list sources; /* see `lasting` in struct loaded */
    bool is_in_memory;    /* they do not tell what the side holds, as after a watch or a pin */
    char *folder;         /* where such a side was written; `sources` then has a file for each input */
    size_t latest;        /* the first of those files that has the date of the last */
};

struct session;

/* Adds copies of what a loading has noted. */
void capture_add(struct capture *capture, const fetched_list *lasting);
void capture_free(struct capture *capture);

/* Gives each source of both sides a path. What it has to save, it adds to the session's copies. */
bool captures_save(struct session *session, struct error *err);

#endif
