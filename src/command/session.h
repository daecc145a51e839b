/* An open profile and the settings in force, with undo. A command that fails changes none of it. */
#ifndef COMMAND_SESSION_H
#define COMMAND_SESSION_H

#include "command/bookmark.h"
#include "command/handover/captures.h"
#include "command/options.h"
#include "command/watch.h"
#include "profile/merge.h"
#include "source/server/times.h"

typedef ARRAY(struct settings) settings_list;

struct key_binding {
    int code;
    const char *command;
};

struct session {
    struct sources sources;
    part_list parts; /* what is loaded: the new side, then each base that was set, added or pinned */
    file_set source_files[SIDE_COUNT];     /* what the parts were read from */
    struct capture captures[SIDE_COUNT];   /* and where that can be read again */
    file_set text_reports, binary_reports; /* the files that reports have gone to */
    string_list notes;                     /* what the latest loading has to tell the user */
    string_list copies;                    /* a line for each download, on where it was saved */
    size_t copies_told;
    struct server_times times; /* what a profiling server's parts are of */
    size_t changes;            /* of the parts, so far */
    bool has_untold_notes;     /* from a loading that an option set off */
    struct profile *profile;   /* derived from the parts */
    struct profile *retired;   /* the one before, which a view may still point into */
    struct progress progress;  /* whoever drives the session may set it at any time */
    struct result_cache cache;
    struct settings settings, initial;
    settings_list undo, redo;
    string_list pool; /* the strings of all settings */
    ARRAY(struct key_binding) bindings;
    choice_list choices; /* what the last source offered in place of a profile */
    size_t picked;       /* among them */
    size_t offer_count;  /* grows each time that they are to be shown */
    struct watch watch;
    struct bookmark opening; /* where the command line asks the UI to open */
    bool gate_tripped;
    bool finished;
};

/* A session does not move once it is initialized. */
void session_init(struct session *session);
/* Loads the sources, and checks the settings against the profile. */
bool session_open(struct session *session, struct error *err);
void session_free(struct session *session);

/* Opens other sources in place of all, and keeps the settings that still apply. */
bool session_open_other(struct session *session, const string_list *names, struct error *err);
/* Opens one of the choices, which stay on offer. */
bool session_pick(struct session *session, size_t index, struct error *err);
/* Reads the new side again. The base stays, unless both are a server's, whose times move together. */
bool session_reload(struct session *session, struct error *err);
/* What that reads, and for which times. */
struct sources session_plan_reload(const struct session *session, struct server_times *times);
/* Likewise, from what has been read already. */
bool session_take_reloaded(struct session *session, const struct loaded *fresh,
                           const struct server_times *times, struct error *err);
/* Fetches the query's `time` and `base_time`, for the sides that are a server's and are of another time. */
bool session_follow_times(struct session *session, const struct query *query, struct error *err);
/* Makes the new side the base as well. */
bool session_pin_base(struct session *session, struct error *err);
/* Replaces the base or adds to it; "" clears it. The new side is not read again. */
bool session_set_base(struct session *session, const char *source, bool add, bool subtract,
                      struct error *err);

/* Checks the settings, then puts them in force as one step of undo. */
bool session_apply(struct session *session, const struct settings *settings, struct error *err);
bool session_undo(struct session *session, struct error *err);
bool session_redo(struct session *session, struct error *err);

/* Puts back the options in which `flagged` differs from the defaults, and makes the outcome the start of
 * undo. */
void session_start_from(struct session *session, const struct settings *flagged);
/* The command that `bind` gave a key, or NULL. */
const char *session_binding(const struct session *session, int code);

/* For saved copies, in which a server's ranges are all there is. */
struct settings session_settings_for_copies(const struct session *session, struct settings settings);

/* Whether the new side is a series of which the query is to see only the last. */
bool session_shows_last(const struct session *session, const struct query *query);

static inline bool session_is_watching(const struct session *session)
{
    return session->settings.watch > 0;
}

#endif
