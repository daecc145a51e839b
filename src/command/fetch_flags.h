/* The handlers of the flags that say how to fetch a profile. */
#ifndef COMMAND_FETCH_FLAGS_H
#define COMMAND_FETCH_FLAGS_H

#include "command/flags.h"

bool fetch_flag_duration(struct invocation *invocation, const char *name, const char *value,
                         struct error *err);
bool fetch_flag_max_input(struct invocation *invocation, const char *name, const char *value,
                          struct error *err);
bool fetch_flag_path(struct invocation *invocation, const char *name, const char *value, struct error *err);
bool fetch_flag_ssh(struct invocation *invocation, const char *name, const char *value, struct error *err);
/* Its errors never quote a header. */
bool fetch_flag_header(struct invocation *invocation, const char *name, const char *value, struct error *err);

#endif
