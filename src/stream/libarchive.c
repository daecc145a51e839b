#include "stream/libarchive.h"

#include "base/library.h"

#ifdef HAVE_ARCHIVE

static struct libarchive lib;
static const struct library_symbol symbols[] = {ARCHIVE_FUNCTIONS(LIBRARY_SYMBOL)};
static struct library library = {FILE_OF_ARCHIVE, PACKAGE_OF_ARCHIVE, symbols, COUNT_OF(symbols), NULL};

const struct libarchive *const libarchive = &lib;

bool libarchive_new_reader(struct archive **out, struct error *err)
{
    if (!library_load(&library, err))
        return false;
    *out = lib.archive_read_new();
    if (!*out)
        memory_exhausted();
    return true;
}

#endif
