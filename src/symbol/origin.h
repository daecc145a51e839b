/* What the path of a source file says about whose code it holds. Nothing here looks at the file system. */
#ifndef SYMBOL_ORIGIN_H
#define SYMBOL_ORIGIN_H

#include "base/text.h"

/* Empty, or one of the words that profilers put in place of a file. */
bool origin_is_unknown(const char *path);
/* Go, or assembly that might be Go's. */
bool origin_is_go(const char *path);
bool origin_is_kernel(const char *binary);
/* Where the folder starts that marks a dependency or a runtime, such as node_modules. NULL without one. */
const char *origin_library(const char *path);
/* The @ of a Go module's version, or NULL. */
const char *origin_go_version(const char *path);
/* Whether a path or a function's name starts as one in Go's standard library does. */
bool origin_starts_standard(const char *text);
/* The path below GOROOT/src, if it has that shape, which a user's src/log/log.go has too. Otherwise NULL. */
const char *origin_go_standard(const char *path);

#endif
