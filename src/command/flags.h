/* The command line. Reports and options come from their own tables; the other flags are listed here. */
#ifndef COMMAND_FLAGS_H
#define COMMAND_FLAGS_H

#include "command/commands.h"
#include "record/record.h"

struct invocation {
    struct session *session; /* receives the sources and the settings */
    const struct command *report;
    const char *argument;
    struct record_plan plan;
    bool repl, help, version;
    bool compact_labels_given;
    const char *notice; /* to tell the user before starting */
};

struct flag {
    const char *name;
    bool takes_value;
    const char *help;
    bool (*apply)(struct invocation *invocation, const char *name, const char *value, struct error *err);
};

struct flag_table {
    const struct flag *items;
    size_t count;
};

extern const struct flag_table flags;

/* A failure is wrong usage. */
bool flags_parse(struct invocation *invocation, int count, char *const *words, struct error *err);
/* Loads the sources, and adds what the command line gives cause to say to the session's notes. */
bool flags_open(const struct invocation *invocation, struct error *err);

#endif
