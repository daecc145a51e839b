#include "ui/widgets/label.h"

#include <ctype.h>

#include "symbol/names.h"

/* The end says most, so it gets most of the room. */
static char *cut_middle(const char *text, int width)
{
    const char *longest = canvas_tail(text, width - 1),
               *usual = canvas_tail(text, width < 16 ? width - 1 : width * 3 / 4);
    const char *tail = NULL;

    if (width < 1)
        return xstrdup("");
    /* Whole parts read best: the method if it fits at all, and more while the head keeps its share. */
    for (const char *at = text + strlen(text) - 1; at >= longest && at > text + 1; at--)
        if ((at[-1] == '.' || (*at == '#' && isalpha((unsigned char)at[1])) ||
             (at[-1] == ':' && at[-2] == ':')) &&
            (!tail || at >= usual))
            tail = at;
    tail = tail ? tail : usual;
    return xformat("%.*s…%s", (int)canvas_head(text, width - 1 - canvas_measure(tail)), text, tail);
}

char *label_fit(const char *name, int width)
{
    char *text = NULL;

    for (enum shortening level = SHORTEN_NOTHING; level < SHORTEN_LEVELS; level++) {
        free(text);
        text = name_shorten(name, level);
        if (!text[canvas_head(text, width)])
            return text;
    }

    /* A function with its file and line: the file goes before the method does. */
    char *place = strrchr(text, ' '), *line = place ? strrchr(place, ':') : NULL;

    if (line && strcspn(place, ":<>") == (size_t)(line - place) && isdigit((unsigned char)line[1]) &&
        !line[1 + strspn(line + 1, "0123456789")])
        memmove(place, line, strlen(line) + 1);

    char *cut = text[canvas_head(text, width)] ? cut_middle(text, width) : xstrdup(text);

    free(text);
    return cut;
}

char *label_fit_short(const char *name, int width)
{
    char *unqualified = name_unqualified(name), *text = label_fit(unqualified, width);

    free(unqualified);
    return text;
}

char *label_fit_path(const char *path, int width)
{
    const char *tail = canvas_tail(path, width - 1), *slash = strchr(tail, '/');

    if (!path[canvas_head(path, width)])
        return xstrdup(path);
    return xformat("%s%s", width > 0 ? "…" : "", slash ? slash : tail);
}

void label_begin_screen(struct scene *scene)
{
    intern_free(&scene->shown_names);
    scene->shown_originals.count = 0;
}

/* The name that already looks like this, or NULL if the look is now this name's. */
static const char *claim(struct scene *scene, const char *look, const char *name)
{
    uint32_t index = intern_string(&scene->shown_names, look);

    if (index >= scene->shown_originals.count)
        array_push(&scene->shown_originals, name);
    return text_equal(scene->shown_originals.items[index], name) ? NULL : scene->shown_originals.items[index];
}

/* A new string: the first word of the name that the other lacks there. */
static char *telling_word(const char *name, const char *other)
{
    size_t start = 0, length = 0;

    while (name[start] && name[start] == other[start])
        start++;
    while (start && isalnum((unsigned char)name[start - 1]))
        start--;
    while (length < 10 && isalnum((unsigned char)name[start + length]))
        length++;
    return xformat(" ·%.*s", (int)length, name + start);
}

/* Files and packages are nothing but their paths. */
static char *fit_row(const struct scene *scene, const char *name, int width)
{
    enum granularity granularity = (enum granularity)scene->settings.query.granularity;

    return granularity == BY_FILES || granularity == BY_PACKAGES ? label_fit_path(name, width)
                                                                 : label_fit_short(name, width);
}

static char *distinct_look(struct scene *scene, const char *name, int width)
{
    char *look = fit_row(scene, name, width);
    const char *other;

    for (int attempt = 1; attempt < 100 && (other = claim(scene, look, name)); attempt++) {
        char *mark = attempt == 1 && width >= 24 ? telling_word(name, other) : xformat("#%d", attempt);
        char *rest = fit_row(scene, name, width - canvas_measure(mark));

        free(look);
        look = xformat("%s%s", rest, mark);
        free(rest);
        free(mark);
    }
    return look;
}

enum role label_role(const struct scene *scene, const char *text, bool selected)
{
    if (selected && scene->view_has_focus)
        return ROLE_SELECTED;
    return search_matches(&scene->search, text) ? ROLE_MATCH : selected ? ROLE_STRONG : ROLE_TEXT;
}

void label_draw(struct pen *pen, struct scene *scene, const char *name, bool selected)
{
    label_draw_as(pen, scene, name, label_role(scene, name, selected));
}

void label_draw_as(struct pen *pen, struct scene *scene, const char *name, enum role role)
{
    char *look =
        scene->full_names || pen->skip > 0 ? xstrdup(name) : distinct_look(scene, name, pen_room(pen));

    pen_clipped(pen, role, look);
    free(look);
}
