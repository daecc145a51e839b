#include "symbol/native/missing.h"

#include <math.h>

#include "base/path.h"
#include "base/text.h"
#include "symbol/native/binary.h"
#include "symbol/origin.h"

/* Nearly every native profile has a few such samples. The bar is higher where naming a file cannot help. */
#define SHARE_FOR_A_FILE 0.1
#define SHARE_FOR_OTHERS 0.5

/* The causes that follow those of the mappings. */
enum { IN_KERNEL, IN_NO_FILE, OTHER_CAUSES };

static const char *file_of(const struct profile *profile, uint32_t mapping)
{
    return mapping == NONE ? "" : profile_string(profile, profile->mappings.items[mapping].file);
}

static bool is_bracketed(const char *name, const char *file)
{
    size_t length = strlen(file);

    return *file == '['
               ? text_equal(name, file)
               : length && strncmp(name + 1, file, length) == 0 && text_equal(name + 1 + length, "]");
}

/* Folded stacks have no mappings, and other words in brackets too, but the command is a frame of its own. */
static bool is_bracketed_binary(const struct profile *profile, const char *name)
{
    if (!text_ends_with(name, "]"))
        return false;

    char *inner = xstrndup(name + 1, strlen(name) - 2);
    bool found = strstr(inner, ".so") || (*inner && intern_find_string(&profile->strings, inner) != NONE);

    free(inner);
    return found;
}

/* DTrace writes app`0x11a6, and others app!0x11a6. */
static bool is_address(const char *name)
{
    const char *mark = strpbrk(name, "`!");

    name = mark ? mark + 1 : name;
    return text_starts_with(name, "0x") && !name[2 + strspn(name + 2, "0123456789abcdefABCDEF")];
}

bool missing_name(const struct profile *profile, const struct location *location)
{
    if (!location->line_count)
        return true;

    const struct function *function = profile_function(profile, location->lines[0].function);
    const char *name = profile_string(profile, function->name ? function->name : function->system_name);

    if (*name == '[')
        return text_equal(name, "[unknown]") ||
               (profile->mappings.count ? is_bracketed(name, path_base(file_of(profile, location->mapping)))
                                        : is_bracketed_binary(profile, name));
    return !*name || (strchr(name, '0') && is_address(name)); /* the first test is much quicker */
}

/* NONE if the location has a name, or none is to be had: in [vdso], or for a sample without a stack. */
static uint32_t cause_of(const struct profile *profile, const struct location *location)
{
    uint32_t mappings = (uint32_t)profile->mappings.count;

    if (!missing_name(profile, location) || (mappings && !location->address))
        return NONE;

    const char *file = file_of(profile, location->mapping);

    if (origin_is_kernel(file) || address_is_in_kernel(location->address))
        return mappings + IN_KERNEL;
    if (binary_could_exist(file))
        return location->mapping;
    return *file == '[' && !text_starts_with(file, "[anon") ? NONE : mappings + IN_NO_FILE;
}

/* A sample counts against the cause at its leaf, and against a program that has no names at all. */
static void add_shares(const struct profile *profile, const uint32_t *causes, bool is_program_nameless,
                       double *shares)
{
    double *weights = xcalloc(intern_count(&profile->stacks), sizeof *weights), total = 0;

    for (size_t i = 0; i < profile->samples.count; i++) {
        double weight = fabs((double)*profile_values(profile, i));

        weights[profile->samples.items[i].stack] += weight;
        total += weight;
    }
    for (uint32_t index = 0; total > 0 && index < intern_count(&profile->stacks); index++) {
        struct stack stack = profile_stack(profile, index);
        uint32_t leaf = stack.depth ? causes[stack.locations[0]] : NONE, depth = 0;

        if (leaf != NONE)
            shares[leaf] += weights[index] / total;
        if (!is_program_nameless || leaf == 0)
            continue;
        while (depth < stack.depth && causes[stack.locations[depth]] != 0)
            depth++;
        if (depth < stack.depth)
            shares[0] += weights[index] / total;
    }
    free(weights);
}

static int largest_first(const void *left, const void *right, void *context)
{
    const double *shares = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = ORDER(shares[b], shares[a]);

    return order ? order : ORDER(a, b);
}

static void explain_shares(const struct profile *profile, const double *shares,
                           const struct obstacle *obstacles, struct interner *wanted)
{
    const double *others = shares + profile->mappings.count;
    index_list mappings = {0};

    for (uint32_t mapping = 0; mapping < profile->mappings.count; mapping++)
        if (obstacles[mapping].is_major || shares[mapping] >= SHARE_FOR_A_FILE)
            array_push(&mappings, mapping);
    array_sort(&mappings, largest_first, shares);
    array_each (mapping, &mappings) {
        char *text =
            obstacles[*mapping].text
                ? xstrdup(obstacles[*mapping].text)
                : xformat("%s had no symbols for its addresses where the profile was "
                          "made; name the unstripped binary before the profile, with -symbolize=force",
                          file_of(profile, *mapping));

        intern_string(wanted, text);
        free(text);
    }
    array_free(&mappings);
    if (others[IN_KERNEL] >= SHARE_FOR_OTHERS)
        intern_string(wanted,
                      "the kernel's symbols were hidden; record and convert the profile as root, or with "
                      "the sysctl kernel.kptr_restrict=0");
    if (others[IN_NO_FILE] >= SHARE_FOR_OTHERS && !intern_count(wanted))
        intern_string(wanted,
                      "most samples are in code that the profile ties to no file, so naming a binary "
                      "cannot help; the profiler needs an unstripped program as it records, or a perf "
                      "map for generated code");
}

void missing_explain(const struct profile *profile, const struct obstacle *obstacles, struct interner *wanted)
{
    uint32_t count = intern_count(&profile->locations), *causes = indices_new(count);
    bool any = false, is_program_nameless = profile->mappings.count;

    for (uint32_t index = 0; index < count; index++) {
        const struct location *location = profile_location(profile, index);

        causes[index] = cause_of(profile, location);
        any |= causes[index] != NONE;
        is_program_nameless &= location->mapping != 0 || causes[index] != NONE;
    }

    double *shares = xcalloc(profile->mappings.count + OTHER_CAUSES, sizeof *shares);

    if (any && profile->types.count)
        add_shares(profile, causes, is_program_nameless, shares);
    explain_shares(profile, shares, obstacles, wanted);
    free(shares);
    free(causes);
}
