/* The flags that ask for a recording. */
#ifndef COMMAND_RECORD_FLAGS_H
#define COMMAND_RECORD_FLAGS_H

#include "command/flags.h"

bool record_flag_text(struct invocation *invocation, const char *name, const char *value, struct error *err);
bool record_flag_budget(struct invocation *invocation, const char *name, const char *value,
                        struct error *err);
bool record_flag_runs(struct invocation *invocation, const char *name, const char *value, struct error *err);
/* Once all are parsed. With -bench, the words that are no flags become its packages. */
bool record_flags_check(struct invocation *invocation, struct error *err);

#endif
