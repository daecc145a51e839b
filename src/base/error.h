/* A function that can fail returns false and fills its caller's error. Only the top prints. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/memory.h"

/* What a caller may act on. The message is only for people. */
enum error_kind {
    ERROR_FAULT,
    ERROR_CANCELLED,
    ERROR_UNSUPPORTED, /* the input may be sound, but is past a limit or needs something that is missing */
    ERROR_CUT,         /* compressed data ends early, though what came before is sound */
    ERROR_FOREIGN,     /* the input is no profile at all, as opposed to a damaged one */
    ERROR_GARBLED,     /* the input is bytes of no known kind, so it could be either */
};

struct error {
    enum error_kind kind;
    bool is_advice; /* the input is another profiler's, and the message says how to get one that opens */
    char message[1024];
};

void error_format(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
void error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

/* All are false, and macros so that the compiler knows it. error_wrap puts "context: " in front. */
#define error_set(err, ...) (error_format(err, __VA_ARGS__), error_failed())
#define error_set_kind(err, of, ...) (error_format(err, __VA_ARGS__), (err)->kind = (of), error_failed())
#define error_cancel(err) error_set_kind(err, ERROR_CANCELLED, "cancelled")
#define error_wrap(err, ...) (error_prefix(err, __VA_ARGS__), error_failed())

static inline bool error_failed(void)
{
    return false;
}

/* Writes "pproftui: message" as one line on standard error, with control bytes escaped. */
void error_print(const char *message);

/* Whether it says that an input is of a known kind, but not sound. */
static inline bool error_is_damage(const struct error *err)
{
    return err->kind == ERROR_FAULT || err->kind == ERROR_CUT;
}

#endif
