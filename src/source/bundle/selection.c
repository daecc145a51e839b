#include "source/bundle/selection.h"

#include "source/bundle/offer.h"
#include "source/bundle/source.h"
#include "source/part_sets.h"

struct selector {
    const struct bundle *bundle;
    struct selection *selection;
    bool *taken;              /* for each entry */
    struct interner prefixes; /* of the sets */
    index_list sets;          /* among the captures, numbered like the prefixes */
};

/* Where the set is among the captures; it is new if that is their count. */
static size_t find_set(struct selector *selector, const char *name)
{
    uint32_t set = intern(&selector->prefixes, name, (size_t)(strrchr(name, '.') + 1 - name));

    if (set == selector->sets.count)
        array_push(&selector->sets, (uint32_t)selector->selection->captures.count);
    return selector->sets.items[set];
}

static void take(struct selector *selector, uint32_t index)
{
    struct selection *selection = selector->selection;
    const struct entry *entry = &selector->bundle->entries.items[index];
    const char *name = bundle_name(selector->bundle, index);
    bool is_part = entry->state == ENTRY_PART;

    if (selector->taken[index])
        return;
    selector->taken[index] = true;
    if (!is_part && entry->state != ENTRY_CAPTURE && entry->state != ENTRY_FAULTY) {
        selection->passed_over[entry->state]++;
        return;
    }

    size_t at = is_part ? find_set(selector, name) : selection->captures.count;

    if (at == selection->captures.count)
        array_push(&selection->captures,
                   (struct capture){.name = xstrdup(name),
                                    .kind = is_part                         ? entry->joiner->name
                                            : entry->state == ENTRY_CAPTURE ? entry->kind
                                                                            : NULL});

    struct capture *capture = &selection->captures.items[at];

    array_push(&capture->entries, index);
    capture->size += MIN(MAX(entry->size, 0), INT64_MAX - capture->size);
    if (capture->entries.count == 2) {
        free(capture->name);
        capture->name = part_sets_glob(name);
    }
}

static bool take_named(struct selector *selector, uint32_t index, struct error *err)
{
    static const char *const refusals[] = {
        [ENTRY_JUNK] = "not a profile",
        [ENTRY_ARCHIVE] = "an archive inside an archive is not opened; extract it first",
        [ENTRY_ENCRYPTED] = "it is encrypted; extract it first",
        [ENTRY_SPECIAL] = "it is a link or a device, not a file; name the file itself",
    };
    const struct bundle *bundle = selector->bundle;
    const struct entry *entry = &bundle->entries.items[index];
    const char *refusal = entry->state == ENTRY_FAULTY ? entry->problem : refusals[entry->state];

    take(selector, index);
    return !refusal || error_set(err, "%s:%s: %s", bundle->path, bundle_name(bundle, index), refusal);
}

static int compare_names(const void *left, const void *right, void *bundle)
{
    return strcmp(bundle_name(bundle, *(const uint32_t *)left),
                  bundle_name(bundle, *(const uint32_t *)right));
}

static bool take_fitting(struct selector *selector, const char *pattern, struct error *err)
{
    const struct bundle *bundle = selector->bundle;
    enum fit best = FIT_ACROSS_FOLDERS;
    index_list fitting = {0};

    selector->selection->is_all_named = false;
    for (uint32_t index = 0; index < bundle->entries.count; index++) {
        enum fit fit = bundle_fit(pattern, bundle_name(bundle, index));

        if (fit > best) {
            best = fit;
            fitting.count = 0;
        }
        if (fit == best)
            array_push(&fitting, index);
    }
    array_sort(&fitting, compare_names, bundle);
    array_each (index, &fitting)
        take(selector, *index);

    bool ok = fitting.count || !*pattern || offer_instead(bundle, pattern, err);

    array_free(&fitting);
    return ok;
}

bool selection_make(const struct bundle *bundle, enum side side, struct selection *selection,
                    struct error *err)
{
    const string_list *patterns = &bundle->patterns[side];
    const char *only = patterns->count == 1 ? patterns->items[0] : "";
    struct selector selector = {bundle, selection, .taken = xcalloc(bundle->entries.count + 1, sizeof(bool))};
    bool ok = true;

    *selection = (struct selection){.is_all_named = true,
                                    .source = xformat("%s%s%s", bundle->path, *only ? ":" : "", only)};
    for (size_t i = 0; ok && i < patterns->count; i++) {
        uint32_t index = intern_find_string(&bundle->names, patterns->items[i]);

        /* A member before the fault is whole, but what a folder holds cannot be known. */
        ok = index != NONE   ? take_named(&selector, index, err)
             : bundle->fault ? offer_before_fault(bundle, err)
                             : take_fitting(&selector, patterns->items[i], err);
    }
    free(selector.taken);
    intern_free(&selector.prefixes);
    array_free(&selector.sets);
    return ok;
}

bool selection_needs_choice(const struct selection *selection)
{
    if (selection->is_all_named || selection->captures.count < 2)
        return false;
    array_each (capture, &selection->captures)
        if (!capture->kind || !text_equal(capture->kind, selection->captures.items[0].kind))
            return true;
    return false;
}

void selection_free(struct selection *selection)
{
    array_each (capture, &selection->captures) {
        free(capture->name);
        array_free(&capture->entries);
    }
    array_free(&selection->captures);
    free(selection->source);
    *selection = (struct selection){0};
}
