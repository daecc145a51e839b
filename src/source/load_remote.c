/* The paths of -ssh's host. Once their files are here, they become sources of the ordinary kinds. */
#include "source/bundle/source.h"
#include "source/loader.h"

/* Takes what the path owns. */
static void adopt(struct source *source, struct remote_path *path)
{
    source->is_remote = true;
    source->name = source->made_name = path->name;
    source->archive = path->archive;
    source->files = path->files;
    source->kind = path->archive ? &member_source : path->is_folder ? &folder_source : &file_source;
    if (path->archive)
        string_list_free(&source->files);
    string_list_sort(&source->files);
}

static bool check(const struct loader *loader, struct source *source, struct error *err)
{
    if (!source->archive)
        return source->files.count || error_set(err, "%s: the folder has no files", source->name);
    if (!text_starts_with(source->name, source->archive) || source->name[strlen(source->archive)] != ':' ||
        !bundle_may_be_archive(mirror_locate(&loader->mirror, source->archive)))
        return error_set(err, "%s: no such file, and %s is no archive", source->name, source->archive);
    source->inside = source->name + strlen(source->archive) + 1;
    return true;
}

static bool copy_files(struct loader *loader, struct error *err)
{
    ARRAY(struct source *) sources = {0};
    remote_path_list paths = {0};

    for (int side = 0; side < SIDE_COUNT; side++) {
        array_each (source, &loader->sides[side]) {
            if (source->kind == &remote_source) {
                array_push(&sources, source);
                array_push(&paths, (struct remote_path){.typed = source->name});
            }
        }
    }

    bool ok = !paths.count ||
              mirror_fetch(&loader->mirror, &paths, &loader->sources->fetch, loader->load->progress, err);

    for (size_t i = 0; i < paths.count; i++) {
        adopt(sources.items[i], &paths.items[i]);
        ok = ok && check(loader, sources.items[i], err);
    }
    array_free(&sources);
    array_free(&paths);
    return ok;
}

const struct source_kind remote_source = {.start = copy_files};
