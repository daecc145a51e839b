/* Runs the report of a command, and decides where it goes: to the console or to a file. */
#ifndef COMMAND_RUN_REPORT_H
#define COMMAND_RUN_REPORT_H

#include "command/commands.h"

command_fn run_report;

#endif
