#include "source/bundle/offer.h"

#include "base/path.h"
#include "base/units.h"

/* What a list may take of an error, and how many examples stand for one that is longer. */
enum { LIST_ROOM = 400, EXAMPLES = 3 };
/* More rows than this may not fit a screen. */
enum { SCREENFUL = 16 };

/* A row has no room for the four types of a heap profile. */
static const char *shorten_kind(const char *kind)
{
    return text_equal(kind, "alloc_objects/alloc_space/inuse_objects/inuse_space") ? "heap" : kind;
}

static struct choice choose_one(const struct bundle *bundle, const struct capture *capture)
{
    struct choice choice = {
        .name = xstrdup(capture->name), .size = capture->size, .is_faulty = !capture->kind};

    if (choice.is_faulty) {
        const struct entry *entry = &bundle->entries.items[capture->entries.items[0]];

        choice.kind = xstrdup(entry->is_damaged ? "damaged" : "unreadable");
        choice.detail = xstrdup(entry->problem);
    } else {
        choice.kind = capture->entries.count > 1
                          ? xformat("%s, %zu files", capture->kind, capture->entries.count)
                          : xstrdup(shorten_kind(capture->kind));
        choice.detail = xstrdup("");
    }
    array_push(&choice.sources, xformat("%s:%s", bundle->path, capture->name));
    return choice;
}

static void choose_kinds(const struct bundle *bundle, const struct selection *selection, choice_list *choices)
{
    struct interner kinds = {0};
    size_t *counts = xcalloc(selection->captures.count, sizeof *counts); /* of captures, for each kind */
    size_t kept = 0;

    array_each (capture, &selection->captures) {
        if (!capture->kind)
            continue;

        uint32_t kind = intern_string(&kinds, capture->kind);

        if (kind == choices->count)
            array_push(choices, (struct choice){.kind = xstrdup(shorten_kind(capture->kind))});

        struct choice *all = &choices->items[kind];

        /* By name, since the glob of each set would have to be tried on every member. */
        array_each (entry, &capture->entries)
            array_push(&all->sources, xformat("%s:%s", bundle->path, bundle_name(bundle, *entry)));
        counts[kind]++;
        all->size += MIN(capture->size, INT64_MAX - all->size);
    }
    array_each (all, choices) {
        size_t count = counts[all - choices->items];

        if (count > 1) {
            all->name = xformat("all %zu of this kind, merged", count);
            all->detail = xstrdup("");
            choices->items[kept++] = *all;
        } else {
            free(all->kind);
            string_list_free(&all->sources);
        }
    }
    choices->count = kept;
    intern_free(&kinds);
    free(counts);
}

/* In a long list, a capture that is the only one of its kind would be lost among the rest. */
static void choose_each(const struct bundle *bundle, const struct selection *selection, choice_list *choices)
{
    struct interner merged = {0};

    for (size_t i = 0; selection->captures.count > SCREENFUL && i < choices->count; i++)
        intern_string(&merged, choices->items[i].kind);
    for (int common = 0; common < 2; common++)
        array_each (capture, &selection->captures)
            if (common == (capture->kind && intern_find_string(&merged, shorten_kind(capture->kind)) != NONE))
                array_push(choices, choose_one(bundle, capture));
    intern_free(&merged);
}

/* Returns how many it has listed. */
static size_t list_choices(const choice_list *choices, size_t first, size_t most, text_buffer *list)
{
    size_t listed = 0;

    for (; first + listed < choices->count && listed < most && list->count <= LIST_ROOM; listed++) {
        const struct choice *choice = &choices->items[first + listed];
        char *typed = choice_typed(choice);

        text_join(list, "; ", typed);
        text_addf(list, " (%s, %s)", choice->kind, units_format((double)choice->size, "B", "auto").text);
        free(typed);
    }
    return listed;
}

static bool refuse_once_only(const struct selection *selection, choice_list *choices, struct error *err)
{
    text_buffer list = {0};

    array_each (choice, choices) {
        if (choice->sources.count == 1 && list.count <= LIST_ROOM) {
            text_join(&list, "; ", choice->name);
            text_addf(&list, " (%s)", choice->kind);
        }
    }
    error_format(err, "%s: has %zu captures to choose from, so save the archive to a file and open that: %s",
                 selection->source, selection->captures.count, text_of(&list));
    array_free(&list);
    choices_free(choices);
    return false;
}

bool offer_captures(const struct bundle *bundle, const struct selection *selection, choice_list *choices,
                    struct error *err)
{
    size_t count = selection->captures.count;
    text_buffer list = {0};

    choose_kinds(bundle, selection, choices);

    size_t first = choices->count;

    choose_each(bundle, selection, choices);
    if (bundle->stream)
        return refuse_once_only(selection, choices, err);

    char *passed_over = offer_passed_over(bundle, selection);

    choices->summary = xformat("%zu captures in %s%s%s", count, path_base(bundle->path),
                               passed_over ? "; " : "", passed_over ? passed_over : "");
    choices->is_too_long = list_choices(choices, first, count, &list) < count || list.count > LIST_ROOM;
    if (choices->is_too_long) {
        list.count = 0;

        size_t listed = list_choices(choices, first, EXAMPLES, &list);

        if (listed < count)
            text_addf(&list, "; and %zu more", count - listed);
    }
    error_format(err, "%s: has %zu captures, so name one, or a folder or quoted glob of one kind: %s%s%s",
                 selection->source, count, text_of(&list), passed_over ? "; " : "",
                 passed_over ? passed_over : "");
    free(passed_over);
    array_free(&list);
    return false;
}

static size_t shared_start(const char *left, const char *right)
{
    size_t length = 0;

    while (left[length] && left[length] == right[length])
        length++;
    return length;
}

/* Best is a path that only lacks its first folders; then the same file name; then a like start. */
static size_t likeness(const char *pattern, const char *name)
{
    size_t lacking = strlen(name) - MIN(strlen(name), strlen(pattern));
    const char *folder = strstr(name, pattern);

    if (lacking && name[lacking - 1] == '/' && text_equal(name + lacking, pattern))
        return SIZE_MAX;
    if (text_equal(path_base(name), path_base(pattern)) || (folder && folder[strlen(pattern)] == '/'))
        return SIZE_MAX / 2 + shared_start(pattern, name);
    return shared_start(pattern, name) + shared_start(path_base(pattern), path_base(name));
}

bool offer_instead(const struct bundle *bundle, const char *pattern, struct error *err)
{
    text_buffer list = {0};
    size_t best = 0, count = 0;

    for (uint32_t index = 0; index < bundle->entries.count; index++) {
        size_t score = likeness(pattern, bundle_name(bundle, index));

        if (score > best) {
            best = score;
            count = list.count = 0;
        }
        if (score == best && count++ < EXAMPLES)
            text_join(&list, ", ", bundle_name(bundle, index));
    }
    if (count > EXAMPLES)
        text_addf(&list, " and %zu more", count - EXAMPLES);
    error_format(err, "%s: has nothing called %s%s%s; open the archive alone to see its captures",
                 bundle->path, pattern, count ? ", but has " : "", text_of(&list));
    array_free(&list);
    return false;
}

bool offer_before_fault(const struct bundle *bundle, struct error *err)
{
    array_each (entry, &bundle->entries)
        if (entry->state == ENTRY_CAPTURE && !bundle->stream)
            return error_set(err, "%s: %s; a capture before that point opens by its name, such as %s:%s",
                             bundle->path, bundle->fault, bundle->path,
                             bundle_name(bundle, (uint32_t)(entry - bundle->entries.items)));
    return error_set(err, "%s: %s", bundle->path, bundle->fault);
}

static void add_count(text_buffer *text, size_t count, const char *one, const char *several)
{
    if (count)
        text_addf(text, "%s%zu %s", text->count ? ", " : "passed over ", count, count == 1 ? one : several);
}

char *offer_passed_over(const struct bundle *bundle, const struct selection *selection)
{
    const size_t *counts = selection->passed_over;
    text_buffer text = {0};

    add_count(&text, counts[ENTRY_JUNK] + counts[ENTRY_SPECIAL], "file that is not a capture",
              "files that are not captures");
    add_count(&text, counts[ENTRY_ARCHIVE], "inner archive", "inner archives");
    add_count(&text, counts[ENTRY_ENCRYPTED], "encrypted file", "encrypted files");
    if (!selection->is_all_named)
        add_count(&text, bundle->unnamed, "file without a usable name", "files without a usable name");
    add_count(&text, selection->is_all_named ? 0 : bundle->repeated, "earlier copy of a file",
              "earlier copies of files");
    return text.count ? text_take(&text) : NULL;
}
