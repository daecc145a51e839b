/* Commands that choose a range of time, and what goes with it, in one step. */
#ifndef COMMAND_TIME_COMMANDS_H
#define COMMAND_TIME_COMMANDS_H

#include "command/commands.h"

command_fn run_during, run_burst, run_against_rest;

#endif
