#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

void error_format(struct error *err, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    err->kind = ERROR_FAULT;
    err->is_advice = false;
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
}

void error_prefix(struct error *err, const char *format, ...)
{
    char context[sizeof err->message / 2]; /* a long context must leave room for the cause */
    struct error cause = *err;
    va_list args;

    va_start(args, format);
    vsnprintf(context, sizeof context, format, args);
    va_end(args);
    error_format(err, "%s: %s", context, cause.message);
    err->kind = cause.kind;
    err->is_advice = cause.is_advice;
}

void error_print(const char *message)
{
    char *safe = text_escaped(message);

    fflush(stdout);
    fprintf(stderr, "pproftui: %s\n", safe);
    free(safe);
}
