#include "symbol/native/debug_links.h"

#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"

#ifdef HAVE_DW

#include <dwarf.h>

static bool is_special(const char *root, const char *folder, const char *name)
{
    char *path = xformat("%s/%s/%s", root, folder, name);
    struct stat status;
    bool special = stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);

    free(path);
    return special;
}

/* A new string. */
static char *folder_of(const char *path)
{
    return strchr(path, '/') ? xstrndup(path, (size_t)(path_base(path) - path) - 1) : xstrdup(".");
}

/* The search for a shared file also tries its bare name, and a folder of its own. */
static bool holds_special(const char *root, const char *folder, const char *name)
{
    char *shared = xformat(".dwz/%s", path_base(name));
    bool special = is_special(root, folder, name) || is_special(root, folder, path_base(name)) ||
                   is_special(root, folder, shared);

    free(shared);
    return special;
}

/* Beside the binary, and under each root with each tail of the binary's folder. */
static bool leads_to_special(const char *binary, const char *link, const char *debug_path)
{
    char *folder = folder_of(binary);
    char *name = link ? xstrdup(link) : xformat("%s.debug", path_base(binary));
    string_list roots = text_split(debug_path, ":");
    bool special = holds_special(folder, "", name) || holds_special(folder, ".debug", name) ||
                   (*name == '/' && is_special("", "", name));

    array_each (root, &roots) {
        if (**root != '/')
            continue;
        special |= holds_special(*root, "", name);
        for (const char *tail = folder; tail && *tail; tail = strchr(tail + 1, '/'))
            special |= holds_special(*root, tail, name);
    }
    string_list_free(&roots);
    free(name);
    free(folder);
    return special;
}

bool debug_link_may_block(const char *binary, const char *link, const char *debug_path)
{
    char *real = realpath(binary, NULL);
    bool blocks =
        leads_to_special(binary, link, debug_path) || (real && leads_to_special(real, link, debug_path));

    free(real);
    return blocks;
}

/* FOLDER/NAME, taken from the real folder of the file at `path` unless either is absolute. */
static bool is_special_from(const char *path, const char *folder, const char *name)
{
    char *real = realpath(path, NULL), *home = folder_of(real ? real : path);
    bool special =
        *name == '/' ? is_special("", "", name) : is_special(*folder == '/' ? "" : home, folder, name);

    free(home);
    free(real);
    return special;
}

static const char *shared_link(Dwarf *dwarf)
{
    const char *name;
    const void *build_id;

    return elfutils.dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &build_id) > 0 ? name : NULL;
}

bool debug_link_shared_may_block(Dwarf *dwarf, const char *path)
{
    const char *name = shared_link(dwarf);

    if (name && is_special_from(path, "", name))
        return true;

    Dwarf *shared = elfutils.dwarf_getalt(dwarf);

    return shared && shared_link(shared); /* no tool makes a chain, so it is not followed */
}

static const char *read_own_text(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    const char *text = elfutils.dwarf_formstring(elfutils.dwarf_attr(entry, name, &attribute));

    return text ? text : "";
}

static bool split_may_block(Dwarf_Die *skeleton, const char *path, unsigned attribute)
{
    const char *name = read_own_text(skeleton, attribute);

    return *name && (is_special_from(path, "", name) ||
                     is_special_from(path, read_own_text(skeleton, DW_AT_comp_dir), name));
}

bool debug_link_follow_split(Dwarf_Die *skeleton, const char *path, Dwarf_Die *contents)
{
    char *real = realpath(path, NULL), *package = xformat("%s.dwp", real ? real : path);
    bool blocks = is_special_from(path, "", package) || split_may_block(skeleton, path, DW_AT_dwo_name) ||
                  split_may_block(skeleton, path, DW_AT_GNU_dwo_name);

    free(package);
    free(real);
    return !blocks &&
           elfutils.dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, contents, NULL, NULL, NULL) == 0 &&
           contents->addr && !shared_link(elfutils.dwarf_cu_getdwarf(contents->cu));
}

#endif
