/* The reverse of parsing flags. */
#ifndef COMMAND_HANDOVER_REOPEN_H
#define COMMAND_HANDOVER_REOPEN_H

#include "command/session.h"

/* A new string: a shell command that opens what is loaded at that place. Call captures_save first. */
char *reopen_spell(const struct session *session, const struct settings *settings,
                   const struct bookmark *place);

#endif
