/* A function that can fail returns false and fills its caller's error. Only the top prints. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/memory.h"

struct error {
    char message[1024];
};

void error_format(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
void error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

/* Both are false, and macros so that the compiler knows it. error_wrap puts "context: " in front. */
#define error_set(err, ...) (error_format(err, __VA_ARGS__), error_failed())
#define error_wrap(err, ...) (error_prefix(err, __VA_ARGS__), error_failed())

static inline bool error_failed(void)
{
    return false;
}

/* Writes "pproftui: message" as one line on standard error, with control bytes escaped. */
void error_print(const char *message);

#endif
