#include "symbol/jvm_source.h"

#include <glob.h>
#include <unistd.h>

#include "base/text.h"

/* As Maven, Gradle and sbt lay them out. The main set comes before those of tests. */
static const char *const source_sets[] = {"src/main/java",
                                          "src/main/kotlin",
                                          "src/main/scala",
                                          "src/main/groovy",
                                          "src/*/java",
                                          "src/*/kotlin",
                                          "src/*/scala",
                                          "src/*/groovy",
                                          "src",
                                          "java"};
static const char *const modules[] = {"", "*/", "*/*/"};

static const char *const extensions[] = {".java", ".kt", ".scala", ".groovy"};

bool jvm_is_source(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (text_ends_with(path, extensions[i]))
            return true;
    return false;
}

static bool has_build_file(const char *folder)
{
    static const char *const names[] = {"pom.xml", "settings.gradle", "settings.gradle.kts", "build.sbt"};
    bool found = false;

    for (size_t i = 0; i < COUNT_OF(names) && !found; i++) {
        char *path = xformat("%s/%s", folder, names[i]);

        found = access(path, F_OK) == 0;
        free(path);
    }
    return found;
}

char *jvm_find_source(const char *folder, bool is_top, const char *path, bool (*is_usable)(const char *path))
{
    int stem = (int)(strrchr(path, '.') - path);
    text_buffer pattern = {0};
    glob_t sets = {0};
    char *found = NULL;

    for (const char *at = folder; *at; at++)
        text_addf(&pattern, strchr("\\*?[]", *at) ? "\\%c" : "%c", *at);

    size_t depths = is_top || has_build_file(folder) ? COUNT_OF(modules) : 1;

    text_add(&pattern, "/.");
    glob(text_of(&pattern), 0, NULL, &sets);
    for (size_t i = 0; i < depths * COUNT_OF(source_sets); i++) {
        char *set = xformat("%.*s%s%s", (int)pattern.count - 1, pattern.items,
                            modules[i / COUNT_OF(source_sets)], source_sets[i % COUNT_OF(source_sets)]);

        glob(set, GLOB_APPEND, NULL, &sets);
        free(set);
    }
    for (size_t i = 0; !found && i < sets.gl_pathc * COUNT_OF(extensions); i++) {
        char *candidate = xformat("%s/%.*s%s", sets.gl_pathv[i / COUNT_OF(extensions)], stem, path,
                                  extensions[i % COUNT_OF(extensions)]);

        if (is_usable(candidate))
            found = candidate;
        else
            free(candidate);
    }
    globfree(&sets);
    array_free(&pattern);
    return found;
}
