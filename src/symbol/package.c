#include "symbol/package.h"

#include "base/path.h"
#include "symbol/names.h"
#include "symbol/origin.h"

/* Go spells a dot in the last part of a package's path as %2e. */
static char *unescape_dots(const char *text, size_t length)
{
    text_buffer out = {0};

    for (size_t i = 0; i < length; i++) {
        bool escaped = text_starts_with(text + i, "%2e");

        text_append(&out, escaped ? "." : text + i, 1);
        i += escaped ? 2 : 0;
    }
    return text_take(&out);
}

struct package package_of(const char *name, const char *file, const char *binary)
{
    struct name_part part = name_find_package(name, file);
    const char *folder = origin_go_standard(file), *base = path_base(file);

    if (part.length)
        return (struct package){unescape_dots(name + part.start, part.length), PACKAGE_BY_NAME};
    if (!folder && *file != '/' && origin_is_go(file) && base > file)
        folder = file;
    if (folder)
        return (struct package){xstrndup(folder, (size_t)(base - folder - 1)), PACKAGE_BY_FOLDER};
    if (!origin_is_unknown(file) && *base)
        return (struct package){xstrdup(base), PACKAGE_BY_FILE};
    if (*binary == '[')
        return (struct package){xstrdup(binary), PACKAGE_BY_BINARY};
    if (*binary)
        return (struct package){xformat("[%s]", path_base(binary)), PACKAGE_BY_BINARY};
    return (struct package){xstrdup("<unknown>"), PACKAGE_UNKNOWN};
}
