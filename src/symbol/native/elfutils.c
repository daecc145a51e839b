#include "symbol/native/elfutils.h"

#ifdef HAVE_DW

#define ELFUTILS_SYMBOL(name) {#name, &elfutils.name},

struct elfutils elfutils;
static const struct library_symbol symbols[] = {ELFUTILS_FUNCTIONS(ELFUTILS_SYMBOL)};
/* libdw brings libelf with it. */
static struct library library = {FILE_OF_DW, PACKAGE_OF_DW, symbols, COUNT_OF(symbols), NULL};

bool elfutils_load(struct error *err)
{
    return library_load(&library, err);
}

#else

bool elfutils_load(struct error *err)
{
    return library_absent("read binaries", HEADERS_OF_DW, err);
}

#endif
