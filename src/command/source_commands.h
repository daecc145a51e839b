/* The commands that change what is open. Their rows are in commands.c. */
#ifndef COMMAND_SOURCE_COMMANDS_H
#define COMMAND_SOURCE_COMMANDS_H

#include "command/commands.h"

command_fn run_open, run_pick, run_reload, run_base, run_pin, run_pause, run_save;

#endif
