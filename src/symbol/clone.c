#include "symbol/clone.h"

#include "symbol/words.h"

#define COMMON_KINDS "isra part constprop cold llvm lto_priv"
#define ALL_KINDS COMMON_KINDS " localalias __uniq specialized"

const char *clone_find_suffix(const char *name)
{
    const char *end = name + strlen(name), *suffix = end;

    for (const char *dot = end; dot-- > name + 1;) {
        if (*dot != '.')
            continue;

        size_t length = (size_t)(end - dot - 1);
        bool numbered = end != suffix;

        if (is_one_of(dot + 1, length, ALL_KINDS) && (numbered || text_starts_with(dot, ".cold")))
            suffix = dot;
        else if (numbered || !length || strspn(dot + 1, "0123456789") != length)
            break;
        end = dot;
    }
    return suffix;
}

bool clone_follows_first_dot(const char *name)
{
    const char *dot = strchr(name, '.');

    return dot && is_one_of(dot + 1, strcspn(dot + 1, "."), COMMON_KINDS);
}
