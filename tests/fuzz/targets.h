/*
 * The fuzz targets: each reader by its name in lower case, with - for other marks; "file", which unpacks its
 * input and detects the format; and those below, without their prefix. None opens a socket.
 */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "profile/profile.h"

/* Aborts if there is no such target. True if the input was accepted, or for the prompt its last line. */
bool fuzz_one(const char *target, const uint8_t *bytes, size_t size);

bool fuzz_prompt(const char *text);
/* One word on each line. */
bool fuzz_flags(const char *text);
/* A URL on the first line, and then an answer, which is read both as the index page and as symbols. */
bool fuzz_server(const char *text);
/* A source on a profiling server and its base_time, each on a line; then for each request in turn a line
 * "== STATUS" and the answer. */
bool fuzz_profilers(const uint8_t *bytes, size_t size);
/* A function's name, and on the second line its file. */
bool fuzz_names(const char *text);
/* The memory of a Go program. Its first byte has 1 for words of 32 bits, and 2 for big-endian ones. */
bool fuzz_go_table(const uint8_t *bytes, size_t size);

/* Runs lines of the prompt. Takes the profile. */
bool fuzz_run_script(struct profile *profile, const char *script);

#endif
