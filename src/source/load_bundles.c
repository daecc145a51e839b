/* The sources that are archives, or are inside one. */
#include <unistd.h>

#include "source/bundle/source.h"
#include "source/loader.h"

static struct bundle make_bundle(const struct loader *loader, const char *path)
{
    return (struct bundle){.path = xstrdup(path),
                           .file = xstrdup(mirror_locate(&loader->mirror, path)),
                           .log = loader->sources->log,
                           .max_input = fetch_max_input(&loader->sources->fetch),
                           .progress = loader->load->progress};
}

static struct named_bundle *find_bundle(const struct loader *loader, const char *path)
{
    array_each (named, &loader->bundles)
        if (text_equal(named->bundle.path, path))
            return named;
    return NULL;
}

static bool names_member(struct source *source, const struct source *previous)
{
    const char *last = previous ? previous->archive : NULL;
    bool is_same = last && text_starts_with(source->name, last) && source->name[strlen(last)] == ':' &&
                   access(source->name, F_OK) != 0;

    source->inside = is_same ? source->name + strlen(last) + 1 : NULL;
    source->archive = is_same ? xstrdup(last) : bundle_split_source(source->name, &source->inside);
    return source->archive != NULL;
}

static bool start_bundles(struct loader *loader, struct error *err)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        array_each (source, &loader->sides[side]) {
            if (source->kind != &member_source)
                continue;
            if (!find_bundle(loader, source->archive))
                array_push(&loader->bundles,
                           (struct named_bundle){.bundle = make_bundle(loader, source->archive)});
            bundle_ask(&find_bundle(loader, source->archive)->bundle, side, source->inside);
        }
    }
    return true;
}

static bool add_bundle(struct loader *loader, struct bundle *bundle, enum side side, struct error *err)
{
    profile_list profiles = {0};
    choice_list choices = {0};
    bool ok = bundle_take(bundle, side, &profiles, &loader->notes, &choices, err) ||
              loader_offer(loader, &choices, side);

    for (size_t i = 0; i < profiles.count; i++) {
        if (ok)
            ok = loader_add_part(loader, profiles.items[i], NULL, side, err) ||
                 error_wrap(err, "%s", bundle->path);
        else
            profile_free(profiles.items[i]);
    }
    array_free(&profiles);
    return ok;
}

/* All that the side's sources name inside the archive comes with the first of them. */
static bool add_members(struct loader *loader, const struct source *source, enum side side, struct error *err)
{
    struct named_bundle *named = find_bundle(loader, source->archive);

    if (named->is_taken[side])
        return true;
    named->is_taken[side] = true;
    file_set_add(&loader->files[side], source->archive);
    return add_bundle(loader, &named->bundle, side, err);
}

bool loader_add_archive(struct loader *loader, const char *path, struct stream *stream, enum side side,
                        struct error *err)
{
    struct bundle bundle = make_bundle(loader, path);

    bundle.stream = stream;
    bundle_ask(&bundle, side, "");

    bool ok = add_bundle(loader, &bundle, side, err);

    bundle_free(&bundle);
    return ok;
}

static void end_bundles(struct loader *loader)
{
    array_each (named, &loader->bundles)
        bundle_free(&named->bundle);
    array_free(&loader->bundles);
}

const struct source_kind member_source = {names_member, add_members, .start = start_bundles,
                                          .end = end_bundles};
