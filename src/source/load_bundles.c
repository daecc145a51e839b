/* The sources that are archives, or are inside one. */
#include <unistd.h>

#include "source/bundle/source.h"
#include "source/loader.h"

static struct bundle make_bundle(const struct loader *loader, const char *path)
{
    return (struct bundle){.path = xstrdup(path),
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

/* Spares a look into the archive for each of a thousand members. */
static char *split(const struct loader *loader, const char *source, const char **inside)
{
    const char *last = loader->bundles.count ? array_last(&loader->bundles).bundle.path : NULL;

    if (!last || !text_starts_with(source, last) || source[strlen(last)] != ':' || access(source, F_OK) == 0)
        return bundle_split_source(source, inside);
    *inside = source + strlen(last) + 1;
    return xstrdup(last);
}

void loader_start_bundles(struct loader *loader)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        array_each (source, &loader->sources->sides[side]) {
            const char *inside;
            char *path = split(loader, *source, &inside);

            if (!path)
                continue;
            if (!find_bundle(loader, path))
                array_push(&loader->bundles, (struct named_bundle){.bundle = make_bundle(loader, path)});

            struct named_bundle *named = find_bundle(loader, path);

            bundle_ask(&named->bundle, side, inside);
            if (intern_string(&loader->member_sources, *source) == loader->member_bundles.count)
                array_push(&loader->member_bundles, (uint32_t)(named - loader->bundles.items));
            free(path);
        }
    }
}

struct named_bundle *loader_bundle_of(const struct loader *loader, const char *source)
{
    uint32_t index = intern_find_string(&loader->member_sources, source);

    return index == NONE ? NULL : &loader->bundles.items[loader->member_bundles.items[index]];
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

bool loader_add_members(struct loader *loader, struct named_bundle *named, enum side side, struct error *err)
{
    if (named->is_taken[side])
        return true;
    named->is_taken[side] = true;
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

void loader_end_bundles(struct loader *loader)
{
    array_each (named, &loader->bundles)
        bundle_free(&named->bundle);
    array_free(&loader->bundles);
    intern_free(&loader->member_sources);
    array_free(&loader->member_bundles);
}
