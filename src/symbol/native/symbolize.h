/* Gives a profile the names that it lacks, from binaries or from its server, and demangles all of them. */
#ifndef SYMBOL_NATIVE_SYMBOLIZE_H
#define SYMBOL_NATIVE_SYMBOLIZE_H

#include "base/progress.h"
#include "symbol/demangle.h"
#include "symbol/native/binary.h"

/* All zeros is the default. */
struct symbolize_mode {
    bool off, skip_binaries, skip_server, skip_dwarf;
    bool force;    /* look up addresses that have names too */
    bool overrule; /* demangle names that the profiler has demangled too */
    enum demangling demangling;
};

/* The value of -symbolize. */
bool symbolize_parse_mode(const char *text, struct symbolize_mode *mode, struct error *err);

/* Speaks Go's /debug/pprof/symbol: a question is "0x10+0x20", and a line of the answer "0x10 name". */
struct symbol_server {
    bool (*ask)(void *context, const char *question, text_buffer *answer, struct error *err);
    void *context;
};

/* Serves all the profiles of one load. The caller sets the first three fields, and zeros the rest. */
struct symbolizer {
    struct symbolize_mode mode;
    struct binary_search search;
    const struct progress *progress;
    ARRAY(struct open_binary) binaries;
    struct interner wanted;            /* for each binary that would have given names, why it did not */
    struct interner told;              /* warnings, which many profiles may share */
    bool has_inlined, has_not_inlined; /* the program of some recording of perf */
};

/*
 * `server` may be NULL. A missing binary is no failure. Another build of the program is, except for a base,
 * which often is of another build.
 */
bool symbolize(struct symbolizer *symbolizer, struct profile *profile, enum side side,
               const struct symbol_server *server, struct error *err);
/* A new string about the names that are still missing, or NULL. */
char *symbolizer_warning(const struct symbolizer *symbolizer);
void symbolizer_free(struct symbolizer *symbolizer);

#endif
