/* What pprof has and we lack, each with what to use in its place. */
#ifndef COMMAND_REPLACED_H
#define COMMAND_REPLACED_H

/* A sentence that goes on from the name of the flag or command; NULL if it is none of these. */
const char *replaced_advice(const char *name);

#endif
