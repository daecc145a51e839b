/*
 * A filter meets names, files and binaries alike, so no one shape of pattern is exact: ^main\. also matches
 * the file main.go. We therefore try the short pattern on the profile, and mend it where it errs.
 */
#include "query/package_pattern.h"

#include <ctype.h>

#include "base/path.h"
#include "base/pattern.h"
#include "symbol/names.h"
#include "symbol/package.h"

struct survey {
    struct interner prefixes; /* patterns for the members whose names hold the package */
    struct interner places;   /* patterns for the files and binaries of the other members */
    struct interner names;    /* those members again, by name */
    struct interner others;   /* the names, files and binaries of all that is no member */
    bool unnamed;             /* a member has no name */
};

static void add_pattern(struct interner *set, const char *before, const char *text, size_t length,
                        const char *after)
{
    char *part = xstrndup(text, length), *quoted = pattern_quote(part);
    char *pattern = xformat("%s%s%s", before, quoted, after);

    intern_string(set, pattern);
    free(pattern);
    free(quoted);
    free(part);
}

static void count_frame(struct survey *survey, const char *wanted, const char *name, const char *file,
                        const char *binary)
{
    struct package package = package_of(name, file, binary);

    if (!text_equal(package.name, wanted)) {
        intern_string(&survey->others, name);
        intern_string(&survey->others, file);
        intern_string(&survey->others, binary);
    } else if (package.basis == PACKAGE_BY_NAME) {
        struct name_part part = name_find_package(name, file);
        size_t end = part.start + part.length + 1;
        bool nests = name[end - 1] == '/' ||
                     (name[end - 1] == '.' && memchr(name, '.', end - 1) && !memchr(name, '/', end));

        /* In Java, a small letter would start a package inside this one. */
        add_pattern(&survey->prefixes, "^", name, end + (name[end - 1] == ':'),
                    nests && isupper((unsigned char)name[end]) ? "[A-Z]" : "");
    } else {
        const char *place = path_base(package.basis == PACKAGE_BY_BINARY ? binary : file);

        if (package.basis != PACKAGE_UNKNOWN)
            add_pattern(&survey->places, "(^|/)", place, strlen(place), "$");
        if (*name)
            add_pattern(&survey->names, "^", name, strlen(name), "$");
        survey->unnamed |= !*name;
    }
    free(package.name);
}

static void survey_profile(struct survey *survey, const struct profile *profile, const char *package)
{
    struct interner seen = {0};

    for (uint32_t i = 0; i < intern_count(&profile->locations); i++) {
        const struct location *location = profile_location(profile, i);
        uint32_t binary =
            location->mapping == NONE ? EMPTY_STRING : profile->mappings.items[location->mapping].file;

        for (uint32_t line = 0; line < MAX(location->line_count, 1); line++) {
            uint32_t index = location->line_count ? location->lines[line].function : NONE;
            struct function function =
                index == NONE ? (struct function){0} : *profile_function(profile, index);
            uint32_t known = intern_count(&seen);

            if (intern_pair(&seen, index, binary) == known)
                count_frame(survey, package, profile_string(profile, function.name),
                            profile_string(profile, function.file), profile_string(profile, binary));
        }
    }
    intern_free(&seen);
}

/* A new string. */
static char *alternatives(const struct interner *patterns)
{
    text_buffer out = {0};

    for (uint32_t i = 0; i < intern_count(patterns); i++)
        text_join(&out, "|", intern_item(patterns, i));
    return text_take(&out);
}

/* A new string: the texts outside the package that the patterns match, as alternatives. */
static char *find_strays(const struct survey *survey, const struct interner *patterns)
{
    char *source = alternatives(patterns);
    struct pattern *pattern = NULL;
    struct interner strays = {0};
    struct error ignored;

    if (*source && pattern_compile(source, &pattern, &ignored)) {
        for (uint32_t i = 0; i < intern_count(&survey->others); i++) {
            const char *text = intern_item(&survey->others, i);

            if (pattern_matches(pattern, text))
                add_pattern(&strays, "", text, strlen(text), "$");
        }
    }
    pattern_free(pattern);
    free(source);
    source = alternatives(&strays);
    intern_free(&strays);
    return source;
}

static void add_prefixes(text_buffer *out, const struct survey *survey)
{
    char *strays = find_strays(survey, &survey->prefixes), *prefixes = alternatives(&survey->prefixes);

    if (*strays)
        text_addf(out, "^(?!%s)(?:%s)", strays, prefixes);
    else
        text_add(out, prefixes);
    free(prefixes);
    free(strays);
}

/* A file or binary may hold other packages too, and a name such as `run` may be in other files too. */
static void add_the_rest(text_buffer *out, const struct survey *survey)
{
    char *by_place = find_strays(survey, &survey->places), *by_name = find_strays(survey, &survey->names);
    bool use_places = intern_count(&survey->places) && (!*by_place || *by_name || survey->unnamed);
    char *rest = alternatives(use_places ? &survey->places : &survey->names);

    if (*rest)
        text_join(out, "|", rest);
    free(rest);
    free(by_name);
    free(by_place);
}

char *package_pattern(const struct profile *profile, const char *package)
{
    struct survey survey = {0};
    text_buffer out = {0};

    survey_profile(&survey, profile, package);
    add_prefixes(&out, &survey);
    add_the_rest(&out, &survey);
    intern_free(&survey.prefixes);
    intern_free(&survey.places);
    intern_free(&survey.names);
    intern_free(&survey.others);
    if (out.count)
        return text_take(&out);
    array_free(&out);
    return NULL;
}
