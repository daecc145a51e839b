#include "source/kinds.h"

#include "base/path.h"
#include "base/text.h"
#include "base/units.h"

char *kinds_name(const struct profile *profile)
{
    text_buffer name = {0};

    for (uint32_t type = 0; type < profile->types.count; type++) {
        const char *unit = profile_type_unit(profile, type);

        text_join(&name, "/", profile_type_name(profile, type));
        /* Some profilers count what others time, and the two do not merge. */
        if (!units_is_time(unit) && profile_type_is(profile, type, TYPE_CPU | TYPE_WALL))
            text_addf(&name, " (%s)", unit);
    }
    if (profile->layer != EMPTY_STRING)
        text_addf(&name, ", %s", profile_string(profile, profile->layer));
    if (profile_count_inputs(profile, SIDE_BASE))
        text_add(&name, ", base and new");
    return text_take(&name);
}

size_t kinds_add(choice_list *kinds, const struct profile *profile, const char *file)
{
    char *name = kinds_name(profile);
    size_t at = 0;

    while (at < kinds->count && !text_equal(kinds->items[at].name, name))
        at++;
    if (at == kinds->count)
        array_push(kinds, (struct choice){.name = xstrdup(name)});
    array_push(&kinds->items[at].sources, xstrdup(file));
    free(name);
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
