#include "base/path.h"

#include "base/text.h"

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

char *path_clean(const char *path)
{
    text_buffer out = {0};
    size_t root = *path == '/';
    size_t removable = 0; /* parts that a ".." can take back */

    text_append(&out, "/", root);
    for (const char *part = path; *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        bool here = length == 0 || (length == 1 && *part == '.');
        bool up = length == 2 && text_starts_with(part, "..");

        if (up && removable) {
            removable--;
            while (out.count > root && out.items[--out.count] != '/')
                continue;
        } else if (!here && !(up && root)) {
            text_append(&out, "/", out.count > root);
            text_append(&out, part, length);
            removable += !up;
        }
        part += length;
    }
    text_append(&out, ".", *path && !out.count);
    return text_take(&out);
}
