#include "input/kinds.h"

#include "base/path.h"
#include "base/text.h"

size_t kinds_add(choice_list *kinds, const struct profile *profile, const char *file)
{
    text_buffer name = {0};
    size_t at = 0;

    for (uint32_t type = 0; type < profile->types.count; type++)
        text_join(&name, "/", profile_type_name(profile, type));
    while (at < kinds->count && !text_equal(kinds->items[at].name, text_of(&name)))
        at++;
    if (at == kinds->count)
        array_push(kinds, (struct choice){.name = text_take(&name)});
    array_push(&kinds->items[at].sources, xstrdup(file));
    array_free(&name);
    return kinds->count;
}

void kinds_explain(choice_list *kinds, const char *folder, struct error *err)
{
    text_buffer list = {0};

    array_each (kind, kinds) {
        size_t more = kind->sources.count - 1;

        kind->detail = xformat(more ? "%s and %zu more" : "%s", path_base(kind->sources.items[0]), more);
        text_join(&list, "; ", kind->name);
        text_addf(&list, " (%s)", kind->detail);
    }
    error_format(err, "%s: has %zu kinds of profile, so name the files of one: %s", folder, kinds->count,
                 text_of(&list));
    array_free(&list);
}
