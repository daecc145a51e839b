/* The command that shows the call graph in a browser. Its row is in commands.c. */
#ifndef COMMAND_WEB_H
#define COMMAND_WEB_H

#include "command/commands.h"

command_fn run_web;

#endif
