/*
 * Profiles written as text, and sessions on them. Whatever goes wrong in here fails the test.
 *
 * Each line is a sample: its stack from the root, a value for each type, then any labels.
 *
 *     main;parse;read 10 user=ann bytes:512 wait:3:ms
 *     main;parse+inlined@parse.go:12#4010 5      + joins the frames of a location; # gives its address
 *     main;operator~new;#4020 2                  ~ is a space; a location may have no frames
 *     - 1                                        the empty stack
 *
 * Or it describes the profile, ahead of the samples. Addresses are hexadecimal.
 *
 *     @types samples/count cpu/nanoseconds       without it, events/count
 *     @mapping /bin/app 4000 6000                holds the addresses in that range
 *     @events start|midnight|epoch               samples are single events, with times such as @1500
 *     @default TYPE, @drop PATTERN, @keep PATTERN, @comment TEXT
 */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "command/session.h"

struct profile *test_profile(const char *text);
/* As if from several files: `base` is as for -diff_base. Either may be NULL, but not `first`. */
struct profile *test_merged(const char *first, const char *second, const char *base);

/* Takes the profile, and has the settings of a prompt. */
struct session *test_session_on(struct profile *profile);
struct session *test_session(const char *text);
/* `path` is relative to the top of the source tree. */
struct session *test_session_from_file(const char *path);
void test_session_free(struct session *session);

/* Runs lines as the prompt would, and returns a new string: their output and notes. */
char *test_output(struct session *session, const char *lines);
void test_run(struct session *session, const char *lines);
/* A new string: the error of a line that must fail. */
char *test_failure(struct session *session, const char *line);
/* A new string: the rows of the session's query, as "main;a 10, main;b -5". */
char *test_stacks(struct session *session);

/* Frees `actual`. */
#define assert_owned_equal(actual, expected) test_check_owned(actual, expected, true, __FILE__, __LINE__)
#define assert_owned_contains(actual, part) test_check_owned(actual, part, false, __FILE__, __LINE__)
#define assert_contains(text, part) assert_owned_contains(xstrdup(text), part)
#define assert_stacks(session, expected) assert_owned_equal(test_stacks(session), expected)

void test_check_owned(char *actual, const char *expected, bool whole, const char *file, int line);

/* Unlike cmocka's assertions, this tells the static analyzer that a failure does not return. */
#define require(condition) ((condition) ? (void)0 : test_stop(#condition, __FILE__, __LINE__))
/* For a call that fills `err` when it fails. */
#define require_ok(call, err) ((call) ? (void)0 : test_stop((err)->message, __FILE__, __LINE__))

_Noreturn void test_stop(const char *message, const char *file, int line);

#endif
