#include "command/bookmark.h"

#include "base/text.h"

#define DIFFERENTIAL "flamediff"
#define OPS_NAME(id, ops) [id] = #ops,

char *bookmark_view_name(const struct bookmark *bookmark)
{
    static const char *const names[] = {EACH_VIEW(OPS_NAME)};
    const char *name = names[bookmark->view];

    return bookmark->differential ? xstrdup(DIFFERENTIAL) : xstrndup(name, strlen(name) - strlen("_view"));
}

bool bookmark_parse_view(struct bookmark *bookmark, const char *name, struct error *err)
{
    text_buffer all = {0};

    bookmark->differential = text_equal(name, DIFFERENTIAL);
    bookmark->view = bookmark->differential ? VIEW_FLAME : VIEW_NONE;
    for (enum view_id view = VIEW_NONE + 1; view < VIEW_HELP; view++) {
        char *known = bookmark_view_name(&(struct bookmark){.view = view});

        bookmark->view = text_equal(known, name) ? view : bookmark->view;
        text_join(&all, ", ", known);
        free(known);
    }

    bool ok = bookmark->view || error_set(err, "'%s' is not one of %s, " DIFFERENTIAL, name, text_of(&all));

    array_free(&all);
    return ok;
}

void bookmark_free(struct bookmark *bookmark)
{
    free(bookmark->select);
    free(bookmark->at);
    free(bookmark->within);
    free(bookmark->function);
    free(bookmark->finding);
    *bookmark = (struct bookmark){0};
}
