/* Everything that takes a function's name or its file apart. */
#include "symbol/names.h"

#include "profile/builder.h"
#include "symbol/demangle.h"
#include "symbol/ownership.h"
#include "symbol/package.h"
#include "symbol/stable_name.h"
#include "targets.h"

static void guess_owner(const char *name, const char *file)
{
    struct builder builder;
    struct ownership ownership;

    builder_init(&builder);

    uint32_t function = builder_function(&builder, (struct function){.name = builder_string(&builder, name),
                                                                     .file = builder_string(&builder, file)});
    struct profile *profile = builder_freeze(&builder);

    ownership_init(&ownership, profile, NULL);
    ownership_of_function(&ownership, function, NONE);
    ownership_free(&ownership);
    profile_free(profile);
}

static void take_apart(const char *name, const char *file)
{
    struct name_part part = name_find_package(name, file);
    struct package package = package_of(name, file, "");
    char *stable = name_stable(name, file);
    struct closure_name closure;

    if (part.start + part.length > strlen(name) || !*package.name)
        abort();
    if (name_parse_closure(stable, &closure)) {
        if (MAX(closure.parent, closure.enclosing) > strlen(stable))
            abort();
        free(closure.family);
    }
    for (enum shortening level = 0; level < SHORTEN_LEVELS; level++)
        free(name_shorten(name, level));
    free(name_package(name));
    guess_owner(name, file);
    free(stable);
    free(package.name);
}

bool fuzz_names(const char *text)
{
    string_list lines = text_split(text, "\n");
    const char *name = lines.count ? lines.items[0] : "", *file = lines.count > 1 ? lines.items[1] : "";

    take_apart(name, file);
    for (enum demangling level = 0; level <= DEMANGLE_NONE; level++) {
        char *demangled = demangle(name, file, level);

        if (demangled)
            take_apart(demangled, file);
        free(demangled);
    }
    string_list_free(&lines);
    return true;
}
