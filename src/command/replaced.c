#include "command/replaced.h"

#include "base/text.h"

static const struct {
    const char *name, *advice;
} rows[] = {
    {"eog", "starts no viewer here: use web, or svg and open the file"},
    {"evince", "starts no viewer here: use pdf and open the file"},
    {"gv", "starts no viewer here: use ps and open the file"},
    {"kcachegrind", "starts no viewer here: use callgrind and open the file"},
    {"weblist", "makes no web page here: use list or disasm, or the Source view"},
    {"no_browser", "is not needed, as no web server runs: use the terminal views, or svg for a picture"},
    {"tools", "is not needed, as symbols are read in process: use PATH to choose the objdump of disasm"},
};

const char *replaced_advice(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (text_equal(rows[i].name, name))
            return rows[i].advice;
    return NULL;
}
