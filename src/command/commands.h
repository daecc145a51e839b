/* One row for each command. A flag, a script, the prompt and a key all run the same row. */
#ifndef COMMAND_COMMANDS_H
#define COMMAND_COMMANDS_H

#include "command/session.h"
#include "command/view_id.h"

enum command_arguments {
    ARGS_NONE,
    ARGS_FILTERS,     /* [N] [focus]... [-ignore]... [-cum] [>file] */
    ARGS_TAG_FILTERS, /* the same, with the words taken as tagfocus and tagignore */
    ARGS_STATS,       /* the same as ARGS_FILTERS, with by=KEY, and a column such as -p99 to sort by */
    ARGS_FUNCTION,    /* a pattern, then the same */
    ARGS_SUBJECT,     /* the same, but the pattern may be left out */
    ARGS_TEXT,        /* the rest of the line */
    ARGS_SOURCE,      /* the same, and it may follow = or += like the value of an option */
    ARGS_PATHS,       /* the rest of the line, naming files */
};

struct request;

/* Where a command writes. */
struct console {
    FILE *out;
    void (*note)(void *context, const char *text); /* warnings and confirmations */
    void *context;
    size_t row_limit; /* of a report that goes to `out` */
    bool has_views;
    const struct settings *shown; /* what the views show, if that is more than the session's */
    const struct bookmark *here;  /* and where the user is in them */
};

typedef bool command_fn(struct session *session, const struct request *request, const struct console *console,
                        struct error *err);

struct command {
    const char *name;
    const char *aliases; /* separated by spaces; may be NULL */
    enum command_arguments arguments;
    const char *help;
    report_fn *report; /* a command with a report is also a flag */
    command_fn *run;
    enum view_id view;     /* that it opens in the UI; Log if none */
    const char *extension; /* of a report that is a file format; without the dot */
    int prompt_rows;       /* the node count at the prompt, if none is set */
    bool clears_filters;   /* also those of the last report command, which a view still shows */
    bool is_flag;          /* though it has no `report` */
    bool has_formats;
    bool compares;
    bool shows_last; /* of a series of snapshots, which a report with one of pprof's names adds up */
    bool is_binary;  /* never written to a terminal, nor beside another report; needs an extension */
};

struct command_table {
    const struct command *items;
    size_t count;
};

extern const struct command_table commands;

enum redirection {
    REDIRECT_NONE,    /* the output option alone decides */
    REDIRECT_REPLACE, /* >FILE */
    REDIRECT_APPEND,  /* >>FILE */
};

/* One use of a command. Its strings are in the session's pool. */
struct request {
    const struct command *command; /* NULL if the line only set an option */
    const struct option *option;   /* that option */
    struct settings settings;      /* the session's, with what the arguments change for this command alone */
    const char *argument;
    const char *likely_meant; /* "cum" or "flat", if a word to ignore looks like a slip for it */
    enum redirection redirection;
    bool counted; /* the arguments gave a node count */
    bool adds;    /* with += */
    bool is_flag;
};

const struct command *command_find(const char *name);

static inline bool command_is_flag(const struct command *command)
{
    return command && (command->report || command->is_flag);
}

bool command_run(struct session *session, const struct request *request, const struct console *console,
                 struct error *err);
/* Notes where downloads were saved, as far as that is news. */
void command_tell_copies(struct session *session, const struct console *console);
/* Prints the lines that describe the profile. */
bool command_print_header(struct session *session, FILE *out, struct error *err);
void console_notef(const struct console *console, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
